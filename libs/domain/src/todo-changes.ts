import { assertMaySetStatus, type Author, claimAfter } from "./claims";
import { localTime } from "./dates";
import { dateText, hasArrived } from "./due-dates";
import { TodoError } from "./errors";
import { blankTodo, CLEARABLE, fieldOf, INPUT_NAMES, type InputName, withoutUnused } from "./fields";
import { asText, asWords } from "./loose-values";
import type { Todo } from "./schemas";
import { editSet } from "./sets";
import { oneLine } from "./text";
import { isFinished, parseWord, type Status, STATUSES } from "./vocabulary";

/** Each field as a caller writes it. A date may be written as people say it. */
export type FieldValues = {
  [Name in InputName]?: undefined extends Todo[Name] ? Readonly<Todo[Name]> | null : Readonly<Todo[Name]>;
};

/** A field that is left out stays as it is, and a blank clears it. `notes`, `tags` and `blockedBy` are replaced whole. */
export interface UpdateInput extends FieldValues {
  /** Appended to the notes as a dated, attributed line. */
  note?: string;
  addTags?: readonly string[];
  removeTags?: readonly string[];
  addBlockedBy?: readonly string[];
  removeBlockedBy?: readonly string[];
  /** The fields to clear. */
  unset?: readonly string[];
  /** Goes ahead even if someone else holds the todo. */
  force?: boolean;
}

export interface AddInput extends FieldValues, Pick<UpdateInput, "note"> {
  title: string;
}

function withStatus(todo: Todo, status: Status, { now }: Author): Todo {
  const finished = isFinished({ status });
  const closedAt = (status === todo.status && todo.closedAt) || now.toISOString();
  return {
    ...todo,
    status,
    closedAt: finished ? closedAt : null,
    until: status === "parked" ? todo.until : undefined,
    evidence: isFinished(todo) && !finished ? undefined : todo.evidence,
  };
}

/** `until` alone parks a todo. */
function statusAsked({ status, until }: UpdateInput): Status | undefined {
  const asked = status ?? (until ? "parked" : undefined);
  const word = asked === undefined ? undefined : parseWord("status", asked, STATUSES);
  if (until && word !== "parked") throw new TodoError("INVALID", "until goes only with the status parked.");
  return word;
}

/** What the patch writes in each field, once its edits of sets and its `unset` are counted. */
function valuesOf(todo: Todo, patch: UpdateInput): FieldValues {
  const cleared = asWords("unset", patch.unset ?? []).map((name) => parseWord("field to unset", name, CLEARABLE));
  const values: FieldValues = { ...patch };
  for (const name of cleared) if (values[name] === undefined) Object.assign(values, { [name]: null });
  const edit = (name: "tags" | "blockedBy", add?: readonly string[], remove?: readonly string[]) => {
    if (!add && !remove) return;
    const members = values[name] === undefined ? todo[name] : asWords(name, values[name] ?? []);
    values[name] = editSet(members, asWords(name, add ?? []), asWords(name, remove ?? []));
  };
  edit("tags", patch.addTags, patch.removeTags);
  edit("blockedBy", patch.addBlockedBy, patch.removeBlockedBy);
  return values;
}

function withValues(todo: Todo, values: FieldValues, now: Date): Todo {
  const next = { ...todo };
  for (const name of INPUT_NAMES) {
    const { read, clearable } = fieldOf(name);
    const written = values[name];
    if (!read || written === undefined) continue;
    const isCleared = clearable && (written === null || written === "");
    Object.assign(next, { [name]: isCleared ? blankTodo("", "")[name] : read(written, next, now) });
  }
  return next;
}

/** An agent's name tells of its branch, so outside its own project it signs as `pi`, and not as `pi@fix-login`. */
function signature(todo: Todo, { actor, name, project = todo.project }: Author): string {
  if (name === undefined) return actor;
  return project === todo.project ? name : name.replace(/@.*/, "");
}

/** The notes with one more dated, attributed line. */
function notesWith(todo: Todo, text: string, author: Author): string {
  const note = asText("text", text ?? "").trim();
  if (!note) throw new TodoError("INVALID", "A note needs some text.");
  const line = `[${localTime(author.now.getTime())} ${oneLine(signature(todo, author))}] ${note.replace(/\r?\n/g, "\n  ")}`;
  return todo.notes ? `${todo.notes}\n${line}` : line;
}

/** A todo whose `until` has passed is open, though nothing has been written yet. */
export const isWoken = ({ status, until }: Todo, now: Date): boolean =>
  status === "parked" && until !== undefined && hasArrived(until, now);

/** The todo after a patch. Checks what can be checked on one todo: links and caps are the caller's part. */
export function applyUpdate(todo: Todo, patch: UpdateInput, author: Author): Todo {
  const { now } = author;
  const status = statusAsked(patch);
  if (status) assertMaySetStatus(todo, status, author, patch.force);

  const next = withValues(status ? withStatus(todo, status, author) : todo, valuesOf(todo, patch), now);
  if (patch.until && isWoken(next, now))
    throw new TodoError("INVALID", `until: ${dateText(next.until ?? "")} has already come. Give a later date.`);
  if (patch.note !== undefined) next.notes = notesWith(next, patch.note, author);
  return withoutUnused({ ...next, ...claimAfter(todo, status, author), updatedAt: now.toISOString() });
}

export const createTodo = (id: string, input: AddInput, author: Author): Todo =>
  applyUpdate(blankTodo(id, author.now.toISOString()), { ...input, title: input.title ?? "" }, author);
