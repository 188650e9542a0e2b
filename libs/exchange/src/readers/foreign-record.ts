import {
  blankTodo,
  FIELD_NAMES,
  isBlank,
  isFinished,
  oneLine,
  quoted,
  splitTitle,
  type Status,
  type Todo,
  withoutUnused,
} from "@pi-docket/domain";
import { idInFile } from "@pi-docket/plan";
import type { Arrival, Fields, Reading } from "../arrival";
import { type Reader, text } from "./values";

export interface Source {
  name: string;
  /** Where its keys tell records apart, unless everywhere. They then start with the project's name. */
  keysCountIn?: "project" | "file";
}

/** A record in our terms. It names other records by their keys. */
interface Mapped extends Partial<Omit<Todo, "id" | "notes" | "source">>, Pick<Arrival, "heldBy"> {
  /** What tells this record from the others of its source, for good. */
  key: string;
  /** Of any length. */
  title: string;
  paragraphs?: (string | undefined)[];
}

/** Another tool's record. Fields are taken from it one by one, and whatever is left goes into the notes. */
export class ForeignRecord {
  private readonly rest: Map<string, unknown>;

  constructor(
    private readonly source: Source,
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

  /** A status that we do not know may mean that nobody should start the work, so it parks the todo. */
  takeStatus(name: string, read: Reader<Status>): Status {
    if (!this.rest.has(name)) return "open";
    const status = read(this.rest.get(name));
    if (status) this.rest.delete(name);
    else this.reading.warnings.add("Parked, since the status is not understood", quoted(this.rest.get(name)));
    return status ?? "parked";
  }

  /** For what the other tool derives from the rest. */
  drop(...names: string[]): void {
    for (const name of names) this.rest.delete(name);
  }

  toArrival({ key, paragraphs = [], heldBy, ...mapped }: Mapped): Arrival {
    const { source, reading } = this;
    const { title, notes: overflow } = splitTitle(mapped.title, "…");
    if (!mapped.title) reading.warnings.add("Imported with no title", quoted(key));
    const leftovers = [...this.rest].map(([name, value]) => {
      reading.warnings.add("Fields kept in the notes", oneLine(name));
      return `${name}: ${text(value) ?? JSON.stringify(value)}`;
    });
    const origin = `${source.name}:${key}`;
    const file = source.keysCountIn === "file" ? reading.file : undefined;
    const idOf = (other: string) => idInFile(`${source.name}:${other}`, file?.key);
    const todo: Todo = {
      ...blankTodo(idOf(key), mapped.createdAt ?? mapped.updatedAt ?? reading.now),
      ...Object.fromEntries(Object.entries(mapped).filter(([, value]) => value !== undefined)),
      title,
      notes: [overflow, ...paragraphs, leftovers.join("\n")].filter(Boolean).join("\n\n"),
      source: source.name,
      parent: mapped.parent && idOf(mapped.parent),
      blockedBy: mapped.blockedBy?.map(idOf),
    };
    const closedAt = isFinished(todo) ? (todo.closedAt ?? todo.updatedAt) : null;
    return {
      todo: { ...withoutUnused(todo), closedAt, origin },
      formerIds: file && [idInFile(origin)],
      isKnownByProject: source.keysCountIn !== undefined,
      file,
      stated: FIELD_NAMES.filter((name) => name in mapped || name === "notes"),
      heldBy: heldBy?.map(idOf),
    };
  }
}

/** Trackers hide an open task until a date; here it is parked. A date that has passed hides nothing. */
export function deferred(status: Status, until: string | undefined, now: string): Pick<Todo, "status" | "until"> {
  const isWaiting = status === "parked" || (status === "open" && until !== undefined && until > now);
  return isWaiting ? { status: "parked", until } : { status, until: undefined };
}

/** Makes a function that tells apart different records with one key, as a merge of two branches leaves them. */
export function createDistinctKeys(): (key: string, title: unknown) => string {
  const titles = new Map<string, string | undefined>();
  return (key, title) => {
    if (!titles.has(key)) titles.set(key, text(title));
    return titles.get(key) === text(title) ? key : `${key} ${oneLine(text(title) ?? "")}`;
  };
}
