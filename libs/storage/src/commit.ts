import { explain, type Todo, TodoError } from "@pi-docket/domain";
import { advance, type Contents, finish, finishDestroying, Written } from "./checkpoint";
import { type CollectionName, NAMES, type Records } from "./collections";
import { checkedBytes, checkedLine } from "./commit-checks";
import { NeedsRecovery } from "./document";
import { ifPossible } from "./files";
import type { Folder } from "./folder";
import { type Change, type Entry, type Intent, publishOrder } from "./journal-lines";
import { keepRemoved } from "./repair/side-files";
import { StagedFile } from "./staged-file";
import type { Table } from "./table";
import type { Transaction } from "./transaction";
import type { Snapshot } from "./view";

/**
 * A file's `updatedAt` is this much later than its change. A program that rewrites the file in the same millisecond
 * then gives it another time, and is not taken for an edit by hand, which leaves the time as it is.
 */
const VERSION_LEAD_MS = 10;

interface NextFile {
  name: CollectionName;
  table: Table<Records[CollectionName]>;
  staged: StagedFile;
}

/** The todos that the transaction leaves in neither file. */
const removedBy = (tx: Transaction): Todo[] =>
  [...tx.live.edits(), ...tx.archive.edits()].flatMap(({ key, before }) =>
    before && !tx.live.get(key) && !tx.archive.get(key) ? [before] : [],
  );

function entryFor(tx: Transaction, intent: Intent, changes: Change[]): Entry {
  const isDestroyed = (change: Change) => change.in !== "projects" && tx.destroyed.has(change.key);
  if (changes.some((change) => change.after && isDestroyed(change)))
    throw new TodoError("INVALID", "A transaction cannot both store and destroy a todo.");
  return {
    seq: tx.seq + 1,
    at: tx.now.toISOString(),
    ...intent,
    ...tx.entry,
    destroyed: tx.destroyed.size ? [...tx.destroyed] : undefined,
    changes: changes.filter((change) => !isDestroyed(change)),
  };
}

function publish({ journal, documents }: Folder, { op }: Entry, line: Buffer, files: readonly NextFile[]): Written {
  const written = new Written();
  try {
    journal.commit(line);
    for (const { name, table, staged } of files) {
      const { path, ownStamp } = documents[name];
      const stamp = staged.publish(written.expecting(path, ownStamp));
      written.files[name] = { stamp, updatedAt: table.header.updatedAt };
    }
    return written;
  } catch (error) {
    const isBegun = files.some(({ staged }) => staged.isPublished);
    if (!isBegun && ifPossible(() => journal.revoke())) throw error;
    throw new TodoError(
      "IO",
      `${explain(error)} The ${op} ${isBegun ? "is" : "may be"} saved in the journal, to be completed once the folder can be written.`,
    );
  }
}

function writeCheckpoint(
  folder: Folder,
  tx: Transaction,
  entry: Entry,
  written: Written,
  contents: Contents,
  removed: Todo[],
): void {
  const { journal, documents } = folder;
  written.hasOverwritten ||= Boolean(journal.checkpoint.hasOverwritten);
  const checkpoint = advance(journal.checkpoint, [entry], written);
  if (!entry.destroyed) return finish(folder, checkpoint, contents);
  const destroyed = { ids: tx.destroyed, todos: removed.filter(({ id }) => tx.destroyed.has(id)) };
  const report = (paths: string[]) => {
    tx.unclean = paths;
  };
  const isDone = ifPossible(() => finishDestroying(folder, checkpoint, contents, destroyed, report));
  if (!isDone) tx.unclean.push(journal.path, documents.live.backupPath, documents.archive.backupPath);
}

export interface CommitOptions {
  intent: Intent;
  /** Whether to throw `NeedsRecovery` if another program has written meanwhile. If not, its write is merged afterwards. */
  mayStartOver: boolean;
}

/** Files are staged before the journal commits, so a full disk fails the transaction while nothing has changed. */
export function commit(
  folder: Folder,
  snapshot: Snapshot,
  tx: Transaction,
  { intent, mayStartOver }: CommitOptions,
): void {
  const { journal, documents } = folder;
  const changes = NAMES.flatMap((name) => tx[name].edits().map((edit) => ({ in: name, ...edit }) as Change));
  if (changes.length === 0 && tx.destroyed.size === 0) return;
  const entry = entryFor(tx, intent, changes);
  const line = checkedLine(entry);
  const removed = removedBy(tx);
  const names = publishOrder(changes).filter((name) => changes.some((change) => change.in === name));
  const index = names.includes("archive") && snapshot.archiveSummary().with(tx.archive.edits());

  const files: NextFile[] = [];
  const contents: Contents = {};
  let written: Written;
  try {
    for (const name of names) {
      const { path } = documents[name];
      const table = tx.table(name).next(tx[name].edits(), new Date(tx.now.getTime() + VERSION_LEAD_MS));
      contents[name] = checkedBytes(path, table, tx.table(name));
      files.push({ name, table, staged: new StagedFile(path, contents[name]) });
    }
    if (journal.hasChanged() || (mayStartOver && names.some((name) => documents[name].isForeign())))
      throw new NeedsRecovery();
    keepRemoved(
      folder,
      removed.filter(({ id }) => !tx.destroyed.has(id)),
      tx.removal,
    );
    written = publish(folder, entry, line, files);
  } finally {
    for (const { staged } of files) staged.close();
  }

  if (index && written.files.archive) folder.saveArchiveIndex(index, written.files.archive.stamp);
  writeCheckpoint(folder, tx, entry, written, contents, removed);
  for (const { name, table } of files) folder.document(name).serve(table, written.files[name]?.stamp);
}
