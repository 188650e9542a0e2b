import {
  type Annotations,
  type Digest,
  isActive,
  label,
  oneLine,
  PERSON,
  type Todo,
  type TodoChange,
} from "@pi-docket/domain";
import { elsewhereText, openBlock, type Today, todayLine } from "./block";
import { withoutClosingTags } from "./inline";
import { type Briefing, type Knowledge, rowsOf, toldByBlock } from "./knowledge";
import { type Reader, todoRow } from "./todo-rows";

/** Past this many lines, the whole block is shorter and clearer. */
const MAX_LINES = 12;

/** What someone other than the reader did to a todo. */
export interface OthersChange extends TodoChange {
  actor: string;
  /** What the reader is to call them. */
  name: string;
  op: string;
}

/** The reader's scope as it is now. */
export interface Truth extends Annotations {
  seq: number;
  today: Today;
  digest: Digest;
  /** The live todos that are known to the model, or are in `digest` or `changes`. */
  todos: Todo[];
  /** The ids of the todos that are known to the model, and now belong to another repository. */
  movedAway: string[];
  /** Since the model's knowledge, newest first. */
  changes: OthersChange[];
}

/** All that others did to one todo. */
interface Summary {
  /** Who last did more than append a note. */
  by?: string;
  notesBy?: string;
  /** Even if the row is as known: a row hides some fields, and a tool result shows less than a row. */
  isAlwaysNews?: boolean;
  wasActive?: boolean;
}

function summaries(truth: Truth, reader: Reader): Map<string, Summary> {
  const row = (todo?: Todo) => todo && todoRow(todo, truth, reader);
  const byId = new Map<string, Summary>();
  for (const { id, before, after, actor, name, op } of truth.changes) {
    const summary = byId.get(id) ?? {};
    if (op !== "note") summary.by ??= name;
    if (before && before.notes !== after?.notes) summary.notesBy ??= name;
    summary.isAlwaysNews ||= summary.notesBy !== undefined || actor === PERSON || row(before) !== row(after);
    summary.wasActive = before !== undefined && isActive(before);
    byId.set(id, summary);
  }
  return byId;
}

function attribution({ by, notesBy }: Summary = {}): string {
  const parts = [by && `by ${by}`, notesBy && `notes changed by ${notesBy}`].filter(Boolean);
  return parts.length ? ` (${parts.join(", ")})` : "";
}

function todosUpdate(known: Knowledge, truth: Truth, reader: Reader, isSentAnyway: boolean): Briefing | undefined {
  const { digest, seq } = truth;
  const todos = new Map(truth.todos.map((todo) => [todo.id, todo]));
  const rows = new Map(rowsOf(truth.todos, truth, reader));
  const byOthers = summaries(truth, reader);
  function isNews(id: string): boolean {
    const row = rows.get(id);
    const summary = byOthers.get(id);
    if (!row) return known.rows.has(id) || Boolean(summary?.wasActive);
    return row !== known.rows.get(id) || Boolean(summary?.isAlwaysNews);
  }
  const shown = digest.todos.map(({ id }) => id);
  const comesWithItsParent = (id: string) => !known.rows.has(id) && byOthers.has(todos.get(id)?.parent ?? "");
  const changed = [...known.rows.keys(), ...[...byOthers.keys()].filter((id) => !comesWithItsParent(id))];
  const ids = [...new Set([...changed, ...shown])].filter(isNews);
  // Over the cap, a todo that has only moved up into the block is worth no message of its own.
  const hasNews = digest.more > 0 && !isSentAnyway ? changed.some(isNews) : ids.length > 0;
  if (!hasNews && digest.total === known.total) return undefined;

  if (ids.length > MAX_LINES) {
    const text = `The backlog changed. This replaces the earlier list.\n${openBlock(digest, reader) || "Nothing is open."}`;
    return { text: text.trimEnd(), told: toldByBlock(digest, seq, reader) };
  }
  function goneLine(id: string): string {
    const todo = todos.get(id);
    if (todo) return `- [${label(id)}] ${todo.status}: ${oneLine(todo.title)}`;
    return `- [${label(id)}] ${truth.movedAway.includes(id) ? "belongs to another repository" : "is no longer open"}`;
  }
  const lines = ids.map((id) => (rows.get(id) ?? goneLine(id)) + attribution(byOthers.get(id)));
  const elsewhere = digest.elsewhere > 0 ? ` (and ${elsewhereText(digest.elsewhere)})` : "";
  const heading = `Open TODOs changed, now ${digest.total}${elsewhere}.${lines.length ? " Only the changes:" : ""}`;
  return {
    text: withoutClosingTags([heading, ...lines].join("\n")),
    told: { seq, total: digest.total, rows: ids.map((id) => [id, rows.get(id) ?? null]) },
  };
}

/** The message that makes the model's knowledge true, or nothing when it already is. */
export function backlogUpdate(known: Knowledge, truth: Truth, reader: Reader): Briefing | undefined {
  const { today } = truth;
  const isNewDay = today.day !== known.today?.day || today.project !== known.today?.project;
  const update = todosUpdate(known, truth, reader, isNewDay);
  if (!isNewDay) return update;
  return {
    text: [todayLine(today), ...(update ? [update.text] : [])].join("\n"),
    told: { ...(update?.told ?? { total: known.total, rows: [] }), today },
  };
}
