// How one todo looks in the detail view, and beside a list.
import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import {
  actorName,
  type Detail,
  entryFor,
  type History,
  isFinished,
  isOverdue,
  label,
  listSome,
  localTime,
  oneLine,
  printable,
  progressOf,
  someLines,
  type Todo,
  type WorkSoFar,
} from "@pi-docket/domain";
import { changeSummary, detailFields } from "@pi-docket/prompt";
import { clamp, type Look, shortPath } from "./look";
import type { Shell } from "./shell";
import { markFor, markOf, PRIORITY_COLORS, PROJECT_COLOR } from "./todo-style";

const NAME_WIDTH = 12;
const MAX_RELATED = 20;
/** The width of one column of fields. */
const COLUMN_WIDTH = 36;
/** More of the notes than a preview has room for. */
const PREVIEW_CHARACTERS = 3000;

export const titleLine = (look: Look, detail: Detail): string =>
  `${markOf(look, detail.todo, detail)} ${look.theme.bold(oneLine(detail.todo.title, 1000))}`;

export const section = (look: Look, name: string, lines: readonly string[]): string[] =>
  lines.length ? ["", look.theme.bold(look.paint("accent", name)), ...lines] : [];

/** A todo's detail, with its unfinished parts first, and the blockers of the other todos that a card shows. */
export function readCard({ backlog }: Shell, id: string): Detail {
  const detail = backlog.detail(id);
  const parts = detail.parts.toSorted((a, b) => Number(isFinished(a)) - Number(isFinished(b)));
  const shown = [detail.blockers, detail.blocks, parts].flatMap((todos) => todos.slice(0, MAX_RELATED));
  const ids = new Set([detail.parent, ...shown].map((other) => other?.blockedBy && other.id).filter(Boolean));
  if (ids.size === 0) return { ...detail, parts };
  const { blocked } = backlog.list({ global: true, limit: Infinity, where: (other) => ids.has(other.id) });
  return { ...detail, parts, blocked: { ...blocked, ...detail.blocked } };
}

/** Of a long plan, the steps around the first that is unfinished. */
function stepLines(look: Look, { steps }: WorkSoFar, width: number): string[] {
  const { done, total } = progressOf(steps);
  const first = clamp(steps.findIndex((step) => !isFinished(step)) - 2, 0, steps.length - MAX_RELATED);
  const lines = someLines(steps.slice(first), MAX_RELATED, ({ status, title, evidence = "" }) =>
    look.cut(look.dotted([`${markFor(look, status)} ${oneLine(title)}`, look.paint("dim", oneLine(evidence))]), width),
  );
  return [`${done}/${total} done`, ...(first > 0 ? [look.paint("dim", `${first} earlier`)] : []), ...lines];
}

/** The lines of the fields that list todos or steps, by the field's label. */
function relatedLines(look: Look, detail: Detail, width: number): Record<string, string[] | undefined> {
  const { todo, parent, blockers, blocks, parts } = detail;
  function line(other: Todo): string {
    const name = `${markOf(look, other, detail)} ${oneLine(other.title)}`;
    const withId = `${name} ${look.paint("dim", label(other.id))}`;
    return look.width(withId) <= width ? withId : look.cut(name, width);
  }
  const lines = (todos: readonly Todo[]) => someLines(todos, MAX_RELATED, line);
  const live = new Set(blockers.map(({ id }) => id));
  const archived = (todo.blockedBy ?? []).filter((id) => !live.has(id));
  const progress = entryFor(detail.progress, todo);
  return {
    "part of": parent && [line(parent)],
    "blocked by": [...lines(blockers), ...(archived.length > 0 ? [`${listSome(archived, 3, label)} (finished)`] : [])],
    blocks: lines(blocks),
    steps: detail.work && stepLines(look, detail.work, width),
    parts: progress && [`${progress.done}/${progress.total} done`, ...lines(parts)],
  };
}

/** Short fields side by side where they fit, and long ones below them. */
export function fieldLines(look: Look, detail: Detail, now: Date, width: number): string[] {
  const { todo } = detail;
  const colors: Record<string, ThemeColor | undefined> = {
    priority: PRIORITY_COLORS[todo.priority],
    project: PROJECT_COLOR,
    due: isOverdue(todo, now) ? "error" : undefined,
  };
  const related = relatedLines(look, detail, width - NAME_WIDTH);
  const named = (name: string, value: string) => look.paint("dim", name.padEnd(NAME_WIDTH)) + value;
  const short: string[] = [];
  const long: string[] = [];
  for (const [name, text] of detailFields(detail, now)) {
    const shown = name === "worktree" ? shortPath(text) : text;
    const value = look.paint(colors[name] ?? "text", shown);
    if (!related[name] && NAME_WIDTH + look.width(value) < COLUMN_WIDTH) {
      short.push(named(name, value));
      continue;
    }
    const lines = related[name] ?? look.wrap(value, width - NAME_WIDTH);
    long.push(...lines.map((line, index) => named(index ? "" : name, line)));
  }
  const columns = clamp(Math.floor(width / COLUMN_WIDTH), 1, 3);
  const rows = Math.ceil(short.length / columns);
  const grid = Array.from({ length: rows }, (_, row) =>
    short.flatMap((cell, index) => (index % rows === row ? look.fit(cell, COLUMN_WIDTH) : [])).join(""),
  );
  return [...grid.map((line) => line.trimEnd()), ...long];
}

export function markdownLines({ modules }: Look, notes: string, width: number): readonly string[] {
  return new modules.tui.Markdown(printable(notes), 0, 0, modules.agent.getMarkdownTheme()).render(width);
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

/** Reads the todo when it is first drawn. */
export function previewOf(shell: Shell, id: string): (width: number) => string[] {
  const { backlog, look, explain } = shell;
  let detail: Detail | undefined;
  return (width) => {
    try {
      detail ??= readCard(shell, id);
    } catch (error) {
      return look.wrap(look.paint("error", explain(error)), width);
    }
    return [
      ...look.wrap(titleLine(look, detail), width),
      "",
      ...fieldLines(look, detail, backlog.reader().now, width),
      "",
      ...markdownLines(look, detail.todo.notes.slice(0, PREVIEW_CHARACTERS), width),
    ];
  };
}
