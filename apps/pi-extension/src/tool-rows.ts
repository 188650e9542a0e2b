import type { Theme, ThemeColor, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import { isObject, oneLine, plural, printable } from "@pi-docket/domain";
import type { PiModules } from "./pi-modules";

type Renderers = Pick<ToolDefinition, "renderShell" | "renderCall" | "renderResult">;

/** The arguments that say what a call is about. The others are shown on expand. */
const SUBJECTS = ["id", "ids", "path", "oldName", "newName", "status", "project", "text"];
const COUNTED = { steps: "step", items: "todo" };
/** These results show their first few lines before they are expanded, the others one, and an error all. */
const LISTS: unknown[] = ["list", "health", "projects", "update", "complete"];
const LIST_HEIGHT = 3;
/** Lines of a result that the person should see without asking. */
const ALERT = /^(?:Warning|Unverified):/;
const MAX_ARGUMENT = 2000;

/** Arguments arrive piece by piece and unrepaired, so they can be anything. */
const given = (args: unknown): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(isObject(args) ? args : {}).filter(([, value]) => (Array.isArray(value) ? value.length : value)),
  );

const valueText = (value: unknown) => oneLine(typeof value === "string" ? value : JSON.stringify(value), MAX_ARGUMENT);

function subjectOf(args: Record<string, unknown>, isPending: boolean): string {
  const counts = Object.entries(COUNTED).flatMap(([key, noun]) =>
    Array.isArray(args[key]) ? plural(args[key].length, noun) : [],
  );
  // The result names the title.
  const words = [...SUBJECTS, ...(isPending ? ["title"] : [])].flatMap((key) =>
    args[key] ? valueText(args[key]) : [],
  );
  return [...counts, ...words].join(" · ");
}

const outcomeColor = (isError: boolean): ThemeColor => (isError ? "error" : "success");
const lineColor = (line: string): ThemeColor => (ALERT.test(line) ? "warning" : "toolOutput");

/** Ids recede, so that titles stand out. */
const paintLine = (theme: Theme, color: ThemeColor, line: string) =>
  line
    .split(/(\[td-\w+\])/)
    .map((part, index) => part && theme.fg(index % 2 ? "dim" : color, part))
    .join("");

/** Draws a tool's calls as a heading and a line of the result. Expanded, they show every argument and the whole result. */
export function toolRows({ tui }: PiModules, name: string): Renderers {
  /** A transcript is drawn whole for every frame, so the lines are kept. */
  function rows(margin: number, draw: (width: number) => string[]): Component {
    let drawn: { width: number; lines: string[] } | undefined;
    const fit = (line: string, width: number) => tui.truncateToWidth(" ".repeat(margin) + line, width, "…");
    return {
      render(width) {
        if (drawn?.width !== width)
          drawn = { width, lines: draw(Math.max(10, width - 2 * margin)).map((line) => fit(line, width)) };
        return drawn.lines;
      },
      invalidate() {
        drawn = undefined;
      },
    };
  }
  const indented = (lines: string[]) => lines.map((line) => `  ${line}`);
  const wrapped = (lines: string[], width: number) =>
    indented(lines.flatMap((line) => tui.wrapTextWithAnsi(line, width - 2)));

  return {
    renderShell: "self",
    renderCall: (raw, theme, { isPartial, isError, expanded, outputPad }) =>
      rows(outputPad, (width) => {
        const { action = "", ...args } = given(raw);
        const heading = [
          theme.fg(isPartial ? "dim" : outcomeColor(isError), "●"),
          theme.bold(theme.fg("toolTitle", name)),
          theme.fg("accent", valueText(action)),
          expanded ? "" : theme.fg("muted", subjectOf(args, isPartial)),
        ];
        const details = Object.entries(expanded ? args : {}).map(([key, value]) =>
          theme.fg("dim", `${oneLine(key)}: ${valueText(value)}`),
        );
        return [heading.join(" "), ...wrapped(details, width)];
      }),
    renderResult: ({ content }, { expanded }, theme, context) =>
      rows(context.outputPad, (width) => {
        const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
        const lines = printable(text).replaceAll("\t", "  ").split("\n");
        const paint = (line: string) => paintLine(theme, context.isError ? "error" : lineColor(line), line);
        if (expanded || context.isError) return wrapped(lines.map(paint), width);
        const height = LISTS.includes(given(context.args).action) ? LIST_HEIGHT : 1;
        const shown = lines.filter((line, index) => index < height || ALERT.test(line)).map(paint);
        const hidden = lines.length - shown.length;
        if (hidden === 0) return indented(shown);
        const more = theme.fg("dim", ` +${plural(hidden, "line")} (${context.keyText("app.tools.expand")})`);
        const last = tui.truncateToWidth(shown.pop() ?? "", Math.max(10, width - 2 - tui.visibleWidth(more)), "…");
        return indented([...shown, last + more]);
      }),
  };
}
