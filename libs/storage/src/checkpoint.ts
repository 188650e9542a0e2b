// What follows a commit: the checkpoint, the backups, and the end of a hard prune.
import { hashText } from "@pi-docket/domain";
import { type CollectionName, NAMES } from "./collections";
import { ifPossible, readFile, stampOf } from "./files";
import type { Folder } from "./folder";
import type { Checkpoint, Entry, LastWrite } from "./journal-lines";
import { type Destroyed, scrubSideFiles } from "./repair/scrub";
import { keepFile } from "./repair/side-files";
import { type Expectation, writeDurably } from "./staged-file";

/** The files that were just written. */
export class Written {
  readonly files: Partial<Record<CollectionName, Pick<LastWrite, "stamp" | "updatedAt">>> = {};
  /** Whether one of them replaced what another program had just written, which is now in a side file. */
  hasOverwritten = false;

  /** For replacing the file at `path`, which was read with `stamp`. */
  expecting(path: string, stamp: string): Expectation {
    return {
      stamp,
      keep: (unexpected) => {
        keepFile(path, "overwritten", unexpected);
        this.hasOverwritten = true;
      },
    };
  }
}

/** The checkpoint after `entries`. */
export function advance(checkpoint: Checkpoint, entries: readonly Entry[], written: Written): Checkpoint {
  const applied = entries.at(-1)?.seq ?? checkpoint.applied;
  const files = { ...checkpoint.files };
  for (const name of NAMES) {
    const file = written.files[name];
    if (file) files[name] = { ...file, seq: applied, backup: files[name]?.backup ?? 0 };
  }
  return {
    applied,
    reaped: entries.reduce((sum, { reaped = 0 }) => sum + reaped, checkpoint.reaped),
    files,
    kept: checkpoint.kept,
    epoch: checkpoint.epoch,
    hasOverwritten: written.hasOverwritten || undefined,
  };
}

/** The bytes that Docket left in some files, where they are at hand. */
export type Contents = Partial<Record<CollectionName, Buffer>>;

/** Copies files to their backups, after which the journal's earlier entries are not needed to rebuild them. */
export function backUp(
  { documents }: Folder,
  checkpoint: Checkpoint,
  names: readonly CollectionName[],
  contents: Contents,
): Checkpoint {
  const files = { ...checkpoint.files };
  for (const name of names) {
    const lastWrite = files[name];
    if (!lastWrite) continue;
    const bytes = contents[name] ?? bytesIfUnchanged(documents[name].path, lastWrite);
    if (!bytes) continue;
    writeDurably(documents[name].backupPath, bytes);
    files[name] = { ...lastWrite, backup: checkpoint.applied };
  }
  return { ...checkpoint, files };
}

function bytesIfUnchanged(path: string, { stamp }: LastWrite): Buffer | undefined {
  const file = readFile(path);
  return file?.stamp === stamp ? file.bytes : undefined;
}

const backupsHash = ({ documents }: Folder) =>
  hashText([documents.live, documents.archive].map(({ backupPath }) => stampOf(backupPath)).join());

/** See `Store.epoch`. */
export function epochAt(folder: Folder, { epoch }: Checkpoint): number {
  const backups = backupsHash(folder);
  return epoch?.backups === backups ? epoch.value : backups;
}

const changedSinceBackup = ({ files }: Checkpoint) =>
  NAMES.filter((name) => files[name] && files[name].seq > files[name].backup);

function trimJournal(folder: Folder, checkpoint: Checkpoint, contents: Contents): void {
  const value = epochAt(folder, checkpoint);
  const renewed = backUp(folder, checkpoint, changedSinceBackup(checkpoint), contents);
  const backedUp = { ...renewed, epoch: { backups: backupsHash(folder), value } };
  folder.saveDestroyedIds();
  if (changedSinceBackup(backedUp).length === 0) folder.journal.trim(backedUp);
  else folder.journal.appendCheckpoint(backedUp);
}

/** Ends an ordinary transaction. It is already durable, so nothing here may fail it. */
export function finish(folder: Folder, checkpoint: Checkpoint, contents: Contents): void {
  if (folder.journal.isFull && ifPossible(() => trimJournal(folder, checkpoint, contents))) return;
  ifPossible(() => folder.journal.appendCheckpoint(checkpoint));
}

/**
 * Ends a hard prune, and reports the side files that could not be cleaned. The journal is rewritten last: until then
 * the transaction is unfinished, and whoever comes next does the cleaning again.
 */
export function finishDestroying(
  folder: Folder,
  checkpoint: Checkpoint,
  contents: Contents,
  destroyed: Destroyed,
  report: (unclean: string[]) => void,
): void {
  scrubSideFiles(folder, destroyed, report);
  folder.saveDestroyedIds();
  folder.journal.forget(destroyed.ids, backUp(folder, checkpoint, ["live", "archive"], contents));
}
