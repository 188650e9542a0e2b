import { localTime, toUtc } from "./dates";
import { dateText } from "./due-dates";
import { TodoError } from "./errors";
import { checkEvidence } from "./evidence";
import { assertLength, asText, asWords } from "./loose-values";
import { listParameter, type Parameter, textParameter, wordParameter } from "./parameters";
import { parseDate } from "./parse-date";
import type { Todo } from "./schemas";
import { joinLines, label, LIMITS, listSome, oneLine, plural } from "./text";
import { findWord, parseWord, PRIORITIES, STATUSES } from "./vocabulary";

/** How two sides' changes to a field are joined when machines sync. */
export type Merge =
  /** One side's value is kept whole. */
  | "value"
  /** Member by member. */
  | "set"
  /** Both sides' lines are kept. */
  | "lines"
  /** It comes from the side whose status is kept. */
  | "status"
  | "earliest"
  | "latest";

export interface Field<Value> {
  /** What people call it, when that is not its name. */
  label?: string;
  /** The parameter that sets it. A field without one is kept by Docket. */
  input?: Parameter;
  /** The value to store for what a caller wrote. Refuses what is wrong. */
  read?(written: unknown, todo: Todo, now: Date): Value;
  /** What a value typed into the file means, or the value itself when that cannot be told. */
  mend(stored: unknown): unknown;
  /** On one line. */
  show(value: NonNullable<Value>): string;
  /** Whether `unset`, or a blank, clears it. */
  clearable?: boolean;
  merge: Merge;
  /** Whether it holds other todos' ids. */
  refers?: boolean;
}

export const cleanLabel = (field: string, value: unknown): string =>
  assertLength(field, joinLines(asText(field, value ?? "")), LIMITS.label);

function readTitle(written: unknown): string {
  const title = joinLines(asText("title", written ?? ""));
  if (!oneLine(title)) throw new TodoError("INVALID", "A todo needs a title.");
  return assertLength("title", title, LIMITS.title, "Put the detail in notes.");
}

/** In a filter, every project. */
export const ANY_PROJECT = "*";

export function readProjectName(written: unknown): string {
  const name = cleanLabel("project", written);
  if (name === ANY_PROJECT)
    throw new TodoError("INVALID", "* stands for every project, and cannot be the name of one.");
  return name;
}

function readTags(written: unknown): string[] {
  const tags = asWords("tags", written);
  if (tags.length > LIMITS.tags)
    throw new TodoError("LIMIT", `${tags.length} tags are over the limit of ${LIMITS.tags}.`);
  return tags.map((tag) => cleanLabel("tag", tag));
}

const isScalar = (value: unknown) => typeof value === "string" || typeof value === "number";
const mendText = (value: unknown) => (typeof value === "number" ? String(value) : value);
/** Names are matched exactly, so a stray space would make one that nothing finds. */
export const mendName = (value: unknown): unknown => (typeof value === "string" ? value.trim() : mendText(value));
const mendWords = (value: unknown) => ([value].flat().every(isScalar) ? asWords("", value) : value);
const mendTime = (value: unknown) => toUtc(value) ?? value;
const showWords = (words: string[]) => listSome(words, LIMITS.tags, label);

const DAYS = ["today", "tomorrow", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

export const dateParameter = (description: string, aliases?: string[]) =>
  textParameter({ description, aliases, valueName: "date", suggestions: DAYS });

/** Every field of a todo, in the order in which they are read and shown. */
export const FIELDS = {
  id: { mend: mendText, show: label, merge: "value" },
  title: {
    input: textParameter({ description: "The title, of 120 characters at most", aliases: ["subject", "content"] }),
    read: readTitle,
    mend: mendText,
    show: (title) => `"${oneLine(title)}"`,
    merge: "value",
  },
  notes: {
    input: textParameter({
      description: "The notes; - reads them from standard input",
      aliases: ["description", "details"],
    }),
    read: (written) => asText("notes", written).trim(),
    mend: mendText,
    show: (notes) => plural(notes.split("\n").length, "line"),
    clearable: true,
    merge: "lines",
  },
  status: {
    input: wordParameter(STATUSES, {
      description: "open, in_progress, parked, done or cancelled",
      valueName: "status",
    }),
    mend: (value) => findWord(value, STATUSES) ?? value,
    show: label,
    merge: "status",
  },
  priority: {
    input: wordParameter(PRIORITIES, { description: "low, med, high or critical", valueName: "level" }),
    read: (written) => parseWord("priority", written, PRIORITIES),
    mend: (value) => findWord(value, PRIORITIES) ?? value,
    show: label,
    merge: "value",
  },
  project: {
    input: textParameter({
      description: "The project; . means this repository's, and '' none",
      valueName: "name",
      short: "p",
    }),
    read: readProjectName,
    mend: mendName,
    show: label,
    clearable: true,
    merge: "value",
  },
  tags: {
    input: listParameter({
      description: "The tags; replaces the set",
      aliases: ["tag", "labels"],
      valueName: "a,b",
      singular: "tag",
      short: "t",
    }),
    read: readTags,
    mend: mendWords,
    show: showWords,
    clearable: true,
    merge: "set",
  },
  due: {
    input: dateParameter("When it is due, such as 2027-01-15, friday, jan 15, tomorrow 9am or 3d", [
      "dueDate",
      "deadline",
    ]),
    read: (written, _, now) => parseDate("due", asText("due", written), now),
    mend: mendTime,
    show: dateText,
    clearable: true,
    merge: "value",
  },
  until: {
    input: dateParameter("Stay parked until this date"),
    read: (written, _, now) => parseDate("until", asText("until", written), now),
    mend: mendTime,
    show: dateText,
    clearable: true,
    merge: "status",
  },
  owner: { mend: mendText, show: label, merge: "status" },
  ownerName: { label: "held by", mend: mendText, show: label, merge: "status" },
  ownerMachine: { label: "held on", mend: mendText, show: label, merge: "status" },
  claimedAt: { label: "claimed", mend: mendTime, show: localTime, merge: "status" },
  parent: {
    label: "part of",
    input: textParameter({ description: "The todo that this is a part of", valueName: "id", refers: true }),
    read: (written) => asText("parent", written),
    mend: mendName,
    show: label,
    clearable: true,
    merge: "value",
    refers: true,
  },
  blockedBy: {
    label: "blocked by",
    input: listParameter({
      description: "The todos that must finish first; replaces the set",
      aliases: ["dependsOn", "dependencies"],
      valueName: "ids",
      refers: true,
    }),
    read: (written) => asWords("blockedBy", written),
    mend: mendWords,
    show: showWords,
    clearable: true,
    merge: "set",
    refers: true,
  },
  evidence: {
    input: textParameter({ description: "What was checked" }),
    read: (written, { title }) => checkEvidence(asText("evidence", written), title),
    mend: mendText,
    show: (evidence) => oneLine(evidence, LIMITS.evidence),
    clearable: true,
    merge: "value",
  },
  source: {
    input: textParameter({ description: "Where the todo came from", valueName: "name" }),
    read: (written) => cleanLabel("source", written),
    mend: mendText,
    show: label,
    clearable: true,
    merge: "value",
  },
  createdAt: { label: "created", mend: mendTime, show: localTime, merge: "earliest" },
  updatedAt: { label: "updated", mend: mendTime, show: localTime, merge: "latest" },
  closedAt: { label: "closed", mend: mendTime, show: localTime, merge: "status" },
} satisfies { [Name in keyof Required<Todo>]: Field<Todo[Name]> };

export type FieldName = keyof Todo;

/** The fields that callers set. */
export type InputName = {
  [Name in FieldName]: (typeof FIELDS)[Name] extends { input: unknown } ? Name : never;
}[FieldName];

export const FIELD_NAMES = Object.keys(FIELDS) as FieldName[];

/** For code that treats every field alike. */
export const fieldOf = (name: FieldName) => FIELDS[name] as Field<unknown>;

export const INPUT_NAMES = FIELD_NAMES.filter((name): name is InputName => fieldOf(name).input !== undefined);

export const CLEARABLE = INPUT_NAMES.filter((name) => fieldOf(name).clearable);

/** The parameter of each field that callers set. */
export const FIELD_INPUTS = Object.fromEntries(INPUT_NAMES.map((name) => [name, FIELDS[name].input])) as {
  [Name in InputName]: (typeof FIELDS)[Name]["input"];
};

/** A todo with nothing set, in the order in which armory-todo stores its fields. The others are absent while unused. */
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

const BLANK = blankTodo("", "");

/** A field's value on one line, or nothing while it is unused. */
export function showField(todo: Todo, name: FieldName): string {
  const value = todo[name];
  return value?.length ? fieldOf(name).show(value) : "";
}

/** The todo without the optional fields that are unused. */
export function withoutUnused(todo: Todo): Todo {
  const isUnused = (name: string) =>
    Object.hasOwn(FIELDS, name) && !(name in BLANK) && !todo[name as FieldName]?.length;
  return Object.fromEntries(Object.entries(todo).filter(([name]) => !isUnused(name))) as Todo;
}

/** The todo with each id that it refers to replaced. An id for which `replace` gives nothing is dropped. */
export function withReferences(todo: Todo, replace: (id: string, field: FieldName) => string | undefined): Todo {
  const replaced = FIELD_NAMES.filter((name) => fieldOf(name).refers && todo[name]).map((name) => {
    const ids = [todo[name] as string | string[]].flat().flatMap((id) => replace(id, name) ?? []);
    return [name, Array.isArray(todo[name]) ? [...new Set(ids)] : ids[0]];
  });
  return replaced.length > 0 ? withoutUnused({ ...todo, ...Object.fromEntries(replaced) }) : todo;
}
