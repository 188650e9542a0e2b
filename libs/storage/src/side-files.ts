// Copies of todos that are no longer in the store: damaged files, malformed records, and snapshots of what vanished.
import { basename, dirname, join } from "node:path";
import { isObject, plural, rescueTodo, type Todo } from "@pi-docket/domain";
import { COLLECTIONS } from "./collections";
import { decodeDamaged, type Fragment, salvage, tryParse } from "./decode";
import { listFolder, readFile, removeFile, writeDurably } from "./files";
import type { Folder } from "./folder";
import { serialize } from "./layout";
import type { View } from "./view";

const MAX_SNAPSHOTS = 10;
/** The names of the files from which a repair takes todos. */
export const SET_ASIDE = /^todo(-archive)?\.json\.(bad|vanished)-/;

/** The times in the names of the files that start with `prefix`, oldest first. */
const timesAfter = (prefix: string): number[] =>
  listFolder(dirname(prefix))
    .filter((name) => name.startsWith(basename(prefix)))
    .map((name) => Number(name.slice(basename(prefix).length)))
    .filter(Number.isSafeInteger)
    .sort((a, b) => a - b);

/** Keeps `content` beside `path`, and returns the copy's name. A repair that is repeated makes one copy. */
export function setAside(path: string, kind: "bad" | "vanished", content: Buffer): string {
  const prefix = `${path}.${kind}-`;
  const last = timesAfter(prefix).at(-1) ?? 0;
  if (readFile(prefix + last)?.bytes.equals(content)) return prefix + last;
  const copy = prefix + Math.max(Date.now(), last + 1);
  writeDurably(copy, content);
  return copy;
}

/** Keeps todos that left the store other than by prune, reap or hard prune. */
export function keepSnapshot({ documents, notices }: Folder, todos: readonly Todo[], { quietly = false } = {}): void {
  if (todos.length === 0) return;
  const { path, collection } = documents.live;
  const copy = setAside(path, "vanished", serialize(collection, { version: collection.version }, todos));
  if (!quietly)
    notices.raise({
      text: `${plural(todos.length, "todo")} vanished from the store, and ${copy} has a copy.`,
      command: ["doctor", "--repair"],
    });
  const prefix = `${path}.vanished-`;
  for (const time of timesAfter(prefix).slice(0, -MAX_SNAPSHOTS)) removeFile(prefix + time);
}

/** The todo in a fragment of a file. A broken one counts only if its title survived. */
export function todoIn({ value, isIntact }: Fragment, modified: Date): Todo | undefined {
  const hasTitle = isObject(value) && (value.title ?? value.text) !== undefined;
  return isIntact || hasTitle ? rescueTodo(value, modified.toISOString()) : undefined;
}

function todosIn(path: string): Todo[] {
  const file = readFile(path);
  if (!file) return [];
  return salvage(decodeDamaged(file.bytes), COLLECTIONS.live.listKey).fragments.flatMap(
    (fragment) => todoIn(fragment, file.modified) ?? [],
  );
}

export interface StrayTodo {
  todo: Todo;
  file: string;
}

/** The newest copy of every todo in the side files, whether or not the store has it too. */
export function strayTodos(dir: string): StrayTodo[] {
  const newest = new Map<string, StrayTodo>();
  for (const file of listFolder(dir).filter((name) => SET_ASIDE.test(name))) {
    for (const todo of todosIn(join(dir, file))) {
      if (todo.updatedAt >= (newest.get(todo.id)?.todo.updatedAt ?? "")) newest.set(todo.id, { todo, file });
    }
  }
  return [...newest.values()];
}

export const armoryAlertPath = (dir: string): string => join(dir, ".wipe-alert");

/** armory-todo raises its wipe alert for an ordinary prune too, so only the todos that are really gone count. */
export function adoptArmoryAlert(folder: Folder, { live, archive }: View): void {
  const path = armoryAlertPath(folder.dir);
  const alert = tryParse(readFile(path)?.bytes.toString() ?? "");
  const named = isObject(alert) && typeof alert.snap === "string" && basename(alert.snap);
  const snapshot = listFolder(folder.dir)
    .filter((name) => name === named)
    .flatMap((name) => todosIn(join(folder.dir, name)));
  keepSnapshot(
    folder,
    snapshot.filter(({ id }) => !live.get(id) && !archive.get(id)),
  );
  removeFile(path);
}

/** How many todos armory-todo reaped in this folder, by its audit log. */
export function reapedByArmory(dir: string): number {
  const log = readFile(join(dir, "todo-audit.log"))?.bytes.toString() ?? "";
  return [...log.matchAll(/^REAP reaped=(\d+)/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
}
