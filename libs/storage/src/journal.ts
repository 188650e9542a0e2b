import { fdatasyncSync, fstatSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { tryParse } from "./decode";
import { attempt, readFile, stampOf, stampOfOpen, syncFolder, withFile, writeDurably } from "./files";
import { type Checkpoint, type Entry, isCheckpoint, isEntry, START } from "./journal-lines";

const MAX_BYTES = 4 << 20;
const KEPT_BYTES = 2 << 20;
const NEWLINE = 0x0a;

const lineOf = (value: Entry | Checkpoint) => `${JSON.stringify(value)}\n`;

/** The complete lines, last first. */
function* linesBackwards(bytes: Buffer = Buffer.alloc(0)): Generator<Buffer> {
  for (let end = bytes.lastIndexOf(NEWLINE); end > 0;) {
    const start = bytes.lastIndexOf(NEWLINE, end - 1);
    yield bytes.subarray(start + 1, end + 1);
    end = start;
  }
}

/** Reads the start of the line only, since an entry can be huge. */
const leadingNumber = (line: Buffer, pattern: RegExp) => Number(pattern.exec(line.toString("latin1", 0, 32))?.[1]);

function lastCheckpoint(bytes?: Buffer): { checkpoint: Checkpoint; isAtEnd: boolean } | undefined {
  let isAtEnd = bytes?.at(-1) === NEWLINE;
  for (const line of linesBackwards(bytes)) {
    const checkpoint = leadingNumber(line, /^\{"applied":(\d+)/) >= 0 && tryParse(line.toString());
    if (isCheckpoint(checkpoint)) return { checkpoint, isAtEnd };
    isAtEnd = false;
  }
  return undefined;
}

/** Append-only JSON Lines. Anyone may read it; only the holder of the store's lock writes. */
export class Journal {
  /** The last one, as of the last `refresh`. */
  checkpoint = START;
  /** Whether the journal ends in something other than a checkpoint: a writer is at work, or died. */
  isUnfinished = false;
  private stamp = "";
  private sizeBeforeCommit?: number;

  constructor(readonly path: string) {}

  refresh(): void {
    if (stampOf(this.path) === this.stamp) return;
    for (let length = 2048; ; length *= 32) {
      const { bytes = Buffer.alloc(0), stamp = "" } = readFile(this.path, length) ?? {};
      const last = lastCheckpoint(bytes);
      if (!last && bytes.length >= length) continue;
      this.checkpoint = last?.checkpoint ?? START;
      this.isUnfinished = bytes.length > 0 && !last?.isAtEnd;
      this.stamp = stamp;
      return;
    }
  }

  /** The committed entries after the last checkpoint, oldest first. */
  unfinishedEntries(): Entry[] {
    return this.isUnfinished ? [...this.entriesAfter(this.checkpoint.applied)].reverse() : [];
  }

  /** The entries later than `seq`, newest first. Lines that cannot be read are passed over. */
  *entriesAfter(seq: number, upTo = Infinity): Generator<Entry> {
    for (const line of linesBackwards(readFile(this.path)?.bytes)) {
      const lineSeq = leadingNumber(line, /^\{"seq":(\d+)/);
      if (lineSeq <= seq) return;
      const entry = lineSeq <= upTo && tryParse(line.toString());
      if (isEntry(entry)) yield entry;
    }
  }

  /** Removes a last line that was cut short. Its transaction was never acknowledged. */
  dropTornLine(): void {
    const bytes = this.isUnfinished ? readFile(this.path)?.bytes : undefined;
    if (bytes && bytes.at(-1) !== NEWLINE) this.truncate(bytes.lastIndexOf(NEWLINE) + 1);
  }

  /** The commit point: once this returns, the transaction survives any crash. If it throws, `revoke`. */
  commit(entry: Entry): void {
    this.sizeBeforeCommit = undefined;
    this.append((fd) => {
      this.sizeBeforeCommit = fstatSync(fd).size;
      writeFileSync(fd, lineOf(entry));
      fdatasyncSync(fd);
      if (this.sizeBeforeCommit === 0) syncFolder(dirname(this.path));
    });
  }

  /** Takes back whatever the last `commit` wrote, which no file may hold yet. */
  revoke(): void {
    if (this.sizeBeforeCommit !== undefined) this.truncate(this.sizeBeforeCommit);
  }

  /** Needs no sync: without it, the next writer only replays what is already there. */
  markApplied(checkpoint: Checkpoint): void {
    const stamp = this.append((fd) => {
      writeFileSync(fd, lineOf(checkpoint));
      return stampOfOpen(fd);
    });
    this.settleAt(checkpoint, stamp);
  }

  /** Whether the journal was over its bound before the last commit. A huge entry so outlives its own write, and can be undone. */
  get isFull(): boolean {
    return (this.sizeBeforeCommit ?? 0) > MAX_BYTES;
  }

  /** Keeps only the newest entries. The backups must be current. */
  trim(checkpoint: Checkpoint): void {
    const [last = Buffer.alloc(0), ...earlier] = linesBackwards(readFile(this.path)?.bytes);
    let size = last.length;
    const kept = [last, ...earlier.filter((line) => (size += line.length) <= KEPT_BYTES)];
    this.replace(kept.reverse(), checkpoint);
  }

  /** Removes every trace of the todos. The backups must be current. */
  forget(ids: ReadonlySet<string>, checkpoint: Checkpoint): void {
    const kept = [...this.entriesAfter(0)]
      .map((entry) => ({
        ...entry,
        changes: entry.changes.filter((change) => change.in === "projects" || !ids.has(change.key)),
      }))
      .filter(({ changes, destroyed }) => changes.length || destroyed);
    this.replace(
      kept.reverse().map((entry) => Buffer.from(lineOf(entry))),
      checkpoint,
    );
  }

  private replace(lines: Buffer[], checkpoint: Checkpoint): void {
    this.settleAt(checkpoint, writeDurably(this.path, Buffer.concat([...lines, Buffer.from(lineOf(checkpoint))])));
  }

  private settleAt(checkpoint: Checkpoint, stamp: string): void {
    Object.assign(this, { checkpoint, stamp, isUnfinished: false });
  }

  private append<Result>(write: (fd: number) => Result): Result {
    return attempt("write", this.path, () => withFile(this.path, "a", write));
  }

  private truncate(size: number): void {
    attempt("write", this.path, () => {
      truncateSync(this.path, size);
      withFile(this.path, "a", fdatasyncSync);
    });
  }
}
