// The changes that an older copy of a file took back. They wait in a side file for the person's choice.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isObject, listSome, oneLine } from "@pi-docket/domain";
import type { CollectionName, Item } from "../collections";
import type { Draft } from "../draft";
import type { Folder } from "../folder";
import { isChange } from "../journal-lines";
import { JsonDocument } from "../json-document";
import type { Transaction } from "../transaction";
import type { View } from "../view";
import type { Lacking } from "./compare";
import { applyEdit } from "./merge";

export interface TakenBack {
  id: string;
  in: CollectionName;
  /** The record in the older copy. */
  before: Item | null;
  after: Item | null;
  /** The names of the transactions, oldest first, as far as the journal had them. */
  ops: string[];
  isDestroyed?: boolean;
}

/** It is a list of `todos` with ids, so that a hard prune can cut records out of it. */
export type TakenBackFile = JsonDocument<{ todos: TakenBack[] }>;

const isTakenBack = (value: unknown) =>
  isObject(value) && isChange({ ...value, key: value.id }) && Array.isArray(value.ops);

export const takenBackFile = (dir: string): TakenBackFile =>
  new JsonDocument(join(dir, "todo-taken-back.json"), {
    guard: (value): value is { todos: TakenBack[] } =>
      isObject(value) && Array.isArray(value.todos) && value.todos.every(isTakenBack),
    initial: () => ({ todos: [] }),
    isDisposable: true,
  });

/** Names no title, since notices are saved where a hard prune does not look. */
export function takenBackText(changes: readonly TakenBack[]): string {
  const describe = ({ id, ops }: TakenBack) => `${oneLine(id)} (${listSome([...new Set(ops)], 5, oneLine) || "edits"})`;
  return listSome([...new Set(changes.map(describe))], 10);
}

/** Needs the lock. A todo that the copy lacks altogether is among the vanished instead. */
export function keepTakenBack(folder: Folder, name: CollectionName, lacking: readonly Lacking[]): void {
  const changes = lacking
    .filter(({ before }) => before !== null || name === "projects")
    .map(({ key, before, after, ops, isDestroyed }) => ({ id: key, in: name, before, after, ops, isDestroyed }));
  if (changes.length === 0) return;
  folder.takenBack.update((saved) => {
    saved.todos = saved.todos.concat(changes);
  });
  folder.notices.raise({
    text: `${folder.documents[name].path} was replaced by an older copy, which took back changes to ${takenBackText(changes)}. They can be made again.`,
    command: ["doctor", "--repair"],
  });
}

/** Where the record is now, and what it becomes. */
function afterReapplying(
  view: View,
  change: TakenBack,
): { in: CollectionName; current: Item | null; next: Item | null } {
  const { id, before, after } = change;
  const other = ({ live: "archive", archive: "live", projects: "projects" } as const)[change.in];
  const current = view[change.in].get(id) ?? null;
  const moved = view[other].get(id) ?? null;
  if (!current && before) return { in: other, current: moved, next: moved && after ? applyEdit(moved, change) : moved };
  const isEditedSince = current && !isDeepStrictEqual(current, before);
  // It had moved to the other file, and has been edited here since: it stays, with the changes made before the move.
  return {
    in: change.in,
    current,
    next: applyEdit(current, !after && isEditedSince ? { before, after: moved } : change),
  };
}

export function stillTakenBack(file: TakenBackFile, view: View): TakenBack[] {
  return file.read().todos.filter((change) => {
    const { current, next } = afterReapplying(view, change);
    return change.isDestroyed ? current !== null : !isDeepStrictEqual(current, next);
  });
}

export function reapply(tx: Transaction, change: TakenBack): void {
  if (change.isDestroyed) return tx.destroy(change.id);
  const { in: name, next } = afterReapplying(tx, change);
  const rows = tx[name] as Pick<Draft<Item>, "put" | "remove">;
  if (next) rows.put(next);
  else rows.remove(change.id);
}
