// The kernel does not serve those who wait for a lock in order, so they queue: each keeps an empty file in a folder,
// named by when it came. The queue only decides who tries next. Whatever happens to it, the lock still excludes.
import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { attempt, createFolder, ifPossible, listFolder, removeFile, withFile } from "./files";

/** A file's time says when its waiter will look again. One that is this late is dead, stopped or busy, and is passed over. */
const GRACE_MS = 300;
/** The time is renewed only when it is this far off. */
const SLACK_MS = 50;
/** A time further ahead than any pause was set by another clock. */
const MAX_LEAD_MS = 1000;

/** One waiter's place in the queue. */
export class Ticket {
  private readonly name = `${process.hrtime.bigint().toString().padStart(20, "0")}-${process.pid}`;
  private dueAt?: number;

  constructor(private readonly dir: string) {}

  /** How many wait ahead. A queue that cannot be used counts as empty. */
  countAhead(): number {
    let ahead: string[] = [];
    ifPossible(() => {
      const names = listFolder(this.dir);
      if (!names.includes(this.name)) this.dueAt = undefined;
      const earlier = names.filter((name) => name < this.name);
      while (earlier[0] !== undefined && this.isLate(earlier[0])) removeFile(join(this.dir, earlier.shift() ?? ""));
      ahead = earlier;
    });
    return ahead.length;
  }

  /** Joins the queue, or stays in it, for a pause. A waiter that was passed over gets its place back. */
  keepPlace(pauseMs: number): void {
    const due = new Date(Date.now() + pauseMs);
    if (this.dueAt !== undefined && Math.abs(due.getTime() - this.dueAt) < SLACK_MS) return;
    const path = join(this.dir, this.name);
    ifPossible(() =>
      attempt("write", path, () => {
        if (this.dueAt === undefined) {
          createFolder(this.dir);
          withFile(path, "w", () => undefined);
        }
        this.dueAt = due.getTime();
        utimesSync(path, due, due);
      }),
    );
  }

  leave(): void {
    if (this.dueAt !== undefined) ifPossible(() => removeFile(join(this.dir, this.name)));
  }

  private isLate(name: string): boolean {
    const path = join(this.dir, name);
    const stat = attempt("read", path, () => statSync(path, { throwIfNoEntry: false }));
    return !stat || Date.now() - stat.mtimeMs > GRACE_MS || stat.mtimeMs - Date.now() > MAX_LEAD_MS;
  }
}
