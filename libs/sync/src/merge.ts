// The three-way merge of one todo. It is pure, and knows the fields only through their table.
import { isDeepStrictEqual as isEqual } from "node:util";
import { FIELD_NAMES, type FieldName, fieldOf, FIELDS, type Merge, type Todo, withoutUnused } from "@pi-docket/domain";
import { mergeNotes } from "./merge-notes";

type Fields = Partial<Todo> & Record<string, unknown>;

interface Sides {
  base: Fields;
  local: Fields;
  remote: Fields;
}

/** A value that one side set, and that gave way to the other side's. */
export interface Conflict {
  field: string;
  lost: unknown;
}

const HOLDER = ["owner", "ownerMachine"];

const isField = (key: string): key is FieldName => Object.hasOwn(FIELDS, key);
const kindOf = (key: string): Merge => (isField(key) ? fieldOf(key).merge : "value");

/** Of two edits in one millisecond, every machine picks the same. */
function laterSide({ local, remote }: Sides, key: string): Fields {
  const rank = (side: Fields) => `${side.updatedAt} ${JSON.stringify(side[key])}`;
  return rank(local) > rank(remote) ? local : remote;
}

/** The side to follow when at most one has changed the keys, or both have in the same way. */
function undisputedSide({ base, local, remote }: Sides, keys: readonly string[]): Fields | undefined {
  const agree = (one: Fields, other: Fields) => keys.every((key) => isEqual(one[key], other[key]));
  if (agree(local, base) || agree(local, remote)) return remote;
  return agree(remote, base) ? local : undefined;
}

/** The side whose status is kept, with the fields that go with it. */
function statusSide(sides: Sides): Fields {
  const { local, remote } = sides;
  const undisputed = undisputedSide(
    sides,
    FIELD_NAMES.filter((name) => kindOf(name) === "status"),
  );
  if (undisputed) return undisputed;
  if (local.status !== remote.status) {
    const done = [local, remote].find(({ status }) => status === "done");
    return undisputedSide(sides, ["status"]) ?? done ?? laterSide(sides, "status");
  }
  if (HOLDER.every((key) => local[key] === remote[key])) return laterSide(sides, "until");
  if (local.owner === undefined) return undisputedSide(sides, HOLDER) ?? remote;
  // A claim is won by its push.
  return remote.owner === undefined ? local : remote;
}

function mergeSet(base: string[] = [], local: string[] = [], remote: string[] = []): string[] {
  const inLocal = new Set(local);
  const inBoth = new Set(remote.filter((member) => inLocal.has(member)));
  const inBase = new Set(base);
  return [...new Set([...remote, ...local])].filter((member) => inBoth.has(member) || !inBase.has(member));
}

/** The value of a key that both sides have changed, each in its own way. */
function joined(key: string, sides: Sides): unknown {
  const values = [sides.base[key], sides.local[key], sides.remote[key]];
  const times = values.slice(1).sort();
  switch (kindOf(key)) {
    case "set":
      return mergeSet(...(values as string[][]));
    case "lines":
      return mergeNotes(...(values.map((text) => text ?? "") as [string, string, string]));
    case "earliest":
      return times[0];
    case "latest":
      return times[1];
    default:
      return laterSide(sides, key)[key];
  }
}

/** The value, if any, that a person set and the merge did not keep. */
function conflictIn(key: string, kept: unknown, sides: Sides): Conflict[] {
  const kind = kindOf(key);
  const isChosen = kind === "value" || (kind === "status" && fieldOf(key as FieldName).input !== undefined);
  const loser = [sides.local, sides.remote].find((side) => !isEqual(side[key], kept));
  if (!isChosen || !loser || isEqual(loser[key], sides.base[key])) return [];
  const wentWithStatus = kind === "status" && loser[key] === undefined;
  return wentWithStatus ? [] : [{ field: key, lost: loser[key] }];
}

export const labelOf = (key: string): string => (isField(key) && fieldOf(key).label) || key;

/** It names no time and no machine, so that a merge that is done twice writes it once. */
export function withSyncNote(todo: Todo, text: string): Todo {
  const line = `[sync] ${text}`;
  if (todo.notes.split("\n").includes(line)) return todo;
  return { ...todo, notes: todo.notes ? `${todo.notes}\n${line}` : line };
}

/** Notes go wherever the todo goes, so they never name a project: it may be private. */
function conflictNote({ field, lost }: Conflict): string {
  if (field === "project") return "Another edit moved it to another project.";
  const isCleared = lost === undefined || lost === "";
  return `Another edit ${isCleared ? `cleared ${labelOf(field)}` : `set ${labelOf(field)} to ${JSON.stringify(lost)}`}.`;
}

/** Joins two versions of a todo. With no `base`, every value that they have counts as newly set. */
export function mergeTodo(base: Todo | undefined, local: Todo, remote: Todo): { todo: Todo; conflicts: Conflict[] } {
  const sides: Sides = { base: base ?? {}, local, remote };
  const withStatus = statusSide(sides);
  const entries = Object.keys({ ...local, ...remote }).map((key): [string, unknown] => {
    const side = kindOf(key) === "status" ? withStatus : undisputedSide(sides, [key]);
    return [key, side ? side[key] : joined(key, sides)];
  });
  const conflicts = entries.flatMap(([key, kept]) => conflictIn(key, kept, sides));
  const merged = withoutUnused(Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Todo);
  return { todo: conflicts.map(conflictNote).reduce(withSyncNote, merged), conflicts };
}
