// Brings the files and the journal back into agreement, after a crash or after someone else has written.
import { TodoError } from "@pi-docket/domain";
import { advance, backUp, type Contents, finishDestroying, Written } from "../checkpoint";
import { type CollectionName, NAMES } from "../collections";
import { NeedsRecovery } from "../document";
import type { Folder } from "../folder";
import { type Change, type Entry, lineOf, publishOrder } from "../journal-lines";
import { writeDurably } from "../staged-file";
import { type Examination, examineAll } from "./examine";
import { isBeingWritten } from "./inspect";
import { adoptLegacyFile, legacyFile } from "./legacy";
import { keepLosses, mentionDeleted } from "./losses";
import { dismissOverwritten } from "./overwritten";

interface ReconcileOptions {
  /** Examines even the files that look untouched. */
  checkAll?: boolean;
  mergeConflicts?: boolean;
  /** Leaves alone a plain edit by hand, and a file that may still be being written. */
  isReader?: boolean;
}

export const isReconciled = (folder: Folder): boolean =>
  !folder.journal.hasWorkLeft && !legacyFile(folder) && !NAMES.some((name) => folder.documents[name].isForeign());

function concernsReader(folder: Folder, examined: readonly Examination[]): boolean {
  if (examined.some(({ found }) => isBeingWritten(found))) return false;
  return (
    folder.journal.hasWorkLeft ||
    examined.some((file) => file.merged.length + file.destroyedAgain.length + file.takenBack.length > 0)
  );
}

/** Journals what was merged, as a change of its own, so that it comes back too if the other program writes over it. */
function commitMerge(folder: Folder, examined: readonly Examination[], unfinished: readonly Entry[]): Entry[] {
  const { journal } = folder;
  const known = new Set(unfinished.flatMap(({ destroyed = [] }) => destroyed));
  const destroyed = examined.flatMap((file) => file.destroyedAgain.map(({ id }) => id)).filter((id) => !known.has(id));
  const changes = examined.flatMap(({ name, merged }) => merged.map((edit) => ({ in: name, ...edit }) as Change));
  if (changes.length + destroyed.length === 0) return [];
  const entry: Entry = {
    seq: (unfinished.at(-1)?.seq ?? journal.checkpoint.applied) + 1,
    at: new Date().toISOString(),
    actor: "docket",
    op: "merge",
    automatic: true,
    destroyed: destroyed.length ? destroyed : undefined,
    changes,
  };
  if (!examined.some(({ isConflict }) => isConflict))
    folder.notices.raise({
      text: `Another program wrote to ${folder.dir} at the same time as Docket. The changes of both were kept.`,
    });
  journal.commit(lineOf(entry));
  return [entry];
}

function writeFiles(folder: Folder, examined: readonly Examination[]): Written {
  const written = new Written();
  written.hasOverwritten = examined.some(({ overwritten }) =>
    overwritten.some(({ state }) => state === "being written"),
  );
  for (const { name, file, found, table, missing } of examined) {
    const { path, lastWrite } = folder.document(name);
    const isUnused = !file && table.all().length + missing.length === 0 && !lastWrite();
    if (isUnused) continue;
    const isRight = file && !found.damage && file.bytes.equals(table.bytes);
    const stamp = isRight ? file.stamp : writeDurably(path, table.bytes, written.expecting(path, file?.stamp ?? ""));
    written.files[name] = { stamp, updatedAt: table.header.updatedAt };
  }
  return written;
}

function writeCheckpoint(
  folder: Folder,
  examined: readonly Examination[],
  entries: readonly Entry[],
  written: Written,
): void {
  const { journal, notices } = folder;
  const contents: Contents = Object.fromEntries(examined.map(({ name, table }) => [name, table.bytes]));
  const names = examined.map(({ name }) => name);
  const checkpoint = advance(journal.checkpoint, entries, written);
  const ids = new Set(entries.flatMap(({ destroyed = [] }) => destroyed));
  if (ids.size === 0) return journal.appendCheckpoint(backUp(folder, checkpoint, names, contents));

  const todos = examined.flatMap(({ past, destroyedAgain }) => [...past.destroyed, ...destroyedAgain]);
  const withProjects = backUp(
    folder,
    checkpoint,
    names.filter((name) => name === "projects"),
    contents,
  );
  finishDestroying(folder, withProjects, contents, { ids, todos }, (paths) => {
    if (paths.length) notices.raise({ text: `A hard prune could not clean ${paths.join(", ")}.` });
  });
}

/**
 * Afterwards every file is whole, valid, in Docket's layout and known to the journal. Needs the lock.
 * Every file is examined before any is written, so an error in one changes nothing. Safe to interrupt and repeat.
 */
export function reconcile(folder: Folder, { checkAll, mergeConflicts, isReader }: ReconcileOptions = {}): void {
  const { journal, documents, notices } = folder;
  journal.refresh();
  if (!checkAll && isReconciled(folder)) return;
  adoptLegacyFile(folder);
  const unfinished = journal.unfinishedEntries();
  const order = publishOrder(unfinished.flatMap(({ changes }) => changes));
  const suspects = order.filter((name) => checkAll || journal.hasWorkLeft || documents[name].isForeign());
  const examined = examineAll(folder, suspects, { unfinished, mergeConflicts });
  if (isReader && !concernsReader(folder, examined)) return mentionDeleted(folder, examined);

  keepLosses(folder, examined);
  journal.dropTornLine();
  const entries = [...unfinished, ...commitMerge(folder, examined, unfinished)];
  for (const { name, overwritten } of examined)
    for (const version of overwritten) dismissOverwritten(notices, documents[name].path, version);
  const written = writeFiles(folder, examined);
  writeCheckpoint(folder, examined, entries, written);
  for (const { name, table } of examined) folder.document(name).serve(table, written.files[name]?.stamp);
}

/** Leaves a refusal to whoever comes next, who will then meet the same error. */
export function tryToReconcile(folder: Folder, options?: ReconcileOptions): void {
  try {
    reconcile(folder, options);
  } catch (error) {
    if (!(error instanceof TodoError || error instanceof NeedsRecovery)) throw error;
  }
}

/** Serves readers what `reconcile` would write, and tells what was wrong with each file. */
export function reconcileInMemory(
  folder: Folder,
  names: readonly CollectionName[],
): { name: CollectionName; damage?: string }[] {
  const examined = examineAll(folder, names, { unfinished: folder.journal.unfinishedEntries() });
  for (const { name, file, table } of examined) {
    const stamp = name === "live" && legacyFile(folder) ? "" : file?.stamp;
    folder.document(name).serve(table, stamp, { isStandIn: true });
  }
  return examined.map(({ name, found }) => ({ name, damage: found.damage }));
}
