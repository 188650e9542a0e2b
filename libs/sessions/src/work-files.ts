// What each session has done on a todo is in `plans/todos/<todo's hash>/<session's hash>.json`. A session writes only
// its own file, and holds the kernel's lock on the `.lock` beside it while that plan is the one that it works on.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { isObject, shortHash, type Workplace } from "@pi-docket/domain";
import { isPlan, type Plan } from "@pi-docket/plan";
import { attempt, createFolder, isLocked, listFolder, withLock, writeDurably } from "@pi-docket/storage";
import { readRecord, recordNames } from "./record-files";

export interface WorkRecord {
  actor: string;
  place: Workplace;
  /** Where others worked on the todo before, the latest first. */
  earlier: Workplace[];
  plan?: Plan;
}

export interface StoredWork extends WorkRecord {
  /** Whether a live session is working on this plan. */
  isInUse: boolean;
  modified: number;
}

const VERSION = 1;

const workFolder = (storeDir: string) => join(storeDir, "plans", "todos");
const folderOf = (storeDir: string, todoId: string) => join(workFolder(storeDir), shortHash(todoId));

/** The path, without its extension, of one session's files for a todo. */
export const workStem = (storeDir: string, todoId: string, actor: string): string =>
  join(folderOf(storeDir, todoId), shortHash(actor));

/** Files and their locks come and go only under this lock. */
export const withWorkLock = <Result>(storeDir: string, work: () => Result): Result =>
  withLock(join(workFolder(storeDir), "todos.lock"), work);

const isPlace = (value: unknown) =>
  isObject(value) &&
  typeof value.worktree === "string" &&
  [value.agent, value.branch].every((text) => text === undefined || typeof text === "string");

function isRecordOf(todoId: string, value: unknown): value is WorkRecord {
  if (!isObject(value) || value.version !== VERSION || value.todo !== todoId) return false;
  const { actor, place, earlier, plan } = value;
  const hasPlaces = isPlace(place) && Array.isArray(earlier) && earlier.every(isPlace);
  return typeof actor === "string" && hasPlaces && (plan === undefined || isPlan(plan));
}

/** Every session's work on a todo, newest first. It writes nothing, and passes over a damaged file. */
export function readWork(storeDir: string, todoId: string): StoredWork[] {
  const folder = folderOf(storeDir, todoId);
  const records = recordNames(folder).flatMap((name) => {
    const stem = join(folder, name);
    const file = readRecord(stem);
    if (!file || !isRecordOf(todoId, file.content)) return [];
    return [{ ...file.content, isInUse: isLocked(`${stem}.lock`), modified: file.modified.getTime() }];
  });
  return records.sort((a, b) => b.modified - a.modified);
}

export function writeWork(storeDir: string, todoId: string, { actor, place, earlier, plan }: WorkRecord): void {
  const text = JSON.stringify({ version: VERSION, todo: todoId, actor, place, earlier, plan });
  createFolder(folderOf(storeDir, todoId));
  writeDurably(`${workStem(storeDir, todoId, actor)}.json`, text);
}

const removeFolder = (path: string) => attempt("remove", path, () => rmSync(path, { recursive: true, force: true }));

export function removeWork(storeDir: string, todoIds: readonly string[]): void {
  for (const id of todoIds) removeFolder(folderOf(storeDir, id));
}

/** Removes the work on todos that have left the live box. */
export function sweepWork(storeDir: string, liveIds: () => string[]): void {
  // Listed first, so that a todo which is added and started meanwhile is not taken for one that has left.
  const names = listFolder(workFolder(storeDir)).filter((name) => /^\w+$/.test(name));
  if (names.length === 0) return;
  const live = new Set(liveIds().map(shortHash));
  for (const name of names) if (!live.has(name)) removeFolder(join(workFolder(storeDir), name));
}
