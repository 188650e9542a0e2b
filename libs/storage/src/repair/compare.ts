// Tells, for a file that another program wrote, which differences are that program's own changes, and which are
// there only because it started from an older version.
import { isDeepStrictEqual } from "node:util";
import type { Edit, Item } from "../collections";
import type { Inspection } from "./inspect";
import { distanceFrom, hasPartOf, noteLinesOf } from "./merge";
import type { Past, PastVersion } from "./past";

/** A program that writes this soon after a change may have read the file before it. */
const RACE_MS = 10_000;

/** What Docket did to one record, and the file lacks. */
export interface Lacking extends Edit<Item> {
  /** The names of the transactions, oldest first. */
  ops: string[];
  /** `unfinished` never reached the file, and `recent` was made just before the file was written. */
  age: "unfinished" | "recent" | "old";
  isDestroyed?: boolean;
}

export interface Comparison {
  /** The other program's changes, each from the version that it started with. */
  own: Edit<Item>[];
  lacking: Lacking[];
  /** Whether the program put new times on records as it saved the file. An editor does not. */
  setsTimes: boolean;
}

export interface Surroundings {
  past: Past;
  /** The last transaction that the files are known to hold. */
  applied: number;
  /** The todo as the archive has it, for one of the live file. */
  archived(key: string): Item | undefined;
}

/** The place in `records` of the one most like `record`. Of equals, that with the same time wins, and then the first. */
function closestIndex(record: Item, records: readonly (Item | null)[]): number {
  const distanceTo = distanceFrom(record);
  let best = { index: -1, score: Infinity };
  for (const [index, candidate] of records.entries()) {
    if (!candidate) continue;
    const score = distanceTo(candidate) + (candidate.updatedAt === record.updatedAt ? 0 : 0.5);
    if (score < best.score) best = { index, score };
  }
  return best.index;
}

/** The place in `records`, newest first, of the oldest that is followed by a line of notes that `record` has missed. */
function missedNoteIndex(record: Item, records: readonly (Item | null)[]): number {
  const seen = noteLinesOf(record);
  const missed = [...noteLinesOf(records[0])].filter((line) => !seen.has(line));
  if (missed.length === 0) return -1;
  const lines = records.map(noteLinesOf);
  const gainsLine = (index: number) => missed.some((line) => lines[index - 1]?.has(line) && !lines[index]?.has(line));
  return records.findLastIndex((version, index) => version !== null && gainsLine(index));
}

export function compare(found: Inspection<Item>, { past, applied, archived }: Surroundings): Comparison {
  const comparison: Comparison = { own: [], lacking: [], setsTimes: false };

  function ageOf(entry?: PastVersion["replacedBy"]): Lacking["age"] {
    if (!entry) return "old";
    if (entry.seq > applied) return "unfinished";
    return Math.abs(found.modified - Date.parse(entry.at)) <= RACE_MS ? "recent" : "old";
  }

  /** Records that the file lacks everything since the last of `versions`. */
  function lacksSince(key: string, versions: readonly PastVersion[], after: Item | null): void {
    const ops = versions.map(({ replacedBy }) => replacedBy.op).reverse();
    const oldest = versions.at(-1);
    comparison.lacking.push({ key, before: oldest?.record ?? null, after, ops, age: ageOf(oldest?.replacedBy) });
  }

  /** Docket has the record, and the file does not. */
  function explainAbsent(key: string, committed: Item): void {
    const versions = past.versionsOf(key);
    const added = versions.findIndex(({ record }) => !record);
    const isUnfinished = ageOf(versions[added]?.replacedBy) === "unfinished";
    const wasArchived = !isUnfinished && (archived(key)?.updatedAt ?? "") >= committed.updatedAt;
    if (added < 0 || wasArchived) comparison.own.push({ key, before: committed, after: null });
    else lacksSince(key, versions.slice(0, added + 1), committed);
  }

  /** The file has a record of which the journal has no version. */
  function explainUnknown(key: string, record: Item): void {
    const destruction = past.destructionOf(key);
    const removal = { key, before: record, after: null };
    if (destruction)
      comparison.lacking.push({ ...removal, ops: ["hard prune"], age: ageOf(destruction.entry), isDestroyed: true });
    else if ((archived(key)?.updatedAt ?? "") >= record.updatedAt)
      comparison.lacking.push({ ...removal, ops: ["prune"], age: "old" });
    else addOwn({ key, before: null, after: record }, true);
  }

  function addOwn(edit: Edit<Item> & { after: Item }, hasNewTime: boolean): void {
    comparison.own.push(edit);
    const lead = Date.parse(found.header.updatedAt) - Date.parse(edit.after.updatedAt);
    if (hasNewTime && lead >= 0 && lead < 1000) comparison.setsTimes = true;
  }

  /** The file's record is not Docket's. `base` is the version that its writer most likely started from. */
  function explainChanged(key: string, record: Item, committed: Item | null): void {
    const versions = past.versionsOf(key);
    const known = [committed, ...versions.map((version) => version.record)];
    const recent = versions.filter(({ replacedBy }) => ageOf(replacedBy) !== "old");
    const closest = closestIndex(record, known);
    // A writer that races again and again has versions that the journal never saw, so likeness alone can mislead.
    const isKnown = isDeepStrictEqual(record, known[closest]);
    const missedAt = isKnown ? -1 : missedNoteIndex(record, known.slice(0, recent.length + 1));
    const index = Math.max(closest, missedAt);
    const base = known[index];
    if (!base) return explainUnknown(key, record);

    const since = versions.slice(0, index);
    const hasNewTime = !known.some((version) => version?.updatedAt === record.updatedAt);
    const isBehind = committed !== null && record.updatedAt < committed.updatedAt;
    const isOlderThanJournal = hasNewTime && isBehind && (index === 0 || record.updatedAt < base.updatedAt);
    if (isOlderThanJournal && recent.length === 0) {
      comparison.lacking.push({ key, before: record, after: committed, ops: [], age: "old" });
      return;
    }
    // An old version with nothing new but its time was changed back on purpose.
    const isEditOfBase = distanceFrom(record)(base) > 0 && !hasPartOf(record, base, committed);
    const startedFromBase =
      index > 0 && (record.updatedAt === base.updatedAt || isBehind || isEditOfBase || missedAt > 0);
    if (startedFromBase) lacksSince(key, since, committed);
    // Whatever becomes of the earlier changes, those that never reached the file are due.
    const unfinished = since.filter(({ replacedBy }) => ageOf(replacedBy) === "unfinished");
    if (unfinished.length > 0 && unfinished.length < since.length) lacksSince(key, unfinished, committed);
    const before = startedFromBase ? base : committed;
    if (!isDeepStrictEqual(before, record)) addOwn({ key, before, after: record }, hasNewTime);
  }

  const committed = past.committed.byKey;
  for (const [key, record] of found.byKey)
    if (!isDeepStrictEqual(record, committed.get(key))) explainChanged(key, record, committed.get(key) ?? null);
  for (const [key, record] of committed)
    if (!found.byKey.has(key) && !found.malformedKeys.has(key)) explainAbsent(key, record);
  return comparison;
}
