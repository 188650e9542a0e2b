import {
  asKeyword,
  blankTodo,
  idFromOrigin,
  isBlank,
  isFinished,
  isObject,
  joinLines,
  LIMITS,
  localTime,
  oneLine,
  quoted,
  splitTitle,
  type Todo,
  toUtc,
} from "@pi-docket/domain";
import type { Arrival, Fields, Reading } from "./arrival";

/** Reads one field's value, or gives nothing if it cannot. */
type Reader<Value> = (value: unknown) => Value | undefined;

export const text: Reader<string> = (value) =>
  typeof value === "string" || typeof value === "number" ? String(value).replaceAll("\r\n", "\n").trim() : undefined;

/** A bare number could be seconds or milliseconds, and a short run of digits a year or a century. */
export const time: Reader<string> = (value) =>
  typeof value === "string" && /^\s*\d{4}(-\d\d-\d\d|\d{4}(T|\s*$))/.test(value) ? toUtc(value) : undefined;

export const label: Reader<string> = (value) => {
  const line = joinLines(text(value) ?? "");
  return line && line.length <= LIMITS.label ? line : undefined;
};

export const listOf =
  <Item>(read: Reader<Item>): Reader<Item[]> =>
  (value) => {
    const items = (typeof value === "string" ? value.split(",") : [value].flat()).filter((item) => !isBlank(item));
    const values = items.map(read);
    return values.includes(undefined) ? undefined : [...new Set(values as Item[])];
  };

export const tags: Reader<string[]> = (value) => {
  const words = listOf(label)(value);
  return words && words.length <= LIMITS.tags ? words : undefined;
};

export const objects = listOf((value) => (isObject(value) ? value : undefined));

export const wordIn =
  <Value>(meanings: Record<string, Value>): Reader<Value> =>
  (value) => {
    const word = asKeyword(text(value) ?? "");
    return Object.hasOwn(meanings, word) ? meanings[word] : undefined;
  };

/** A comment, in the form of one of our dated notes. */
export function datedLine(at: unknown, author: unknown, comment: string): string {
  const when = time(at);
  const stamp = [when && localTime(when), text(author)].filter(Boolean).join(" ");
  return `${stamp && `[${stamp}] `}${comment.replaceAll("\n", "\n  ")}`;
}

interface Known extends Partial<Omit<Todo, "id" | "title" | "notes" | "source">> {
  /** What tells this record from the others of its source, for good. */
  key: string;
  /** The title, of any length. */
  text: string;
  paragraphs?: (string | undefined)[];
  /** The blockers' keys. */
  blockedBy?: string[];
}

/** Another tool's record. Fields are taken from it one by one, and whatever is left goes into the notes. */
export class ForeignRecord {
  private readonly rest: Map<string, unknown>;

  constructor(
    private readonly source: string,
    fields: Fields,
    private readonly reading: Reading,
  ) {
    this.rest = new Map(Object.entries(fields).filter(([, value]) => value === 0 || !isBlank(value)));
  }

  /** A value that `read` cannot understand stays for the notes, and is reported. */
  take<Value>(name: string, read: Reader<Value>): Value | undefined {
    if (!this.rest.has(name)) return undefined;
    const stored = this.rest.get(name);
    const value = read(stored);
    if (value !== undefined) this.rest.delete(name);
    else this.reading.warnings.add("Not understood, and kept in the notes", `${name} ${quoted(stored)}`);
    return value;
  }

  /** For what the other tool derives from the rest. */
  drop(...names: string[]): void {
    for (const name of names) this.rest.delete(name);
  }

  toArrival({ key, text: heading, paragraphs = [], blockedBy, ...known }: Known): Arrival {
    const { source, reading } = this;
    const { title, notes: overflow } = splitTitle(heading);
    if (!heading) reading.warnings.add("Imported with no title", quoted(key));
    const leftovers = [...this.rest].map(([name, value]) => {
      reading.warnings.add("Fields kept in the notes", oneLine(name));
      return `${name}: ${text(value) ?? JSON.stringify(value)}`;
    });
    const origin = `${source}:${key}`;
    const blank = blankTodo(idFromOrigin(origin), known.createdAt ?? known.updatedAt ?? reading.now);
    const todo: Todo = {
      ...blank,
      ...Object.fromEntries(Object.entries(known).filter(([, value]) => value !== undefined)),
      title,
      notes: [overflow, ...paragraphs, leftovers.join("\n")].filter(Boolean).join("\n\n"),
      source,
    };
    const closedAt = isFinished(todo) ? (todo.closedAt ?? todo.updatedAt) : null;
    const blockerOrigins = blockedBy?.map((blocker) => `${source}:${blocker}`);
    return { todo: { ...todo, closedAt, origin }, blockerOrigins };
  }
}

/** Both trackers hide an open task until a date; here it is parked. A date that has passed hides nothing. */
export function deferred(
  status: Todo["status"],
  until: string | undefined,
  now: string,
): Pick<Todo, "status" | "until"> {
  const isWaiting = status === "parked" || (status === "open" && until !== undefined && until > now);
  return isWaiting ? { status: "parked", until } : { status };
}
