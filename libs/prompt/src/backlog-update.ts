import {
  type Activity,
  type Annotations,
  type Digest,
  isActive,
  isObject,
  oneLine,
  PERSON,
  type Todo,
} from "@pi-docket/domain";
import { openBlock } from "./block";
import { withoutClosingTags } from "./inline";
import { actorName, label, type Reader, todoRow } from "./todo-rows";

/** Past this many lines, the whole block is shorter and clearer. */
const MAX_LINES = 12;

/** What one block, update or tool result told the model about the backlog. */
export interface Told {
  /** The last transaction that it accounts for. */
  seq?: number;
  total: number;
  /** The row of each active todo that it showed, or `null` for one that is no longer active. */
  rows: [id: string, row: string | null][];
  /** It stands in for everything told before. */
  replaces?: boolean;
}

/** Session files can be edited, and outlive releases. */
export const isTold = (value: unknown): value is Told =>
  isObject(value) &&
  typeof value.total === "number" &&
  (value.seq === undefined || Number.isSafeInteger(value.seq)) &&
  Array.isArray(value.rows) &&
  value.rows.every((row) => Array.isArray(row) && typeof row[0] === "string");

export interface Knowledge {
  seq: number;
  total: number;
  rows: Map<string, string>;
}

/** The backlog as it is now. */
export interface Truth extends Annotations {
  seq: number;
  digest: Digest;
  /** The live todos that are known to the model or named in `activity`. */
  todos: Todo[];
  /** Since the model's knowledge, newest first. */
  activity: Activity[];
}

export function knowledgeFrom(history: readonly Told[]): Knowledge {
  const known: Knowledge = { seq: 0, total: 0, rows: new Map() };
  for (const { seq = known.seq, total, rows, replaces } of history) {
    Object.assign(known, { seq, total }, replaces && { rows: new Map() });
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

interface OthersChange {
  /** Who last did more than append a note. */
  by?: string;
  notesBy?: string;
  /** Even if the row is as known: a row hides some fields, and a tool result shows less than a row. */
  isAlwaysNews?: boolean;
  wasActive?: boolean;
}

/** What anyone but the reader did to each todo. */
function changesByOthers(truth: Truth, reader: Reader) {
  const row = (todo?: Todo) => todo && todoRow(todo, truth, reader);
  const changes = new Map<string, OthersChange>();
  for (const entry of truth.activity.filter(({ actor, automatic }) => actor !== reader.actor && !automatic)) {
    for (const { id, before, after } of entry.todos) {
      const change = changes.get(id) ?? {};
      if (entry.op !== "note") change.by ??= actorName(entry.actor);
      if (before && before.notes !== after?.notes) change.notesBy ??= actorName(entry.actor);
      change.isAlwaysNews ||= change.notesBy !== undefined || entry.actor === PERSON || row(before) !== row(after);
      changes.set(id, { ...change, wasActive: before !== undefined && isActive(before) });
    }
  }
  return changes;
}

function attribution({ by, notesBy }: OthersChange = {}): string {
  const parts = [by && `by ${by}`, notesBy && `notes changed by ${notesBy}`].filter(Boolean);
  return parts.length ? ` (${parts.join(", ")})` : "";
}

/** The message that makes the model's knowledge true, or nothing when it already is. */
export function backlogUpdate(
  known: Knowledge,
  truth: Truth,
  reader: Reader,
): { text: string; told: Told } | undefined {
  const { digest, seq } = truth;
  const todos = new Map(truth.todos.map((todo) => [todo.id, todo]));
  const rows = new Map(rowsOf(truth.todos, truth, reader));
  const byOthers = changesByOthers(truth, reader);
  const isNews = (id: string) => {
    const [row = null, change] = [rows.get(id), byOthers.get(id)];
    if (row === null) return known.rows.has(id) || change?.wasActive;
    return row !== known.rows.get(id) || change?.isAlwaysNews;
  };
  const shown = digest.todos.map(({ id }) => id);
  const news = [
    ...new Set([...known.rows.keys(), ...byOthers.keys(), ...(digest.total > digest.cap ? [] : shown)]),
  ].filter(isNews);
  if (news.length === 0 && digest.total === known.total) return undefined;

  const ids = [...new Set([...news, ...shown.filter(isNews)])];
  if (ids.length > MAX_LINES) {
    const text = `The backlog changed. This replaces the earlier list.\n${openBlock(digest, reader) || "Nothing is open."}`;
    return { text: text.trimEnd(), told: toldByBlock(digest, seq, reader) };
  }
  const lines = ids.map((id) => {
    const todo = todos.get(id);
    const line =
      rows.get(id) ?? `- [${label(id)}] ${todo ? `${todo.status}: ${oneLine(todo.title)}` : "is no longer open"}`;
    return line + attribution(byOthers.get(id));
  });
  return {
    text: withoutClosingTags(
      [`Open TODOs changed, now ${digest.total}.${lines.length ? " Only the changes:" : ""}`, ...lines].join("\n"),
    ),
    told: { seq, total: digest.total, rows: ids.map((id) => [id, rows.get(id) ?? null]) },
  };
}
