import { fdatasyncSync, fstatSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isObject } from "@pi-docket/domain";
import { type CollectionName, type Edit, NAMES, type Records } from "./collections";
import { tryParse } from "./decode";
import { attempt, ifPossible, readFile, stampOf, stampOfOpen, syncFolder, withFile, writeDurably } from "./files";

const MAX_BYTES = 4 << 20;
const KEPT_BYTES = 2 << 20;
const NEWLINE = 0x0a;

export type Change = { [Name in CollectionName]: Edit<Records[Name]> & { in: Name } }[CollectionName];

/** Who is changing the store, and why. */
export interface Intent {
  actor: string;
  op: string;
  /** Housekeeping, which undo passes over. */
  automatic?: boolean;
}

/** One transaction. */
export interface Entry extends Intent {
  seq: number;
  at: string;
  /** The `seq` of the transaction that this one reverses. */
  undoes?: number;
  reaped?: number;
  /** Ids removed for good. Their text is nowhere in the journal. */
  destroyed?: string[];
  changes: Change[];
}

/** What Docket last left in a file. */
export interface Mark {
  stamp: string;
  seq: number;
  /** The transaction at which the file's backup was taken. */
  backup: number;
}

/** The line that follows an entry once the files hold it. */
export interface Checkpoint {
  applied: number;
  reaped: number;
  files: Partial<Record<CollectionName, Mark>>;
}

const START: Checkpoint = { applied: 0, reaped: 0, files: {} };

const isChange = (change: unknown) =>
  isObject(change) &&
  NAMES.includes(change.in as CollectionName) &&
  typeof change.key === "string" &&
  [change.before, change.after].every((record) => record === null || isObject(record));

const isEntry = (line: unknown): line is Entry =>
  isObject(line) &&
  Number.isInteger(line.seq) &&
  [line.at, line.actor, line.op].every((text) => typeof text === "string") &&
  Array.isArray(line.destroyed ?? []) &&
  Array.isArray(line.changes) &&
  line.changes.every(isChange);

const isCheckpoint = (line: unknown): line is Checkpoint =>
  isObject(line) && Number.isInteger(line.applied) && Number.isInteger(line.reaped) && isObject(line.files);

const lineOf = (value: Entry | Checkpoint) => `${JSON.stringify(value)}\n`;

/** The complete lines, last first. */
function* linesBackwards(bytes: Buffer = Buffer.alloc(0)): Generator<Buffer> {
  for (let end = bytes.lastIndexOf(NEWLINE); end > 0;) {
    const start = bytes.lastIndexOf(NEWLINE, end - 1);
    yield bytes.subarray(start + 1, end + 1);
    end = start;
  }
}

/** Append-only JSON Lines. Anyone may read it; only the holder of the store's lock writes. */
export class Journal {
  /** As of the last `refresh`. */
  checkpoint = START;
  /** Whether the journal ends in something other than a checkpoint: a writer is at work, or died. */
  isUnfinished = false;
  private stamp = "";
  private sizeBeforeCommit = 0;

  constructor(readonly path: string) {}

  refresh(): void {
    if (stampOf(this.path) === this.stamp) return;
    const tail = readFile(this.path, 2048);
    const [line] = linesBackwards(tail?.bytes);
    const last = tail?.bytes.length ? tail.bytes.at(-1) === NEWLINE && tryParse(String(line)) : START;
    this.isUnfinished = !isCheckpoint(last);
    if (isCheckpoint(last)) this.checkpoint = last;
    this.stamp = tail?.stamp ?? "";
  }

  /** Finds the last checkpoint, and returns the committed entries after it. */
  unfinishedEntries(): Entry[] {
    if (!this.isUnfinished) return [];
    const entries: Entry[] = [];
    this.checkpoint = START;
    for (const line of linesBackwards(readFile(this.path)?.bytes)) {
      const value = tryParse(line.toString());
      if (isEntry(value)) entries.push(value);
      if (!isCheckpoint(value)) continue;
      this.checkpoint = value;
      break;
    }
    return entries.reverse();
  }

  /** The entries later than `seq`, newest first. Lines that cannot be read are passed over. */
  *entriesAfter(seq: number): Generator<Entry> {
    for (const line of linesBackwards(readFile(this.path)?.bytes)) {
      const lineSeq = /^\{"seq":(\d+)/.exec(line.toString("latin1", 0, 24))?.[1];
      if (lineSeq === undefined) continue;
      if (Number(lineSeq) <= seq) return;
      const entry = tryParse(line.toString());
      if (isEntry(entry)) yield entry;
    }
  }

  /** Removes a last line that was cut short. Its transaction was never acknowledged. */
  dropTornLine(): void {
    const bytes = this.isUnfinished ? readFile(this.path)?.bytes : undefined;
    if (bytes && bytes.at(-1) !== NEWLINE) this.truncate(bytes.lastIndexOf(NEWLINE) + 1);
  }

  /** The commit point: once this returns, the transaction survives any crash. */
  commit(entry: Entry): void {
    const line = lineOf(entry);
    this.append((fd) => {
      this.sizeBeforeCommit = fstatSync(fd).size;
      try {
        writeFileSync(fd, line);
        fdatasyncSync(fd);
        if (this.sizeBeforeCommit === 0) syncFolder(dirname(this.path));
      } catch (error) {
        ifPossible(() => this.revoke());
        throw error;
      }
    });
  }

  /** Takes back the entry just committed, which no file may hold yet. */
  revoke(): void {
    this.truncate(this.sizeBeforeCommit);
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
    return this.sizeBeforeCommit > MAX_BYTES;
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
