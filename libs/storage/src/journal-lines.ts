import { constants } from "node:buffer";
import { isObject, isProject, isTodo } from "@pi-docket/domain";
import { type CollectionName, type Edit, NAMES, type Records } from "./collections";
import { tryParse } from "./decode";

export type Change = { [Name in CollectionName]: Edit<Records[Name]> & { in: Name } }[CollectionName];

/** Who is changing the store, and why. */
export interface Intent {
  actor: string;
  /** A name for the actor that a person can read. */
  by?: string;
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
  /** A hard prune has cut some of its changes out. */
  incomplete?: boolean;
}

/** What Docket last left in a file. */
export interface LastWrite {
  stamp: string;
  /** The `updatedAt` at the top of the file. */
  updatedAt?: string;
  seq: number;
  /** The transaction at which the file's backup was taken. */
  backup: number;
}

/** The line that follows an entry once the files hold it. */
export interface Checkpoint {
  applied: number;
  reaped: number;
  files: Partial<Record<CollectionName, LastWrite>>;
  /** The bytes of entries that the journal kept when it was last rewritten. */
  kept?: number;
  /** While the backups have this hash, the store's epoch is still `value`: they were renewed with nothing untold. */
  epoch?: { backups: number; value: number };
  /** Another program's version of a file waits in a side file, to be merged. */
  hasOverwritten?: boolean;
}

export const START: Checkpoint = { applied: 0, reaped: 0, files: {} };

const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0;

/** What a change holds is written to the files unchecked, so it must be a whole record, under its own key. */
export const isChange = (change: unknown): boolean =>
  isObject(change) &&
  NAMES.includes(change.in as CollectionName) &&
  typeof change.key === "string" &&
  [change.before, change.after].every(
    (record) =>
      record === null ||
      (change.in === "projects"
        ? isProject(record) && record.name === change.key
        : isTodo(record) && record.id === change.key),
  );

export const isEntry = (line: unknown): line is Entry =>
  isObject(line) &&
  [line.seq, line.reaped ?? 0].every(isCount) &&
  [line.at, line.actor, line.op, line.by ?? ""].every((text) => typeof text === "string") &&
  (line.destroyed === undefined ||
    (Array.isArray(line.destroyed) && line.destroyed.every((id) => typeof id === "string"))) &&
  Array.isArray(line.changes) &&
  line.changes.every(isChange);

const isCheckpoint = (line: unknown): line is Checkpoint =>
  isObject(line) && [line.applied, line.reaped, line.kept ?? 0].every(isCount) && isObject(line.files);

/** Stands for a line that is damaged. */
export const UNREADABLE = { unreadable: true } as const;

export const lineOf = (value: Entry | Checkpoint | typeof UNREADABLE): Buffer =>
  Buffer.from(`${JSON.stringify(value)}\n`);

// An entry can be huge, so these look only at the start of a line.
const startOf = (line: Buffer) => line.toString("latin1", 0, 32);
export const seqOf = (line: Buffer): number => Number(/^\{"seq":(\d+)/.exec(startOf(line))?.[1]);
export const isCheckpointLine = (line: Buffer): boolean => startOf(line).startsWith('{"applied":');
export const isAutomaticLine = (line: Buffer): boolean =>
  line.subarray(0, line.indexOf('"changes":[')).includes('"automatic":true');

function parsed(line: Buffer): unknown {
  return line.length <= constants.MAX_STRING_LENGTH ? tryParse(line.toString()) : undefined;
}

export function entryIn(line: Buffer): Entry | undefined {
  const value = parsed(line);
  return isEntry(value) ? value : undefined;
}

export function checkpointIn(line: Buffer): Checkpoint | undefined {
  const value = isCheckpointLine(line) && parsed(line);
  return isCheckpoint(value) ? value : undefined;
}

/** A todo's destination is written before its source, so that a reader never misses it. */
export const publishOrder = (changes: readonly Change[]): readonly CollectionName[] =>
  changes.some((change) => change.in === "archive" && !change.before) ? ["archive", "live", "projects"] : NAMES;
