import { assertNotHeldByOther, holderOf, LIBRARY } from "./claims";
import { localTime } from "./dates";
import { parseDate } from "./parse-date";
import { TodoError } from "./errors";
import { checkEvidence } from "./evidence";
import { type BlockerEdit, editBlockers } from "./graph";
import { assertLength, asText, asWords } from "./loose-values";
import type { Todo } from "./schemas";
import { blankTodo } from "./stored-records";
import { joinLines, LIMITS, oneLine } from "./text";
import { isFinished, parseWord, PRIORITIES, type Priority, type Status, STATUSES } from "./vocabulary";

/** A field that is left out stays as it is, and a blank clears it. `notes` and `tags` are replaced whole. */
export interface UpdateInput extends BlockerEdit {
  title?: string;
  notes?: string;
  /** Appended to the notes as a dated, attributed line. */
  note?: string;
  project?: string;
  tags?: readonly string[];
  priority?: Priority;
  status?: Status;
  source?: string;
  /** An ISO date or time, `today`, `tomorrow`, a weekday or `3d`. */
  due?: string | null;
  /** Parks the todo until this date, written like `due`. */
  until?: string | null;
  evidence?: string;
  /** Starts the todo even if someone else holds it. */
  force?: boolean;
}

export interface AddInput extends Omit<UpdateInput, "addBlockedBy" | "removeBlockedBy" | "force"> {
  title: string;
}

export const UNSETTABLE = ["notes", "project", "tags", "source", "blockedBy", "due", "until", "evidence"] as const;

/** The patch that clears the named fields. */
export const unsetFields = (names: readonly string[]): UpdateInput =>
  Object.fromEntries(names.map((name) => [parseWord("field to unset", name.replace(/[-_]/g, ""), UNSETTABLE), ""]));

/** Who makes a change, and when. */
export interface Author {
  actor: string;
  now: Date;
}

export const cleanLabel = (field: string, value: unknown): string =>
  assertLength(field, joinLines(asText(field, value ?? "")), LIMITS.label);

function cleanTitle(value: unknown): string {
  const title = joinLines(asText("title", value ?? ""));
  if (!oneLine(title)) throw new TodoError("INVALID", "A todo needs a title.");
  return assertLength("title", title, LIMITS.title, "Put the detail in notes.");
}

function cleanTags(value: unknown): string[] {
  const tags = asWords("tags", value ?? []);
  if (tags.length > LIMITS.tags)
    throw new TodoError("LIMIT", `${tags.length} tags are over the limit of ${LIMITS.tags}.`);
  return tags.map((tag) => cleanLabel("tag", tag));
}

/** Drops the optional fields that are unused. */
export function withoutUnused({ blockedBy, owner, due, until, evidence, ...todo }: Todo): Todo {
  const optional = Object.entries({ blockedBy, owner, due, until, evidence }).filter(([, value]) => value?.length);
  return { ...todo, ...Object.fromEntries(optional) };
}

function withStatus(todo: Todo, status: Status, { actor, now }: Author): Todo {
  const finished = isFinished({ status });
  const isSame = status === todo.status;
  return {
    ...todo,
    status,
    closedAt: finished ? (isSame && todo.closedAt) || now.toISOString() : null,
    owner: status === "in_progress" && actor !== LIBRARY ? actor : undefined,
    until: status === "parked" ? todo.until : undefined,
    evidence: isFinished(todo) && !finished ? undefined : todo.evidence,
  };
}

/** The todo after a patch. Checks what can be checked on one todo: blockers and caps are the caller's part. */
export function applyUpdate(todo: Todo, patch: UpdateInput, author: Author): Todo {
  const { actor, now } = author;
  const date = (field: "due" | "until") =>
    patch[field] ? parseDate(field, asText(field, patch[field]), now) : undefined;
  const asked = patch.status ?? (patch.until ? "parked" : undefined);
  const status = asked === undefined ? undefined : parseWord("status", asked, STATUSES);
  if (patch.until && status !== "parked") throw new TodoError("INVALID", "until goes only with the status parked.");
  if (status === "in_progress" && !patch.force) assertNotHeldByOther(todo, actor, now);

  const next = status ? withStatus(todo, status, author) : { ...todo };
  // Otherwise someone else's edit would bring a lapsed claim back to life.
  if (!status && todo.owner !== actor && todo.status === "in_progress") next.owner = holderOf(todo, now);
  if (patch.title !== undefined) next.title = cleanTitle(patch.title);
  if (patch.notes !== undefined) next.notes = asText("notes", patch.notes ?? "").trim();
  if (patch.note !== undefined) next.notes = notesWith(next, patch.note, author);
  if (patch.project !== undefined) next.project = cleanLabel("project", patch.project);
  if (patch.source !== undefined) next.source = cleanLabel("source", patch.source);
  if (patch.tags !== undefined) next.tags = cleanTags(patch.tags);
  if (patch.priority !== undefined) next.priority = parseWord("priority", patch.priority, PRIORITIES);
  if (patch.due !== undefined) next.due = date("due");
  if (patch.until !== undefined) next.until = date("until");
  if (patch.evidence !== undefined)
    next.evidence = patch.evidence && checkEvidence(asText("evidence", patch.evidence), next.title);
  return withoutUnused({ ...next, blockedBy: editBlockers(todo.blockedBy, patch), updatedAt: now.toISOString() });
}

export const createTodo = (id: string, input: AddInput, author: Author): Todo =>
  applyUpdate(blankTodo(id, author.now.toISOString()), { ...input, title: input.title ?? "" }, author);

/** The todo's notes with one more dated, attributed line. */
function notesWith(todo: Todo, text: string, { actor, now }: Author): string {
  const note = asText("text", text ?? "").trim();
  if (!note) throw new TodoError("INVALID", "A note needs some text.");
  const line = `[${localTime(now.getTime())} ${oneLine(actor)}] ${note.replace(/\r?\n/g, "\n  ")}`;
  return todo.notes ? `${todo.notes}\n${line}` : line;
}
