import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import {
  actorName,
  type Detail,
  isOverdue,
  listSome,
  localTime,
  oneLine,
  printable,
  type Todo,
} from "@pi-docket/domain";
import type { History } from "@pi-docket/backlog";
import { changeSummary, detailFields, label } from "@pi-docket/prompt";
import type { Look } from "./look";
import { markOf, PRIORITY_COLORS, PROJECT_COLOR } from "./todo-style";

const NAME_WIDTH = 12;
const MAX_RELATED = 20;
/** The width of one column of fields. */
const COLUMN_WIDTH = 36;

export const titleLine = (look: Look, detail: Detail): string =>
  `${markOf(look, detail.todo, detail)} ${look.theme.bold(oneLine(detail.todo.title, 1000))}`;

export const section = (look: Look, name: string, lines: readonly string[]): string[] =>
  lines.length ? ["", look.theme.bold(look.paint("accent", name)), ...lines] : [];

/** Short fields side by side where they fit, and long ones wrapped below them. */
export function fieldLines(look: Look, detail: Detail, now: Date, width: number): string[] {
  const { todo } = detail;
  const colors: Record<string, ThemeColor | undefined> = {
    priority: PRIORITY_COLORS[todo.priority],
    project: PROJECT_COLOR,
    due: isOverdue(todo, now) ? "error" : undefined,
  };
  const related: Record<string, Todo[] | undefined> = { "blocked by": detail.blockers, blocks: detail.blocks };
  const named = (name: string, value: string) => look.paint("dim", name.padEnd(NAME_WIDTH)) + value;
  const [short, long]: [string[], string[]] = [[], []];
  for (const [name, text] of detailFields(detail, now)) {
    const value = look.paint(colors[name] ?? "text", text);
    const others = related[name]?.slice(0, MAX_RELATED) ?? [];
    if (!related[name] && NAME_WIDTH + look.width(value) < COLUMN_WIDTH) short.push(named(name, value));
    else {
      const lines = others.length ? relatedLines(look, detail, name, others) : look.wrap(value, width - NAME_WIDTH);
      long.push(...lines.map((line, index) => named(index ? "" : name, line)));
    }
  }
  const rows = Math.ceil(short.length / Math.max(1, Math.min(3, Math.floor(width / COLUMN_WIDTH))));
  const grid = Array.from({ length: rows }, (_, row) =>
    short.flatMap((cell, index) => (index % rows === row ? look.fit(cell, COLUMN_WIDTH) : [])).join(""),
  );
  return [...grid.map((line) => line.trimEnd()), ...long];
}

function relatedLines(look: Look, detail: Detail, name: string, others: readonly Todo[]): string[] {
  const ids = name === "blocks" ? detail.blocks.map(({ id }) => id) : (detail.todo.blockedBy ?? []);
  const rest = ids.filter((id) => !others.some((other) => other.id === id));
  return [
    ...others.map(({ id, title, status }) => `${oneLine(title)} ${look.paint("dim", `${label(id)} · ${status}`)}`),
    ...(rest.length ? [look.paint("dim", listSome(rest, 3, label))] : []),
  ];
}

export function markdownLines({ host }: Look, notes: string, width: number): readonly string[] {
  return new host.tui.Markdown(printable(notes), 0, 0, host.agent.getMarkdownTheme()).render(width);
}

export function historyLines(look: Look, { activity, total }: History, width: number): string[] {
  const lines = activity.flatMap(({ at, actor, by: name, automatic, todos }) => {
    const time = `${localTime(at)}  `;
    const by = look.paint("dim", automatic ? "(automatic)" : `by ${actorName(actor, name)}`);
    return look
      .wrap(`${todos.map(changeSummary).join(", ")} ${by}`, Math.max(10, width - time.length))
      .map((line, index) => look.paint("dim", index ? " ".repeat(time.length) : time) + line);
  });
  return total > activity.length ? [...lines, look.paint("dim", `and ${total - activity.length} earlier`)] : lines;
}
