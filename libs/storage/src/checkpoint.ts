import { type CollectionName, NAMES } from "./collections";
import { ifPossible, readFile, writeDurably } from "./files";
import type { Folder } from "./folder";
import type { Checkpoint, Entry } from "./journal-lines";
import { type Destroyed, scrubSideFiles } from "./scrub";

export type Stamps = Partial<Record<CollectionName, string>>;

/** The checkpoint after `entries`, when the files have these new stamps. */
export function advance(checkpoint: Checkpoint, entries: readonly Entry[], stamps: Stamps): Checkpoint {
  const applied = entries.at(-1)?.seq ?? checkpoint.applied;
  const files = { ...checkpoint.files };
  for (const name of NAMES) {
    const stamp = stamps[name];
    if (stamp !== undefined) files[name] = { stamp, seq: applied, backup: files[name]?.backup ?? 0 };
  }
  return { applied, reaped: entries.reduce((sum, { reaped = 0 }) => sum + reaped, checkpoint.reaped), files };
}

/** Copies files to their backups, after which the journal's earlier entries are not needed to rebuild them. */
export function backUp({ documents }: Folder, checkpoint: Checkpoint, names: readonly CollectionName[]): Checkpoint {
  const files = { ...checkpoint.files };
  for (const name of names) {
    const [mark, file] = [files[name], readFile(documents[name].path)];
    if (!mark || file?.stamp !== mark.stamp) continue;
    writeDurably(documents[name].backupPath, file.bytes);
    files[name] = { ...mark, backup: checkpoint.applied };
  }
  return { ...checkpoint, files };
}

const changedSinceBackup = ({ files }: Checkpoint) =>
  NAMES.filter((name) => files[name] && files[name].seq > files[name].backup);

/** Ends an ordinary transaction. It is already durable, so nothing here may fail it. */
export function finish(folder: Folder, checkpoint: Checkpoint): void {
  const { journal } = folder;
  if (journal.isFull) ifPossible(() => (checkpoint = backUp(folder, checkpoint, changedSinceBackup(checkpoint))));
  const mayTrim = journal.isFull && changedSinceBackup(checkpoint).length === 0;
  if (!(mayTrim && ifPossible(() => journal.trim(checkpoint)))) ifPossible(() => journal.markApplied(checkpoint));
}

/**
 * Ends a hard prune, and reports the side files that could not be cleaned. The journal is rewritten last: until then
 * the transaction is unfinished, and whoever comes next does the cleaning again.
 */
export function finishDestroying(
  folder: Folder,
  checkpoint: Checkpoint,
  destroyed: Destroyed,
  report: (unclean: string[]) => void,
): void {
  scrubSideFiles(folder, destroyed, report);
  folder.journal.forget(destroyed.ids, backUp(folder, checkpoint, ["live", "archive"]));
}
