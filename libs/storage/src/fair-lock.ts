import { TodoError } from "@pi-docket/domain";
import { sleep } from "./files";
import { type Release, takeLocks } from "./lock";
import { Ticket } from "./lock-queue";

const PATIENCE_MS = 10_000;
/** How long a turn stays good for the next change. A handover costs more than a change, so this speeds up a burst. */
const SLICE_MS = 10;
/** About the least that one turn takes. */
const SHORTEST_TURN_MS = 1.5;
const MIN_PAUSE_MS = 0.15;
const MAX_PAUSE_MS = 150;

const uptimeMs = () => process.uptime() * 1000;

/** A look at the queue costs time that the holder needs, so a waiter sleeps through half of the wait that it expects. */
function pauseFor(ahead: number, served: number, waitedMs: number): number {
  const turnMs = Math.max(waitedMs / (served + 1), SHORTEST_TURN_MS);
  const pause = ahead === 0 ? turnMs / 10 : (ahead * turnMs) / 2;
  return Math.min(Math.max(pause, MIN_PAUSE_MS), MAX_PAUSE_MS);
}

/** Ends a run of `whenFree`'s work that would have to wait. */
class MustWait extends Error {}

/** A run of `whenFree`'s work. */
interface Run {
  mustWait: boolean;
  /** Earlier calls are still waiting, so it may not take the lock. */
  isOvertaking: boolean;
}

/** A lock between processes that serves them in the order in which they came. Within a process it is re-entrant. */
export class FairLock {
  private release?: Release;
  private run?: Run;
  private turnEndsAt = 0;
  /** The `whenFree` calls that have not ended, oldest first. */
  private readonly calls = new Set<object>();
  private readonly paths: readonly string[];

  /** Whoever holds the lock holds `path` and each spare, so that it still excludes when one of them is deleted. */
  constructor(
    private readonly path: string,
    ...spares: string[]
  ) {
    this.paths = [path, ...spares];
  }

  /** Waits for the lock, blocking the thread, and does the work under it. */
  hold<Result>(work: () => Result): Result {
    if (this.release) return work();
    if (this.run) {
      this.takeForRun(this.run);
      return work();
    }
    for (const pause of this.turn(uptimeMs())) sleep(pause);
    return this.thenRelease(work);
  }

  /** Does the work only if that takes no waiting. */
  ifFree(work: () => void): void {
    if (this.release) return work();
    this.release = takeLocks(this.paths);
    if (this.release) this.thenRelease(work);
  }

  /**
   * Runs `work` without ever blocking the thread on the lock. If it asks for the lock and would have to wait, that run
   * is abandoned, and `work` runs again under the lock. Calls end in the order in which they were made, except
   * that with `overtakes`, work that needs no lock goes ahead of those that wait.
   */
  async whenFree<Result>(work: () => Result, signal?: AbortSignal, { overtakes = false } = {}): Promise<Result> {
    const since = uptimeMs();
    const call = {};
    this.calls.add(call);
    try {
      this.assertNotAborted(signal);
      const early = overtakes && !this.run && this.calls.size > 1 && this.runWithoutWaiting(work, true);
      if (early) return early.result;
      while (this.run || this.calls.values().next().value !== call) await this.pause(1, signal);
      const done = this.runWithoutWaiting(work);
      if (done) return done.result;
      for (const pause of this.turn(since)) await this.pause(pause, signal);
      return this.thenRelease(work);
    } finally {
      this.calls.delete(call);
    }
  }

  /** Gives nothing if the work had to wait, even if it caught the error that said so. */
  private runWithoutWaiting<Result>(work: () => Result, isOvertaking = false): { result: Result } | undefined {
    const run = { mustWait: false, isOvertaking };
    const wasHeld = this.release !== undefined;
    this.run = run;
    try {
      const result = wasHeld ? work() : this.thenRelease(work);
      return run.mustWait ? undefined : { result };
    } catch (error) {
      if (run.mustWait) return undefined;
      throw error;
    } finally {
      this.run = undefined;
    }
  }

  /** The run keeps the lock to its end, so that one that has changed something is never repeated. */
  private takeForRun(run: Run): void {
    if (!run.mustWait && !run.isOvertaking && this.newTicket().countAhead() === 0) this.release = takeLocks(this.paths);
    if (this.release) return;
    run.mustWait = true;
    throw new MustWait(`${this.path} is taken.`);
  }

  /** Yields the pauses to make, in milliseconds, and ends when the lock is held. */
  private *turn(since: number): Generator<number> {
    if (uptimeMs() < this.turnEndsAt) this.release = takeLocks(this.paths);
    if (this.release) return;
    yield* this.queue(since);
    this.turnEndsAt = uptimeMs() + SLICE_MS;
  }

  private *queue(since: number): Generator<number> {
    const ticket = this.newTicket();
    let mostAhead = 0;
    try {
      for (;;) {
        const ahead = ticket.countAhead();
        if (ahead === 0) this.release = takeLocks(this.paths);
        if (this.release) return;
        const waitedMs = uptimeMs() - since;
        if (waitedMs > PATIENCE_MS) throw this.timedOut();
        mostAhead = Math.max(mostAhead, ahead);
        const pause = pauseFor(ahead, mostAhead - ahead, waitedMs);
        ticket.keepPlace(pause);
        yield pause;
      }
    } finally {
      ticket.leave();
    }
  }

  private newTicket(): Ticket {
    return new Ticket(`${this.path}.queue`);
  }

  private thenRelease<Result>(work: () => Result): Result {
    try {
      return work();
    } finally {
      this.release?.();
      this.release = undefined;
    }
  }

  private async pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
    await new Promise((resume) => setTimeout(resume, milliseconds));
    this.assertNotAborted(signal);
  }

  private assertNotAborted(signal?: AbortSignal): void {
    if (signal?.aborted) throw new TodoError("LOCKED", `Stopped waiting for ${this.path}. Nothing was changed.`);
  }

  private timedOut(): TodoError {
    return new TodoError(
      "LOCKED",
      `Another process has held ${this.path} for ${PATIENCE_MS / 1000} s. Nothing was changed: try again when it has resumed or ended.`,
    );
  }
}

/** Waits its turn for the lock on a file, and does the work under it. It is not re-entrant. */
export const withLock = <Result>(path: string, work: () => Result): Result => new FairLock(path).hold(work);
