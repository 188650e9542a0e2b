import { type Changed, entryFor, label, type Page, plural, someLines, type Todo } from "@pi-docket/domain";
import { elsewhereLine } from "./block";
import { fieldChanges, fieldsSet, replacesNotes } from "./field-changes";
import { idAndTitle, type Reader, todoRow } from "./todo-rows";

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

const MAX_INDENT = 6;
const MAX_TAGS = 5;

/** What sets a part under its parent. */
export const indentOf = (todo: Todo, { depths }: Page): string =>
  "  ".repeat(Math.min(entryFor(depths, todo) ?? 0, MAX_INDENT));

export function pageText(page: Page, reader: Reader, widen: string): string {
  const rows = page.todos.map((todo) => {
    const tags = todo.tags.slice(0, MAX_TAGS).map((tag) => ` #${label(tag)}`);
    return indentOf(todo, page) + todoRow(todo, page, reader) + tags.join("");
  });
  return [...rows, ...pageFooter(page, (name, value) => `${name}:${value}`), ...elsewhereLine(page, widen)].join("\n");
}

const named = (todo: Todo) => idAndTitle(todo) + (todo.project && ` (${label(todo.project)})`);

/** "Parked [td-…] Title" for one todo, and a list for several. */
function headed(verb: string, todos: readonly Todo[], line: (todo: Todo) => string): string[] {
  const [only] = todos;
  if (only && todos.length === 1) return [`${verb} ${line(only)}`];
  return [`${verb} ${plural(todos.length, "todo")}${only ? ":" : "."}`, ...todoLines(todos, line)];
}

const section = (heading: string, todos: readonly Todo[], line?: (todo: Todo) => string) =>
  todos.length > 0 ? [heading, ...todoLines(todos, line)] : [];

/** What a change did and what is now true. `showsStatus` is for a verb that does not itself say the new status. */
export function changedText(
  verb: string,
  { todos, changes = [], ready = [], takenFrom = {} }: Pick<Changed, "todos"> & Partial<Changed>,
  { showsStatus = false } = {},
): string {
  const earlier = new Map(changes.map(({ id, before }) => [id, before]));
  function line(todo: Todo, hidesStatus = false): string {
    const before = earlier.get(todo.id);
    const facts = before ? fieldChanges(before, todo, hidesStatus ? ["status"] : []) : [];
    const holder = entryFor(takenFrom, todo);
    if (holder !== undefined) facts.push(`was held by ${label(holder)}`);
    return [named(todo), ...(showsStatus && facts.length === 0 ? ["it was already so"] : facts)].join(" · ");
  }
  const along = changes.slice(todos.length).flatMap(({ after }) => after ?? []);
  const losesNotes = changes.some(({ before, after }) => before && after && replacesNotes(before, after));
  return [
    ...headed(verb, todos, (todo) => line(todo, !showsStatus)),
    ...section("Taken along:", along, (todo) => line(todo)),
    ...section("Now ready:", ready),
    ...(losesNotes ? ["undo brings the old notes back; note appends to them."] : []),
  ].join("\n");
}

export function addedText(todos: Todo[], twins: readonly Todo[]): string {
  const line = (todo: Todo) => [named(todo), ...fieldsSet(todo, ["title", "notes", "project", "source"])].join(" · ");
  return [...headed("Added", todos, line), ...section("Already open with the same title:", twins)].join("\n");
}

export function nothingReadyText(project: string | undefined, readyElsewhere: number, allOption: string): string {
  const here = `Nothing is ready${project ? ` in ${label(project)}` : ""}.`;
  return readyElsewhere ? `${here} ${readyElsewhere} ready in other projects: next with ${allOption} takes one.` : here;
}
