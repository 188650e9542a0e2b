import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { backlogAt, complete, runCommand, splitLine, type Terminal } from "@pi-docket/commands";
import { commandLine } from "@pi-docket/domain";
import type { Extension } from "../extension";

/** The columns that pi's notices keep for themselves. */
const MARGIN = 4;

const terminalOf = (ctx: ExtensionContext, program: string): Terminal => ({
  program,
  cwd: ctx.cwd,
  source: "slash",
  columns: ctx.mode === "tui" ? process.stdout.columns - MARGIN : undefined,
  colors: ctx.mode === "tui",
  asksUnprompted: true,
  ...(ctx.hasUI && {
    confirm: (title, body) => ctx.ui.confirm(title, body),
    edit: (title, text) => ctx.ui.editor(title, text),
  }),
});

/** pi replaces the whole argument text with the chosen value. */
function completions(line: string) {
  const words = splitLine(line);
  const partial = /\s$/.test(line) ? undefined : words.pop();
  const head = line.slice(0, line.length - (partial?.typed.length ?? 0));
  const found = complete(
    backlogAt(process.cwd()),
    words.map(({ value }) => value),
    partial?.value ?? "",
  );
  // With nothing left to complete, Enter must submit the line.
  if (found.length === 0 || found.some(({ value }) => value === partial?.value)) return null;
  return found.map(({ value, description }) => ({
    value: head + commandLine("", [value]).trimStart(),
    label: value,
    description,
  }));
}

export function registerTodoCommand(extension: Extension): void {
  extension.names.registerCommand("/todo", (program) => ({
    description: "The backlog that every session shares",
    getArgumentCompletions: completions,
    async handler(line, ctx) {
      if (ctx.mode === "tui" && !line.trim()) {
        const { openPanel } = await import("../panel");
        return openPanel(extension.host, ctx, program);
      }
      const { code, output, messages } = await runCommand(splitLine(line), terminalOf(ctx, program));
      const level = code !== 0 && !output ? "error" : messages.length ? "warning" : "info";
      extension.say(ctx, [output, ...messages].filter(Boolean).join("\n") || "Nothing is open.", level);
    },
  }));
}
