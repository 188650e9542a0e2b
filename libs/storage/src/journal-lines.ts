import { isObject, isProject, isTodo } from "@pi-docket/domain";
import { type CollectionName, type Edit, NAMES, type Records } from "./collections";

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

export const START: Checkpoint = { applied: 0, reaped: 0, files: {} };

const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0;

/** What a change holds is written to the files unchecked, so it must be a whole record, under its own key. */
const isChange = (change: unknown) =>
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
  (line.destroyed === undefined || Array.isArray(line.destroyed)) &&
  Array.isArray(line.changes) &&
  line.changes.every(isChange);

export const isCheckpoint = (line: unknown): line is Checkpoint =>
  isObject(line) && [line.applied, line.reaped].every(isCount) && isObject(line.files);
