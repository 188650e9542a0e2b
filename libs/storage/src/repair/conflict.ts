// A file that is kept in git can get conflict markers.
import { isDeepStrictEqual } from "node:util";
import { TodoError } from "@pi-docket/domain";
import type { Collection, Edit, Item } from "../collections";
import { decodeDamaged } from "../decode";
import type { FileContent } from "../files";
import type { Surroundings } from "./compare";
import { inspect, type Inspection } from "./inspect";
import { applyEdit, distanceFrom } from "./merge";
import type { Past } from "./past";

/** No line of JSON can start like this. */
const MARKER = /^(<{7}|\|{7}|={7}|>{7})/;

const linesIn = ({ bytes }: FileContent) => decodeDamaged(bytes).split("\n");

/** The line of the first marker, counted from 1, or 0. */
export const conflictLine = (file: FileContent): number => linesIn(file).findIndex((line) => MARKER.test(line)) + 1;

export const conflictError = (path: string, line: number): TodoError =>
  new TodoError(
    "INVALID",
    `${path} has a merge conflict, marked on line ${line}, and is left as it is. Resolve it by hand, or have Docket keep both sides.`,
    ["doctor", "--repair"],
  );

/** The file as one side had it. That side's lines follow the marker that starts with `sign`. */
function sideOf(file: FileContent, sign: "<" | "="): FileContent {
  const kept: string[] = [];
  let section = ">";
  for (const line of linesIn(file)) {
    if (MARKER.test(line)) section = line.charAt(0);
    else if (section === ">" || section === sign) kept.push(line);
  }
  return { ...file, bytes: Buffer.from(kept.join("\n")) };
}

/** The version that both sides most likely started from: one that is no later than either, and the least far from them. */
function commonBase(earlier: Item, later: Item, known: readonly Item[]): Item | null {
  const toEarlier = distanceFrom(earlier);
  const toLater = distanceFrom(later);
  const older = known.filter(({ updatedAt }) => updatedAt < earlier.updatedAt);
  const scored = older.map((record) => ({ record, distance: toEarlier(record) + toLater(record) }));
  const isAsCreated = earlier.updatedAt === earlier.createdAt && known.some((each) => isDeepStrictEqual(each, earlier));
  return isAsCreated ? earlier : (scored.sort((a, b) => a.distance - b.distance)[0]?.record ?? null);
}

/** Two versions of one record. The later wins, and keeps what the other added. */
function bothVersions(ours: Item, theirs: Item, known: readonly Item[]): Item {
  const isOursLater = ours.updatedAt >= theirs.updatedAt;
  const later = isOursLater ? ours : theirs;
  const earlier = isOursLater ? theirs : ours;
  return applyEdit(later, { before: commonBase(earlier, later, known), after: earlier }) ?? later;
}

/** Every record of both sides. */
export function bothSides(collection: Collection<Item>, path: string, file: FileContent, past: Past): Inspection<Item> {
  const ours = inspect(collection, path, sideOf(file, "<"));
  const theirs = inspect(collection, path, sideOf(file, "="));
  if (ours.damage ?? theirs.damage)
    throw new TodoError("INVALID", `${path} has a merge conflict whose sides are not JSON. Resolve it by hand.`);
  for (const [key, their] of theirs.byKey) {
    const our = ours.byKey.get(key);
    ours.byKey.set(key, our ? bothVersions(our, their, past.recordsOf(key)) : their);
  }
  return { ...ours, malformed: [...ours.malformed, ...theirs.malformed] };
}

/** A todo that one side archived is still live on the other. It stays so only for what that other side changed. */
export function editsForArchived(live: ReadonlyMap<string, Item>, { past, archived }: Surroundings): Edit<Item>[] {
  return [...live].flatMap(([key, record]) => {
    const moved = archived(key);
    if (!moved) return [];
    const known = past.recordsOf(key);
    // Docket knows that version, and what came after it.
    if (known.some((version) => isDeepStrictEqual(version, moved))) return [];
    const merged = bothVersions(record, moved, known);
    return { key, before: record, after: isDeepStrictEqual(merged, moved) ? null : merged };
  });
}
