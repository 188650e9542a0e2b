import type { Backlog } from "@pi-docket/backlog";
import { TodoError } from "@pi-docket/domain";
import type { Report } from "./shell";

interface Listener {
  done(report: Report): void;
  failed(error: unknown): void;
  warn(text: string): void;
  /** The change is over, however it ended. */
  ended(): void;
}

/** Runs the person's changes. One that has to wait leaves pi's event loop free, and can be given up. */
export class Changes {
  /** Set while a change waits. */
  waiting?: AbortController;

  constructor(
    private readonly backlog: Backlog,
    private readonly listener: Listener,
  ) {}

  /** Done before it returns, unless the store's lock is taken. */
  run(work: () => Report): void {
    let report: Report | undefined;
    let isOver = false;
    const attempt = () => {
      try {
        // Showing the change may have to wait too, and must not make it again.
        report ??= work();
        this.listener.done(report);
      } catch (error) {
        if (!(error instanceof TodoError)) throw error;
        this.listener.failed(error);
      }
      isOver = true;
    };
    const waiting = this.begin((signal) => this.backlog.whenFree(attempt, signal));
    if (!isOver) this.showWait(waiting, "Waiting for another process to finish its change.");
  }

  runSlowly(text: string, work: (signal: AbortSignal) => Promise<Report>): void {
    const waiting = this.begin(async (signal) => this.listener.done(await work(signal)));
    this.showWait(waiting, text);
  }

  private begin(work: (signal: AbortSignal) => Promise<void>): AbortController {
    const waiting = new AbortController();
    void work(waiting.signal)
      .catch((error: unknown) => {
        if (waiting.signal.aborted) this.listener.warn("Stopped waiting. Nothing was changed.");
        else this.listener.failed(error);
      })
      .finally(() => {
        if (this.waiting === waiting) this.waiting = undefined;
        this.listener.ended();
      });
    return waiting;
  }

  private showWait(waiting: AbortController, text: string): void {
    this.waiting = waiting;
    this.listener.warn(text);
  }
}
