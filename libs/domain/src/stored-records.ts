import { toUtc } from "./dates";
import { blankTodo, type FieldName, FIELDS, mendName } from "./fields";
import { idFromOrigin } from "./ids";
import { isBlank, isObject } from "./loose-values";
import { isProject, isTodo, type Project, type Todo } from "./schemas";
import { splitTitle } from "./text";

type Fields = Record<string, unknown>;

const isTrimmed = (value: string) => value === value.trim();

/** Versions 1 and 2 have `text` in place of a title and notes. */
function withTitle(record: Fields): Fields {
  const { text: old, ...rest } = record;
  return typeof old === "string" && record.title === undefined ? { ...splitTitle(old), ...rest } : record;
}

function readFields(record: Fields): [string, unknown][] {
  return Object.entries(withTitle(record)).flatMap(([key, value]): [string, unknown][] => {
    if (!Object.hasOwn(FIELDS, key)) return [[key, value]];
    return value !== 0 && isBlank(value) ? [] : [[key, FIELDS[key as FieldName].mend(value)]];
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
  const project = { createdAt: now, updatedAt: now, ...record, name: mendName(record.name), maxOpen: cap };
  return isProject(project) ? project : undefined;
}
