// What the store, the branch and the base each have of a todo.
import { findTodo } from "@pi-docket/backlog";
import type { Config, Todo } from "@pi-docket/domain";
import type { Transaction } from "@pi-docket/storage";
import type { Snapshot } from "./branch";
import { isRestoredSince } from "./changes";
import type { Circumstances, Versions } from "./decide";
import type { Progress } from "./files";
import { standingOf } from "./format";
import { withSyncedClaim } from "./remote-claims";
import { fromBranch } from "./route";

export interface Comparison extends Circumstances {
  previous: Snapshot;
  remote: Snapshot;
  /** The todos that may have changed here. Without it, all may have. */
  changed?: ReadonlySet<string>;
  /** What an older copy of a file has put back. That is no edit, so the merge starts from there. */
  takenBack: ReadonlyMap<string, Todo>;
  /** The ids that hard prunes here have destroyed, for this remote. */
  destroyed: ReadonlySet<string>;
  progress: Progress;
  machine: string;
  /** Missing while the settings cannot be read. */
  config?: Config;
}

function linesOf({ todoFiles }: Snapshot) {
  return new Map([...todoFiles.values()].flatMap(({ lines }) => [...lines]));
}

/** The versions of each todo that may differ between the store and the branch. */
export function versionsOf(tx: Transaction, comparison: Comparison) {
  const { changed, destroyed, progress, route, machine } = comparison;
  const before = linesOf(comparison.previous);
  const now = linesOf(comparison.remote);
  const unsentTombstones = new Map(progress.tombstones.map((tombstone) => [tombstone.id, tombstone]));
  const passedOver = new Set(progress.passedOver);
  const standing = standingOf(comparison.remote.manifest, comparison.previous.manifest);
  // An old copy of the store does not descend from the base.
  const isRestored = !changed && isRestoredSince(tx, progress.cursor);

  const hasMoved = (id: string) => before.get(id)?.text !== now.get(id)?.text;
  const onBranch = [...before.keys(), ...now.keys()].filter((id) => !changed || hasMoved(id));
  const here = changed ?? [...tx.live.all(), ...tx.archive.all()].map(({ id }) => id);

  function get(id: string): Versions {
    const remote = fromBranch(now.get(id)?.item, route, machine);
    const previous = unsentTombstones.get(id) ?? fromBranch(before.get(id)?.item, route, machine);
    const ancestor = hasMoved(id) ? { ahead: previous, behind: remote, apart: undefined }[standing] : previous;
    const wasPassedOver = passedOver.has(id);
    const base = wasPassedOver || isRestored ? undefined : (comparison.takenBack.get(id) ?? ancestor);
    const local = withSyncedClaim(findTodo(tx, id), base ?? remote);
    const isDestroyed = !local && destroyed.has(id);
    return { local, remote, previous, base, firstHash: now.get(id)?.firstHash, wasPassedOver, isDestroyed };
  }
  return { ids: new Set([...here, ...onBranch, ...progress.unsent, ...unsentTombstones.keys()]), get, hasMoved };
}
