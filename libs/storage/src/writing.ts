// What happens under the store's lock.
import { TodoError } from "@pi-docket/domain";
import { commit } from "./commit";
import { NeedsRecovery } from "./document";
import type { Folder } from "./folder";
import type { Intent } from "./journal-lines";
import { reconcile, tryToReconcile } from "./repair/reconcile";
import { begin, type Transaction } from "./transaction";
import { ArchiveMoved, ownSnapshotOf } from "./view";

/** After this many interrupted tries, a writer gives up. */
const MAX_TRIES = 20;
/** How often a transaction starts over because another program wrote meanwhile. After that, the two are merged. */
const MAX_FRESH_STARTS = 3;

/** Does the work under the lock, on files that agree with the journal. It is told which try this is, from 1. */
export function exclusively<Result>(folder: Folder, work: (tries: number) => Result): Result {
  return folder.lock.hold(() => {
    for (let tries = 1; tries <= MAX_TRIES; tries++) {
      try {
        reconcile(folder);
        return work(tries);
      } catch (error) {
        // Editors and armory-todo take no lock, so a file can change even now.
        if (!(error instanceof NeedsRecovery || error instanceof ArchiveMoved)) throw error;
      }
    }
    throw new TodoError("LOCKED", `Another program keeps rewriting the files in ${folder.dir}. Nothing was changed.`);
  });
}

/** See `Store.transact`. */
export function transact<Result>(
  folder: Folder,
  intent: Intent,
  clock: () => Date,
  decide: (tx: Transaction) => Result,
): { result: Result; hasChanged: boolean } {
  const { journal } = folder;
  return exclusively(folder, (tries) => {
    const snapshot = ownSnapshotOf(folder);
    const tx = begin(snapshot, clock());
    const result = decide(tx);
    commit(folder, snapshot, tx, { intent, mayStartOver: tries <= MAX_FRESH_STARTS });
    const hasChanged = journal.checkpoint.applied > tx.seq;
    if (journal.checkpoint.hasOverwritten) tryToReconcile(folder);
    return { result, hasChanged };
  });
}
