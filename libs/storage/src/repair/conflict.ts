// A file that is kept in git can get conflict markers.
import { TodoError } from "@pi-docket/domain";
import type { Collection, Item } from "../collections";
import { decodeDamaged } from "../decode";
import type { FileContent } from "../files";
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

/** The version that both sides most likely started from: one that is older than both, and the least far from them. */
function commonBase(first: Item, second: Item, known: readonly Item[]): Item | null {
  const toFirst = distanceFrom(first);
  const toSecond = distanceFrom(second);
  const older = known.filter(({ updatedAt }) => updatedAt < first.updatedAt && updatedAt < second.updatedAt);
  const scored = older.map((record) => ({ record, distance: toFirst(record) + toSecond(record) }));
  return scored.sort((a, b) => a.distance - b.distance)[0]?.record ?? null;
}

/** Every record of both sides. Where both have one, the later wins, and keeps what the other added. */
export function bothSides(collection: Collection<Item>, path: string, file: FileContent, past: Past): Inspection<Item> {
  const ours = inspect(collection, path, sideOf(file, "<"));
  const theirs = inspect(collection, path, sideOf(file, "="));
  if (ours.damage ?? theirs.damage)
    throw new TodoError("INVALID", `${path} has a merge conflict whose sides are not JSON. Resolve it by hand.`);
  for (const [key, their] of theirs.byKey) {
    const our = ours.byKey.get(key) ?? their;
    const isOursLater = our.updatedAt >= their.updatedAt;
    const known = past.versionsOf(key).flatMap(({ record }) => record ?? []);
    const edit = { before: our === their ? null : commonBase(our, their, known), after: isOursLater ? their : our };
    ours.byKey.set(key, applyEdit(isOursLater ? our : their, edit) ?? our);
  }
  return { ...ours, malformed: [...ours.malformed, ...theirs.malformed] };
}
