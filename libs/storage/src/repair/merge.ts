import { isDeepStrictEqual } from "node:util";
import type { Edit } from "../collections";

type Fields = Record<string, unknown>;

/** These make sense only with the status that set them. */
const OF_STATUS = ["closedAt", "owner", "until"];

const membersOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const linesOf = (notes: unknown) => (typeof notes === "string" && notes ? notes.split("\n") : []);

/** `current`, with what `after` has added to `before`. */
function withAdded<Member>(current: Member[], before: Member[], after: Member[]): Member[] {
  const known = new Set([...current, ...before]);
  return [...current, ...after.filter((member) => !known.has(member))];
}

function mergeFields(current: Fields, before: Fields, after: Fields): Fields {
  const merged = { ...current };
  const isChanged = (side: Fields, field: string) => !isDeepStrictEqual(side[field], before[field]);
  const clashes = (field: string) => isChanged(current, field) && !isDeepStrictEqual(current[field], after[field]);
  const changed = Object.keys({ ...before, ...after }).filter((field) => isChanged(after, field));
  const keepsStatus = changed.includes("status") && clashes("status");
  const overruled: string[] = [];
  for (const field of changed) {
    if (keepsStatus && OF_STATUS.includes(field)) continue;
    if (!clashes(field)) merged[field] = after[field];
    else if (field === "notes")
      merged.notes = withAdded(linesOf(current.notes), linesOf(before.notes), linesOf(after.notes)).join("\n");
    else if (Array.isArray(after[field]))
      merged[field] = withAdded(membersOf(current[field]), membersOf(before[field]), membersOf(after[field]));
    else if (!field.endsWith("At"))
      overruled.push(`Another change set ${field} to ${JSON.stringify(after[field] ?? null)}.`);
  }
  if (overruled.length && "notes" in merged) merged.notes = withAdded(linesOf(merged.notes), [], overruled).join("\n");
  merged.updatedAt = [current.updatedAt, after.updatedAt].sort().at(-1);
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== undefined));
}

/**
 * Makes an edit to a record that may have changed since, field by field. Notes and lists keep what both added.
 * Where both set one field, the record's value stays and the other goes into the notes. A changed record is not removed.
 */
export function applyEdit<Item extends object>(
  current: Item | null,
  { before, after }: Omit<Edit<Item>, "key">,
): Item | null {
  if (!current || isDeepStrictEqual(current, before)) return after;
  if (!after || isDeepStrictEqual(current, after)) return current;
  return mergeFields(current as Fields, (before ?? {}) as Fields, after as Fields) as Item;
}

/** What a record says, apart from when: each field's value, each line of its notes and each member of its lists. */
function factsOf(record: object): Set<string> {
  const facts = Object.entries(record).flatMap(([field, value]: [string, unknown]) => {
    if (field === "updatedAt") return [];
    const parts = field === "notes" ? linesOf(value) : [value].flat();
    return parts.map((part) => `${field} ${JSON.stringify(part)}`);
  });
  return new Set(facts);
}

/** Gives a measure of how far any other version of a record is from this one. Zero means the same but for the time. */
export function distanceFrom(record: object): (other: object) => number {
  const facts = factsOf(record);
  return (other) => {
    const otherFacts = factsOf(other);
    const shared = [...otherFacts].filter((fact) => facts.has(fact)).length;
    return facts.size + otherFacts.size - 2 * shared;
  };
}

/** Whether a record has any of what changed from `before` to `after`. If so, its writer had seen that change. */
export function hasPartOf(record: object, before: object, after: object | null): boolean {
  const facts = factsOf(record);
  const earlier = factsOf(before);
  return [...factsOf(after ?? {})].some((fact) => !earlier.has(fact) && facts.has(fact));
}

/** The lines of a record's notes. */
export const noteLinesOf = (record: object | null | undefined): Set<string> =>
  new Set(linesOf((record as Fields | null | undefined)?.notes));
