import { setTimeout as pause } from "node:timers/promises";
import type { Context } from "@pi-docket/backlog";
import { type Store, takeLock } from "@pi-docket/storage";
import { BranchReader } from "./branch";
import { type Progress, progressFile, type Remote, syncPath } from "./files";
import type { GitOptions } from "./git";
import { machineName } from "./machine";
import { Mirror, MirrorError } from "./mirror";

export interface SyncOptions extends GitOptions {
  /** Told of each stage of a first or large sync. */
  onProgress?(text: string): void;
}

/** One remote, for the length of one round. Whoever makes it must hold the sync lock. */
export class Connection {
  readonly context: Context;
  readonly machine: string;
  readonly mirror: Mirror;
  readonly reader: BranchReader;
  readonly progress: Progress;
  /** The todos that the round has changed here. */
  readonly received = new Set<string>();
  sent = 0;

  constructor(
    context: Context,
    readonly remote: Remote,
    readonly options: SyncOptions,
  ) {
    const { store, clock, presence } = context;
    this.context = { store, clock, presence, actor: "sync" };
    this.machine = machineName(store);
    this.mirror = new Mirror(syncPath(store, remote.key, "git"), remote, options);
    this.reader = new BranchReader(this.mirror, remote.holds);
    this.progress = progressFile(store, remote).read();
  }

  save(patch: Partial<Progress> = {}): void {
    Object.assign(this.progress, patch);
    progressFile(this.context.store, this.remote).update((saved) => Object.assign(saved, this.progress));
  }

  /** Removes the mirror. The next round then merges with no base, which loses nothing. */
  forgetBranch(): void {
    const gone = { base: undefined, cursor: undefined, sending: undefined, receiving: undefined };
    this.save({ ...gone, commits: 0, mirrorHasDestroyed: false });
    this.mirror.remove();
  }

  /** Runs `work` on the open mirror, and once more on a new one if that cannot be used. */
  async withMirror<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      await this.mirror.open();
      return await work();
    } catch (error) {
      if (!(error instanceof MirrorError)) throw error;
      this.forgetBranch();
      await this.mirror.open();
      return work();
    }
  }
}

/** How often a waiter tries the sync lock. */
export const POLL_MS = 20;

export const trySyncLock = (store: Store): (() => void) | undefined => takeLock(syncPath(store, "lock"));

/** One process at a time syncs a store. The store's own lock is never held while git runs. */
export async function withSyncLock<Result>(
  store: Store,
  { signal, onProgress }: SyncOptions,
  work: () => Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    signal?.throwIfAborted();
    const release = trySyncLock(store);
    if (release) return work().finally(release);
    if (tries === 50) onProgress?.("Waiting for another sync to end…");
    await pause(POLL_MS);
  }
}
