import {
  blockersIn,
  type Changed,
  type Detail,
  holderOf,
  isOverdue,
  LIMITS,
  listSome,
  localDay,
  localTime,
  oneLine,
  type Page,
  plural,
  printable,
  quoted,
  someLines,
  type Todo,
} from "@pi-docket/domain";
import { withoutClosingTags } from "./inline";
import { idAndTitle, label, type Reader, todoRow } from "./todo-rows";

const MAX_LISTED = 20;

/** One indented line for each of the first todos, and how many more there are. */
export function todoLines(todos: readonly Todo[], line: (todo: Todo) => string = idAndTitle): string[] {
  return someLines(todos, MAX_LISTED, line).map((text) => `  ${text}`);
}

/** What a page leaves out, or nothing. `flag` spells a parameter for the reader's interface. */
export function pageFooter(
  { todos, total, page, limit }: Page,
  flag: (name: string, value: number) => string,
): string[] {
  if (total === 0) return ["No todos match."];
  if (todos.length === 0)
    return [`Page ${page} is past the end: ${plural(total, "todo")} on ${plural(Math.ceil(total / limit), "page")}.`];
  const more = total - page * limit;
  if (more > 0) return [`${more} more of ${total}: ${flag("page", page + 1)}`];
  return page > 1 ? [`The last ${todos.length} of ${total}.`] : [];
}

export function pageText(page: Page, reader: Reader): string {
  const rows = page.todos.map(
    (todo) =>
      todoRow(todo, page, reader) +
      todo.tags
        .slice(0, 5)
        .map((tag) => ` #${label(tag)}`)
        .join(""),
  );
  return [...rows, ...pageFooter(page, (name, value) => `${name}:${value}`)].join("\n");
}

/** A todo's fields as names and one-line values, without those that it does not use. */
export function detailFields(detail: Detail, now: Date): [name: string, value: string][] {
  const { todo, blocks, archived } = detail;
  const open = blockersIn(detail, todo);
  const titled = (id: string) => {
    const other = [...detail.blockers, ...blocks].find((candidate) => candidate.id === id);
    return other ? `${label(id)} ${quoted(oneLine(other.title, 60))}` : label(id);
  };
  const fields: [string, string | null | undefined][] = [
    ["status", todo.status + (archived.includes(todo.id) ? " (archived)" : open.length ? " (blocked)" : "")],
    ["priority", todo.priority],
    ["project", label(todo.project)],
    ["tags", listSome(todo.tags, LIMITS.tags, label)],
    ["due", todo.due && localDay(todo.due) + (isOverdue(todo, now) ? " (overdue)" : "")],
    ["until", todo.until && localDay(todo.until)],
    ["owner", todo.owner && label(todo.owner) + (holderOf(todo, now) ? "" : " (lapsed)")],
    [
      "blocked by",
      listSome(todo.blockedBy ?? [], MAX_LISTED, (id) => (open.includes(id) ? titled(id) : `${label(id)} (finished)`)),
    ],
    ["blocks", listSome(blocks, MAX_LISTED, ({ id }) => titled(id))],
    ["evidence", todo.evidence && oneLine(todo.evidence, LIMITS.evidence)],
    ["source", label(todo.source)],
    ["created", localTime(todo.createdAt)],
    ["updated", todo.updatedAt !== todo.createdAt && todo.updatedAt !== todo.closedAt ? localTime(todo.updatedAt) : ""],
    ["closed", todo.closedAt && localTime(todo.closedAt)],
  ];
  return fields.filter((field): field is [string, string] => Boolean(field[1]));
}

/** The notes keep their closing tags: the model may write them back. */
export function detailText(detail: Detail, now: Date): string {
  const fields = detailFields(detail, now).map(([name, value]) => `${name}: ${value}`);
  const head = withoutClosingTags([idAndTitle(detail.todo), ...fields].join("\n"));
  return detail.todo.notes ? `${head}\nnotes:\n${printable(detail.todo.notes)}` : head;
}

/** What a change did, such as "Parked [td-…] Title", and what it made ready. */
export function changedText(verb: string, { todos, ready }: Omit<Changed, "changes">): string {
  const line = (todo: Todo) =>
    [
      idAndTitle(todo) + (todo.project && ` (${label(todo.project)})`),
      todo.due && `due ${localDay(todo.due)}`,
      todo.until && `until ${localDay(todo.until)}`,
      todo.blockedBy && `blockedBy: ${listSome(todo.blockedBy, MAX_LISTED, label)}`,
    ]
      .filter(Boolean)
      .join(" · ");
  const [only] = todos;
  const lines =
    only && todos.length === 1
      ? [`${verb} ${line(only)}`]
      : [`${verb} ${plural(todos.length, "todo")}${only ? ":" : "."}`, ...todoLines(todos, line)];
  return [...lines, ...(ready.length ? ["Now ready:", ...todoLines(ready)] : [])].join("\n");
}

export const addedText = (todos: Todo[], twins: readonly Todo[]): string =>
  [
    changedText("Added", { todos, ready: [] }),
    ...(twins.length ? ["Already open with the same title:", ...todoLines(twins)] : []),
  ].join("\n");

export function nothingReadyText(project: string | undefined, readyElsewhere: number, allOption: string): string {
  const here = `Nothing is ready${project ? ` in ${label(project)}` : ""}.`;
  return readyElsewhere ? `${here} ${readyElsewhere} ready in other projects: next with ${allOption} takes one.` : here;
}
