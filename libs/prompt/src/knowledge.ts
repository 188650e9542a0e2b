// What a model has been told about the backlog.
import { type Annotations, type Digest, isActive, isObject, type Todo } from "@pi-docket/domain";
import type { Today } from "./block";
import { type Reader, todoRow } from "./todo-rows";

/** What one block, update or tool result told the model. */
export interface Told {
  /** The last transaction that it accounts for. */
  seq?: number;
  /** The same, counting only the model's own changes. */
  ownSeq?: number;
  total: number;
  /** The row of each active todo that it showed, or `null` for one that is no longer active. */
  rows: [id: string, row: string | null][];
  /** Its rows stand in for all that were told before. */
  replaces?: boolean;
  today?: Today;
}

/** Text for the model, with a record of what it tells. */
export interface Briefing {
  text: string;
  told: Told;
}

/** Session files can be edited, and outlive releases. */
export const isTold = (value: unknown): value is Told =>
  isObject(value) &&
  typeof value.total === "number" &&
  [value.seq, value.ownSeq].every((seq) => seq === undefined || Number.isSafeInteger(seq)) &&
  (value.today === undefined || isObject(value.today)) &&
  Array.isArray(value.rows) &&
  value.rows.every((row) => Array.isArray(row) && typeof row[0] === "string");

export interface Knowledge extends Required<Pick<Told, "seq" | "ownSeq" | "total">>, Pick<Told, "today"> {
  rows: Map<string, string>;
}

export function knowledgeFrom(history: readonly Told[]): Knowledge {
  const known: Knowledge = { seq: 0, ownSeq: 0, total: 0, rows: new Map() };
  for (const { seq = known.seq, ownSeq = known.ownSeq, today = known.today, total, rows, replaces } of history) {
    Object.assign(known, { seq, ownSeq, today, total });
    if (replaces) known.rows.clear();
    for (const [id, row] of rows) {
      if (row === null) known.rows.delete(id);
      else known.rows.set(id, row);
    }
  }
  return known;
}

export const rowsOf = (todos: readonly Todo[], annotations: Annotations, reader: Reader): Told["rows"] =>
  todos.map((todo) => [todo.id, isActive(todo) ? todoRow(todo, annotations, reader) : null]);

export const toldByBlock = (digest: Digest, seq: number, reader: Reader): Told => ({
  seq,
  total: digest.total,
  rows: rowsOf(digest.todos, digest, reader),
  replaces: true,
});
