import {
  type Annotations,
  asText,
  fold,
  isFinished,
  listSome,
  type Lookup,
  matchPrefix,
  oneLine,
  openBlockers,
  quoted,
  type Todo,
  TodoError,
} from "@pi-docket/domain";
import type { Rows, Transaction, View } from "@pi-docket/storage";
import type { Context } from "./context";

export const findTodo = ({ live, archive }: View, id: string): Todo | undefined => live.get(id) ?? archive.get(id);

/** Only live todos can block: everything in the archive is finished. */
export const liveLookup =
  ({ live }: View): Lookup =>
  (id) =>
    live.get(id);

/** A sentence for someone who gave words of a title in place of an id, or nothing. */
function titledLike({ live }: View, text: string): string {
  const words = fold(text);
  const todos = live.all().filter((todo) => !isFinished(todo) && fold(todo.title).includes(words));
  return todos.length
    ? ` Did you mean ${listSome(todos, 3, ({ id, title }) => `${oneLine(id)} ${quoted(title)}`)}?`
    : "";
}

/** Live todos are tried first, so that a short id never costs a read of the archive when it need not. */
export function resolveTodo(view: View, reference: string, { idPrefixes }: Context): Todo {
  const id = asText("id", reference ?? "").trim();
  const byPrefix = (rows: Rows<Todo>) => matchPrefix(id, rows.mentioning([...new Set([id, id.toLowerCase()])]));
  const todo = findTodo(view, id) ?? (idPrefixes ? (byPrefix(view.live) ?? byPrefix(view.archive)) : undefined);
  if (todo) return todo;
  throw new TodoError("NOT_FOUND", `No todo has the id ${quoted(id)}.${idPrefixes ? titledLike(view, id) : ""}`);
}

export function resolveTodos(view: View, references: readonly string[], context: Context): Todo[] {
  const todos = references.map((reference) => resolveTodo(view, reference, context));
  return [...new Map(todos.map((todo) => [todo.id, todo])).values()];
}

/** The archive, or some of it, without any todo that is live as well. */
export function archivedTodos({ live, archive }: View, among = archive.all()): Todo[] {
  const liveIds = new Set(live.all().map(({ id }) => id));
  return among.filter(({ id }) => !liveIds.has(id));
}

export function annotate(view: View, todos: readonly Todo[]): Annotations {
  const waiting = todos.filter((todo) => todo.blockedBy && !isFinished(todo));
  const blocked = waiting.map((todo) => [todo.id, openBlockers(todo, liveLookup(view))] as const);
  return {
    blocked: Object.fromEntries(blocked.filter(([, blockers]) => blockers.length)),
    archived: todos.filter((todo) => isFinished(todo) && !view.live.get(todo.id)).map(({ id }) => id),
  };
}

/** Stores a changed todo where it is, unless it is archived and no longer finished. */
export function putTodo(tx: Transaction, todo: Todo): Todo {
  const isArchived = !tx.live.get(todo.id) && tx.archive.get(todo.id);
  if (isArchived && isFinished(todo)) return tx.archive.put(todo);
  if (isArchived) tx.archive.remove(todo.id);
  return tx.live.put(todo);
}

export function archiveTodo(tx: Transaction, todo: Todo): Todo {
  tx.live.remove(todo.id);
  return tx.archive.put(todo);
}
