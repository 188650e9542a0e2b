import { toUtc } from "./dates";
import { idFromOrigin } from "./ids";
import { asWords, isBlank, isObject } from "./loose-values";
import { isProject, isTodo, type Project, type Todo } from "./schemas";
import { splitTitle } from "./text";
import { findWord, PRIORITIES, STATUSES } from "./vocabulary";

type Fields = Record<string, unknown>;

/** Each reader gives the field's value, or the input itself when it cannot tell what was meant. */
const text = (value: unknown) => (typeof value === "number" ? String(value) : value);
/** Projects are matched by name, so a stray space would make one that no filter or cap finds. */
const name = (value: unknown) => (typeof value === "string" ? value.trim() : text(value));
const isTrimmed = (value: string) => value === value.trim();
const time = (value: unknown) => toUtc(value) ?? value;
const isWord = (value: unknown) => typeof value === "string" || typeof value === "number";
const words = (value: unknown) => ([value].flat().every(isWord) ? asWords("", value) : value);

const READERS: Record<keyof Todo, (value: unknown) => unknown> = {
  id: text,
  title: text,
  notes: text,
  project: name,
  tags: words,
  priority: (value) => findWord(value, PRIORITIES) ?? value,
  status: (value) => findWord(value, STATUSES) ?? value,
  source: text,
  createdAt: time,
  updatedAt: time,
  closedAt: time,
  blockedBy: words,
  owner: text,
  due: time,
  until: time,
  evidence: text,
};

export const blankTodo = (id: string, at: string): Todo => ({
  id,
  title: "",
  notes: "",
  project: "",
  tags: [],
  priority: "med",
  status: "open",
  source: "",
  createdAt: at,
  updatedAt: at,
  closedAt: null,
});

/** Versions 1 and 2 have `text` in place of a title and notes. */
function withTitle(record: Fields): Fields {
  const { text: old, ...rest } = record;
  return typeof old === "string" && record.title === undefined ? { ...splitTitle(old), ...rest } : record;
}

function readFields(record: Fields): [string, unknown][] {
  return Object.entries(withTitle(record)).flatMap(([key, value]): [string, unknown][] => {
    if (!Object.hasOwn(READERS, key)) return [[key, value]];
    return value !== 0 && isBlank(value) ? [] : [[key, READERS[key as keyof Todo](value)]];
  });
}

const blankFor = (record: unknown, { createdAt, updatedAt }: Fields, now: string) =>
  blankTodo(idFromOrigin(JSON.stringify(record)), toUtc(createdAt) ?? toUtc(updatedAt) ?? now);

/**
 * A record of any version, or one typed by hand, as a version 3 todo. Missing fields get their blanks, and a
 * missing id is derived from the record. Gives nothing when a field cannot be understood.
 */
export function readTodo(record: unknown, now: string): Todo | undefined {
  if (isTodo(record) && isTrimmed(record.project)) return record;
  if (!isObject(record)) return undefined;
  const fields = Object.fromEntries(readFields(record));
  const todo = { ...blankFor(record, fields, now), ...fields };
  return fields.title !== undefined && isTodo(todo) ? todo : undefined;
}

/** The best todo that can be made of a malformed record. What cannot be understood goes into the notes. */
export function rescueTodo(record: unknown, now: string): Todo | undefined {
  const source = typeof record === "string" ? { text: record } : record;
  if (!isObject(source) || isBlank(source)) return undefined;
  const fields = readFields(source);
  const blank = { ...blankFor(record, Object.fromEntries(fields), now), title: "(untitled)" };
  const fits = ([key, value]: [string, unknown]) => isTodo({ ...blank, [key]: value });
  const todo = { ...blank, ...Object.fromEntries(fields.filter(fits)) };
  const rest = fields.filter((field) => !fits(field)).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return { ...todo, notes: [todo.notes, ...rest].filter(Boolean).join("\n") };
}

/** A registry entry with its missing fields filled in, or nothing when it cannot be understood. */
export function readProject(record: unknown, now: string): Project | undefined {
  if (isProject(record) && isTrimmed(record.name)) return record;
  if (!isObject(record)) return undefined;
  const { maxOpen = null } = record;
  const cap = typeof maxOpen === "string" && /^\d+$/.test(maxOpen) ? Number(maxOpen) : maxOpen;
  const project = { createdAt: now, updatedAt: now, ...record, name: name(record.name), maxOpen: cap };
  return isProject(project) ? project : undefined;
}
