// Copies of todos that are no longer in the store: damaged files, malformed records, and snapshots of what vanished.
import { basename, join } from "node:path";
import { isObject, plural, rescueTodo, type Todo } from "@pi-docket/domain";
import { COLLECTIONS } from "./collections";
import { decodeDamaged, type Fragment, salvage, tryParse } from "./decode";
import { listFolder, readFile, removeFile, stampOf, writeDurably } from "./files";
import type { Folder } from "./folder";
import { serialize } from "./layout";

const MAX_SNAPSHOTS = 10;
const SNAPSHOT = /\.json\.vanished-\d+$/;
const SET_ASIDE = /^todo(-archive)?\.json\.(bad|vanished)-/;

/** Keeps `content` beside `path` under a name that nothing else has, and returns that name. */
export function setAside(path: string, kind: "bad" | "vanished", content: Buffer): string {
  let time = Date.now();
  while (stampOf(`${path}.${kind}-${time}`)) time++;
  writeDurably(`${path}.${kind}-${time}`, content);
  return `${path}.${kind}-${time}`;
}

/** Keeps todos that left the store other than by prune, reap or hard prune. */
export function keepSnapshot(
  { dir, documents, notices }: Folder,
  todos: readonly Todo[],
  { quietly = false } = {},
): void {
  if (todos.length === 0) return;
  const { path, collection } = documents.live;
  const copy = setAside(
    path,
    "vanished",
    serialize(collection, { version: collection.version, updatedAt: new Date().toISOString() }, todos),
  );
  if (!quietly)
    notices.raise({
      text: `${plural(todos.length, "todo")} vanished from the store, and ${copy} has a copy.`,
      command: ["doctor", "--repair"],
    });
  const snapshots = listFolder(dir).filter((name) => SNAPSHOT.test(name));
  for (const name of snapshots.slice(0, -MAX_SNAPSHOTS)) removeFile(join(dir, name));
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
export function adoptArmoryAlert(folder: Folder, isStored: (id: string) => boolean): void {
  const path = armoryAlertPath(folder.dir);
  const alert = tryParse(readFile(path)?.bytes.toString() ?? "");
  const snapshot =
    isObject(alert) && typeof alert.snap === "string" ? todosIn(join(folder.dir, basename(alert.snap))) : [];
  keepSnapshot(
    folder,
    snapshot.filter(({ id }) => !isStored(id)),
  );
  removeFile(path);
}

/** How many todos armory-todo reaped in this folder, by its audit log. */
export function reapedByArmory(dir: string): number {
  const log = readFile(join(dir, "todo-audit.log"))?.bytes.toString() ?? "";
  return [...log.matchAll(/^REAP reaped=(\d+)/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
}
