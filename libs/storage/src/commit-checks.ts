// A commit writes nothing that Docket would not read back.
import { constants } from "node:buffer";
import { blankTodo, isObject, isTodo, oneLine, quoted, TodoError } from "@pi-docket/domain";
import { COLLECTIONS, MAX_FILE_BYTES } from "./collections";
import { type Change, type Entry, isEntry, lineOf } from "./journal-lines";

const tooLarge = (what: string) =>
  new TodoError(
    "LIMIT",
    `${what} would be too large to read back (over ${MAX_FILE_BYTES >> 20} MB). Nothing was changed.`,
  );

/** At most the size of the records' JSON, found without making it. */
function textLength(records: readonly (object | null)[]): number {
  let length = 0;
  for (const record of records)
    for (const value of Object.values(record ?? {})) if (typeof value === "string") length += value.length;
  return length;
}

/** The fields for which the todo is refused, with their values. */
function wrongFields(todo: object): string[] {
  const sound = blankTodo("id", new Date(0).toISOString());
  const wrong = Object.entries(todo).filter(
    ([field, value]: [string, unknown]) => !isTodo({ ...sound, [field]: value }),
  );
  return wrong.map(([field, value]) => `${field} cannot be ${quoted(value)}`);
}

function assertReadable({ in: name, key, after }: Change): void {
  if (!after || COLLECTIONS[name].read(after, "") === after) return;
  const cause = (name !== "projects" && wrongFields(after).join(", ")) || "it would not be read back as it is";
  throw new TodoError("INVALID", `${oneLine(String(key))} cannot be stored: ${cause}.`);
}

/** Runs work that makes a long text, and refuses when Node cannot hold it. */
function withinTextLimit<Result>(what: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof RangeError || (isObject(error) && error.code === "ERR_STRING_TOO_LONG")) throw tooLarge(what);
    throw error;
  }
}

/** The entry's line for the journal. */
export function checkedLine(entry: Entry): Buffer {
  if (textLength(entry.changes.map(({ after }) => after)) > MAX_FILE_BYTES) throw tooLarge("The store");
  entry.changes.forEach(assertReadable);
  if (!isEntry(entry as unknown))
    throw new TodoError(
      "INVALID",
      "The change cannot be stored, since its entry in the journal could not be read back.",
      ["doctor"],
    );
  const line = withinTextLimit("The change", () => lineOf(entry));
  if (line.length > constants.MAX_STRING_LENGTH) throw tooLarge("The change");
  return line;
}

/** A file's next bytes. One that is over the limit already may still shrink. */
export function checkedBytes(path: string, next: { bytes: Buffer }, previous: { bytes: Buffer }): Buffer {
  const bytes = withinTextLimit(path, () => next.bytes);
  if (bytes.length > MAX_FILE_BYTES && bytes.length > previous.bytes.length) throw tooLarge(path);
  return bytes;
}
