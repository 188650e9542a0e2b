import { fdatasyncSync, fstatSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { attempt, stampFrom, stampOf, syncFolder, withFile } from "./files";
import {
  type Checkpoint,
  checkpointIn,
  type Entry,
  entryIn,
  isAutomaticLine,
  isCheckpointLine,
  lineOf,
  seqOf,
  START,
  UNREADABLE,
} from "./journal-lines";
import { isWhole, linesBackwards } from "./lines";
import { writeDurably } from "./staged-file";

const MAX_BYTES = 4 << 20;
const KEPT_BYTES = 2 << 20;
/** So many changes by people and agents survive a trim, whatever their size. */
const KEPT_CHANGES = 100;

function withoutTodos(entry: Entry, ids: ReadonlySet<string>): Entry {
  const changes = entry.changes.filter((change) => change.in === "projects" || !ids.has(change.key));
  return changes.length === entry.changes.length ? entry : { ...entry, changes, incomplete: true };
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

  /** Whether the next holder of the lock has a transaction to complete, or another program's write to merge. */
  get hasWorkLeft(): boolean {
    return this.isUnfinished || Boolean(this.checkpoint.hasOverwritten);
  }

  /** Whether anyone has written since the last `refresh`. */
  hasChanged(): boolean {
    return stampOf(this.path) !== this.stamp;
  }

  refresh(): void {
    const stamp = stampOf(this.path);
    if (stamp === this.stamp) return;
    let checkpoint: Checkpoint | undefined;
    let linesAfter = 0;
    for (const line of linesBackwards(this.path)) {
      checkpoint = isWhole(line) ? checkpointIn(line) : undefined;
      if (checkpoint) break;
      linesAfter++;
    }
    this.endsAt(checkpoint ?? START, stamp);
    this.isUnfinished = linesAfter > 0;
  }

  /** The committed entries after the last checkpoint, oldest first. */
  unfinishedEntries(): Entry[] {
    return this.isUnfinished ? [...this.entriesAfter(this.checkpoint.applied)].reverse() : [];
  }

  /** The entries later than `seq`, newest first. Lines that cannot be read are passed over. */
  *entriesAfter(seq: number, upTo = Infinity): Generator<Entry> {
    for (const line of this.entryLines()) {
      if (seqOf(line) <= seq) return;
      const entry = seqOf(line) <= upTo && entryIn(line);
      if (entry) yield entry;
    }
  }

  /** Every entry, newest first, with `UNREADABLE` in place of each that is damaged. */
  *entriesAndGaps(): Generator<Entry | typeof UNREADABLE> {
    for (const line of this.entryLines()) yield entryIn(line) ?? UNREADABLE;
  }

  /** The ids that the hard prunes in the journal destroyed. */
  destroyedIds(): string[] {
    const ids: string[][] = [];
    for (const line of this.entryLines()) if (line.includes('"destroyed":[')) ids.push(entryIn(line)?.destroyed ?? []);
    return ids.flat();
  }

  /** Removes a last line that was cut short. Its transaction was never acknowledged. */
  dropTornLine(): void {
    const [last] = this.isUnfinished ? linesBackwards(this.path) : [];
    if (last && !isWhole(last)) this.truncate(statSync(this.path).size - last.length);
  }

  /** The commit point: once this returns, the entry survives any crash. If it throws, `revoke`. */
  commit(line: Buffer): void {
    this.sizeBeforeCommit = undefined;
    this.append((fd) => {
      this.sizeBeforeCommit = fstatSync(fd).size;
      writeFileSync(fd, line);
      fdatasyncSync(fd);
      if (this.sizeBeforeCommit === 0) syncFolder(dirname(this.path));
    });
  }

  /** Takes back whatever the last `commit` wrote, which no file may hold yet. */
  revoke(): void {
    if (this.sizeBeforeCommit !== undefined) this.truncate(this.sizeBeforeCommit);
  }

  /** Needs no sync: without it, the next writer only replays what is already there. */
  appendCheckpoint(checkpoint: Checkpoint): void {
    const stamp = this.append((fd) => {
      writeFileSync(fd, lineOf(checkpoint));
      return stampFrom(fstatSync(fd, { bigint: true }));
    });
    this.endsAt(checkpoint, stamp);
  }

  /** Whether a trim is due. After one that had to keep a lot, the next waits until there is something to gain. */
  get isFull(): boolean {
    return (this.sizeBeforeCommit ?? 0) > Math.max(MAX_BYTES, (this.checkpoint.kept ?? 0) + KEPT_BYTES);
  }

  /** Keeps the newest entries, and the last changes that people and agents made. The backups must be current. */
  trim(checkpoint: Checkpoint): void {
    const kept: Buffer[] = [];
    let bytes = 0;
    let changes = 0;
    for (const line of this.entryLines()) {
      bytes += line.length;
      const fits = bytes <= KEPT_BYTES;
      if (!fits && changes >= KEPT_CHANGES) break;
      const isAutomatic = isAutomaticLine(line);
      if (fits || !isAutomatic) kept.push(line);
      if (!isAutomatic) changes++;
    }
    this.replace(kept.reverse(), checkpoint);
  }

  /** Removes every trace of the todos but their ids. The backups must be current. */
  forget(ids: ReadonlySet<string>, checkpoint: Checkpoint): void {
    const kept: Buffer[] = [];
    for (const entry of this.entriesAndGaps())
      kept.push(lineOf("unreadable" in entry ? entry : withoutTodos(entry, ids)));
    this.replace(kept.reverse(), checkpoint);
  }

  private *entryLines(): Generator<Buffer> {
    for (const line of linesBackwards(this.path)) if (isWhole(line) && !isCheckpointLine(line)) yield line;
  }

  private replace(lines: Buffer[], previous: Checkpoint): void {
    const checkpoint = { ...previous, kept: lines.reduce((sum, line) => sum + line.length, 0) };
    this.endsAt(checkpoint, writeDurably(this.path, Buffer.concat([...lines, lineOf(checkpoint)])));
  }

  private endsAt(checkpoint: Checkpoint, stamp: string): void {
    this.checkpoint = checkpoint;
    this.stamp = stamp;
    this.isUnfinished = false;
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
