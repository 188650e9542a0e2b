import { isDeepStrictEqual } from "node:util";
import { quoted, readTodo, type Todo, TodoError } from "@pi-docket/domain";
import { klona } from "klona/json";
import { change, type Context } from "./context";

/** The content of `todo.json`. */
export interface Store {
  version: 3;
  updatedAt: string;
  todos: Todo[];
}

export interface SaveStoreOptions {
  /** Set when todos are left out on purpose: a side file still keeps them, but no alarm is raised. */
  intentionalDrop?: boolean | string;
}

/** What each copy was made from. An edit by hand leaves `updatedAt` as it was, so that alone cannot tell a stale copy. */
const loadedAs = new WeakMap<object, readonly Todo[]>();

const readLive = ({ store }: Context) =>
  store.read((view) => ({ header: view.table("live").header, todos: view.live.all() }));

/** A copy of the live file, which the caller may change and pass to `saveStore`. */
export function loadStore(context: Context): Store {
  const { header, todos } = readLive(context);
  const copy = klona({ ...header, todos }) as Store;
  loadedAs.set(copy, todos);
  loadedAs.set(copy.todos, todos);
  return copy;
}

function validTodos({ todos }: Store, now: Date): Map<string, Todo> {
  if (!Array.isArray(todos)) throw new TodoError("INVALID", "A store needs a list of todos.");
  const byId = new Map<string, Todo>();
  for (const record of JSON.parse(JSON.stringify(todos)) as unknown[]) {
    const todo = readTodo(record, now.toISOString());
    if (!todo) throw new TodoError("INVALID", `This is not a valid todo: ${quoted(record)}.`);
    if (byId.has(todo.id)) throw new TodoError("INVALID", `Two todos have the id ${quoted(todo.id)}.`);
    byId.set(todo.id, todo);
  }
  return byId;
}

/** Makes the live todos those of `copy`. Refuses a copy that was loaded before someone else's change. */
export function saveStore(context: Context, copy: Store, { intentionalDrop }: SaveStoreOptions = {}): void {
  const saved = change(context, "save", ({ tx, now }) => {
    const wanted = validTodos(copy, now);
    const current = tx.live.all();
    const loaded = loadedAs.get(copy) ?? loadedAs.get(copy.todos);
    const isCurrent = loaded
      ? isDeepStrictEqual(loaded, current)
      : current.length === 0 || copy.updatedAt === tx.table("live").header.updatedAt;
    if (!isCurrent)
      throw new TodoError(
        "STALE",
        "The store has changed since this copy was loaded. Load it again, and repeat the change.",
      );
    if (intentionalDrop) tx.removal = "expected";
    for (const { id } of current) if (!wanted.has(id)) tx.live.remove(id);
    for (const todo of wanted.values()) if (!isDeepStrictEqual(todo, tx.live.get(todo.id))) tx.live.put(todo);
    return tx.live.all();
  });
  // The copy is current again, and so is any object spread from it, unless someone has written meanwhile.
  loadedAs.set(copy, saved);
  const { header, todos } = readLive(context);
  if (isDeepStrictEqual(todos, saved)) copy.updatedAt = header.updatedAt;
}
