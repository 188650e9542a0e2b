// The kernel does not serve those who wait for a lock in order, so they queue: each keeps an empty file in a folder,
// named by when it came. The queue only decides who tries next. Whatever happens to it, the lock still excludes.
import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { attempt, createFolder, ifPossible, listFolder, removeFile, withFile } from "./files";

/** A waiter that has shown no sign of life for this long is dead, stopped or busy, and is passed over. */
const SILENCE_MS = 300;
const HEARTBEAT_MS = 50;

/** One waiter's place in the queue. */
export class Ticket {
  private readonly name = `${process.hrtime.bigint().toString().padStart(20, "0")}-${process.pid}`;
  private shownAt?: number;

  constructor(private readonly dir: string) {}

  /** How many wait ahead. A queue that cannot be used counts as empty. */
  countAhead(): number {
    let ahead: string[] = [];
    ifPossible(() => {
      const names = listFolder(this.dir);
      if (!names.includes(this.name)) this.shownAt = undefined;
      const earlier = names.filter((name) => name < this.name);
      while (earlier[0] !== undefined && this.isSilent(earlier[0])) removeFile(join(this.dir, earlier.shift() ?? ""));
      ahead = earlier;
    });
    return ahead.length;
  }

  /** Joins the queue, or shows that this waiter is still alive. One that was passed over gets its place back. */
  keepPlace(): void {
    const now = new Date();
    if (this.shownAt !== undefined && Math.abs(now.getTime() - this.shownAt) < HEARTBEAT_MS) return;
    const path = join(this.dir, this.name);
    ifPossible(() =>
      attempt("write", path, () => {
        if (this.shownAt === undefined) {
          createFolder(this.dir);
          withFile(path, "w", () => undefined);
        } else utimesSync(path, now, now);
        this.shownAt = now.getTime();
      }),
    );
  }

  leave(): void {
    if (this.shownAt !== undefined) ifPossible(() => removeFile(join(this.dir, this.name)));
  }

  private isSilent(name: string): boolean {
    const path = join(this.dir, name);
    const stat = attempt("read", path, () => statSync(path, { throwIfNoEntry: false }));
    return !stat || Math.abs(Date.now() - stat.mtimeMs) > SILENCE_MS;
  }
}
