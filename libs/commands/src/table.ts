import { styleText } from "node:util";
import type { Format } from "@pi-docket/actions";
import {
  closedTime,
  type Detail,
  isFinished,
  isOverdue,
  label,
  type listSome,
  localDay,
  oneLine,
  type Page,
  printable,
  type Priority,
  shortAge,
  someLines,
  type Todo,
} from "@pi-docket/domain";
import {
  detailFields,
  elsewhereLine,
  indentOf,
  MARKS,
  pageFooter,
  type Reader,
  remarks,
  type Standing,
  todoStanding,
} from "@pi-docket/prompt";
import widthOf from "fast-string-width";
import { kebabCase } from "./flags";
import type { Terminal } from "./verb";

type Color = "red" | "yellow" | "green" | "cyan" | "dim" | "bold";
type Cell = [text: string, color?: Color];

/** In a narrower terminal the other columns give way to the title. */
const SNUG = 100;
const SPACING = { snug: { gap: 1, project: 12, priority: 4 }, roomy: { gap: 2, project: 18, priority: 8 } };
/** In a narrower terminal a row has only its id, mark and title. */
const NARROW = 60;
const MAX_TAGS = 5;

const MARK_COLORS: Partial<Record<Standing, Color>> = {
  in_progress: "cyan",
  blocked: "yellow",
  parked: "dim",
  done: "green",
  cancelled: "dim",
};
const PRIORITY_COLORS: Record<Priority, Color | undefined> = {
  critical: "red",
  high: "yellow",
  med: undefined,
  low: "dim",
};

function cut(text: string, limit: number): string {
  if (widthOf(text) <= limit) return text;
  const kept = [...text].slice(0, limit);
  while (kept.length && widthOf(kept.join("")) >= limit) kept.pop();
  return limit > 0 ? `${kept.join("")}…` : "";
}

/** Cells in their colours, cut where the line is full. */
function paint(
  cells: readonly Cell[],
  { columns = Infinity, colors = false }: Pick<Terminal, "columns" | "colors">,
): string {
  let room = columns;
  const painted = cells.map(([text, color]) => {
    const shown = columns === Infinity ? text : cut(text, room);
    if (columns !== Infinity) room = shown === text ? room - widthOf(shown) : 0;
    return colors && color && shown ? styleText(color, shown, { validateStream: false }) : shown;
  });
  return painted.join("");
}

/** Pads each column to its widest cell, and drops a column that is empty. */
function align(rows: readonly Cell[][], gap = 2): Cell[][] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[column]?.[0] ?? "")), 0),
  );
  return rows.map((row) =>
    row.map(([text, color], column) => [
      widths[column] ? text + " ".repeat(widths[column] - widthOf(text) + gap) : "",
      color,
    ]),
  );
}

function whenText(todo: Todo, page: Page, now: Date): string {
  if (page.archived.includes(todo.id)) return `archived ${localDay(closedTime(todo))}`;
  return shortAge(isFinished(todo) ? closedTime(todo) : todo.createdAt, now);
}

const option: Format["option"] = (name, value) => `--${kebabCase(name)}${value === undefined ? "" : ` ${value}`}`;

/** A page of todos for a person: aligned, one line each. */
function pageTable(page: Page, reader: Reader, terminal: Terminal): string {
  const { columns = Infinity } = terminal;
  const spacing = columns < SNUG ? SPACING.snug : SPACING.roomy;
  const heads = page.todos.map((todo): Cell[] => {
    const id: Cell = [label(todo.id), "dim"];
    const standing = todoStanding(todo, page);
    const mark: Cell = [MARKS[standing], MARK_COLORS[standing]];
    const project = columns === Infinity ? label(todo.project) : cut(label(todo.project), spacing.project);
    if (columns < NARROW) return [id, mark];
    return [
      id,
      mark,
      [todo.priority.slice(0, spacing.priority), PRIORITY_COLORS[todo.priority]],
      [whenText(todo, page, reader.now), "dim"],
      [project, "cyan"],
    ];
  });
  const lines = align(heads, spacing.gap).map((head, index) => {
    const todo = page.todos[index] as Todo;
    const notes = remarks(todo, page, reader)
      .map((remark) => ` · ${remark}`)
      .join("");
    const room = columns - widthOf(head.map(([text]) => text).join(""));
    const title = indentOf(todo, page) + oneLine(todo.title) + (todo.notes && " •");
    const tags = todo.tags
      .slice(0, MAX_TAGS)
      .map((tag) => ` #${label(tag)}`)
      .join("");
    const fitted = cut(title, Math.max(room - widthOf(notes), Math.ceil((room * 2) / 3)));
    return paint([...head, [fitted], [notes, isOverdue(todo, reader.now) ? "red" : "yellow"], [tags, "dim"]], terminal);
  });
  const footer = [...pageFooter(page, option), ...elsewhereLine(page, option("global"))].map((line) =>
    paint([[line, "dim"]], terminal),
  );
  return [...lines, ...footer].join("\n");
}

/** Names and values in two columns. Nothing is cut. */
function fieldTable(fields: readonly (readonly [string, string])[], terminal: Terminal, nameColor: Color): string {
  const rows = fields.flatMap(([name, value]) =>
    value.split("\n").map((line, index) => ({ name: index === 0 ? name : "", line: line.trimEnd() })),
  );
  const names = align(rows.map(({ name }) => [[`  ${name}`, nameColor]]));
  const uncut = { colors: terminal.colors };
  return rows.map(({ line }, index) => paint([...(names[index] ?? []), [line]], uncut)).join("\n");
}

const onePerLine: typeof listSome = (items, max, show = String) => ["", ...someLines(items, max, show)].join("\n");

function detailCard(detail: Detail, reader: Reader, terminal: Terminal, heading?: string): string {
  const { id, title, notes } = detail.todo;
  const idAndTitle: Cell[] = [
    [`${label(id)}  `, "dim"],
    [oneLine(title, Infinity), "bold"],
  ];
  return [
    heading ?? paint(idAndTitle, { colors: terminal.colors }),
    fieldTable(detailFields(detail, reader.now, onePerLine), terminal, "dim"),
    ...(notes ? ["", printable(notes)] : []),
  ].join("\n");
}

/** Results as a person reads them. */
export const terminalFormat = (terminal: Terminal): Format => ({
  isForPerson: true,
  maxRows: Number.MAX_SAFE_INTEGER,
  page: (page, reader) => pageTable(page, reader, terminal),
  detail: (detail, reader, heading) => detailCard(detail, reader, terminal, heading),
  pairs: (rows) => fieldTable(rows, terminal, "bold"),
  option,
  widen: option("global"),
});
