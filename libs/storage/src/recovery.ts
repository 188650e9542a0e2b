// Brings the files and the journal back into agreement, after a crash or after someone else has written.
import { isDeepStrictEqual } from "node:util";
import { isObject, plural, type Todo } from "@pi-docket/domain";
import { advance, backUp, finishDestroying, type Stamps } from "./checkpoint";
import { type CollectionName, NAMES, type Records } from "./collections";
import { type FileContent, readFile, stampOf, writeDurably } from "./files";
import type { Folder } from "./folder";
import { inspect, type Inspection } from "./inspect";
import type { Entry } from "./journal-lines";
import { serialize } from "./layout";
import { adoptLegacyFile, legacyFile } from "./legacy";
import { keepSnapshot, setAside } from "./side-files";
import { Table } from "./table";
import { publishOrder } from "./transaction";

type Item = Records[CollectionName];

interface Examination extends Omit<Inspection<Item>, "byKey"> {
  name: CollectionName;
  file?: FileContent;
  /** What the file should hold now. */
  table: Table<Item>;
  /** What Docket last committed, and the file no longer has. */
  missing: Item[];
}

/**
 * Others write without the journal, so a record is touched only if it still equals its "before".
 * Tells whether any was.
 */
function replay(name: CollectionName, byKey: Map<string, Item>, entries: readonly Entry[]): boolean {
  let touched = 0;
  for (const { changes, destroyed = [] } of entries) {
    if (name !== "projects") touched += destroyed.filter((id) => byKey.delete(id)).length;
    for (const { in: target, key, before, after } of changes) {
      if (target !== name || !isDeepStrictEqual(byKey.get(key) ?? null, before)) continue;
      if (after) byKey.set(key, after);
      else byKey.delete(key);
      touched++;
    }
  }
  return touched > 0;
}

/** With a later `updatedAt`, so that no copy loaded earlier passes for it. */
const asNewVersion = (table: Table<Item>) => table.with([], new Date());

function examine(folder: Folder, name: CollectionName, unfinished: readonly Entry[]): Examination {
  const { path: ownPath, backupPath, collection, mark } = folder.document(name);
  const path = (name === "live" && legacyFile(folder)) || ownPath;
  const file = readFile(path);
  const found = inspect(collection, path, file);
  const committed = inspect(collection, backupPath, readFile(backupPath));
  replay(name, committed.byKey, [...folder.journal.entriesAfter(mark()?.backup ?? 0)].reverse());
  const isBehind = replay(name, found.byKey, unfinished);

  if (found.damage) {
    // What is intact in the damaged file may be an edit by hand, made after the last commit.
    for (const [key, record] of found.byKey) {
      if (record.updatedAt >= (committed.byKey.get(key)?.updatedAt ?? "")) committed.byKey.set(key, record);
    }
    return { ...found, name, file, table: asNewVersion(new Table(collection, committed)), missing: [] };
  }
  const setAsideKeys = new Set(found.malformed.filter(isObject).map((record) => record[collection.keyField]));
  const missing = [...committed.byKey]
    .filter(([key]) => !found.byKey.has(key) && !setAsideKeys.has(key))
    .map(([, record]) => record);
  const table = new Table(collection, found);
  return { ...found, name, file, table: isBehind ? asNewVersion(table) : table, missing };
}

function keepWhatIsBad(folder: Folder, { name, file, header, damage, malformed, table }: Examination): void {
  const { path, collection } = folder.document(name);
  if (file && damage) {
    const copy = setAside(path, "bad", file.bytes);
    folder.notices.raise({
      text: `${path} was damaged (${damage}). It is kept as ${copy}, and ${plural(table.all().length, "record")} came back. An edit by hand in the damaged part is only in that copy.`,
    });
  } else if (malformed.length) {
    const copy = setAside(path, "bad", serialize(collection, header, malformed));
    const command = name === "projects" ? undefined : ["doctor", "--repair"];
    folder.notices.raise({
      text: `Set aside ${plural(malformed.length, "malformed record")} of ${path} in ${copy}.`,
      command,
    });
  }
}

function reportUnclean({ notices }: Folder, paths: readonly string[]): void {
  if (paths.length) notices.raise({ text: `A hard prune could not clean ${paths.join(", ")}.` });
}

export const isSettled = (folder: Folder): boolean =>
  !folder.journal.isUnfinished && !legacyFile(folder) && !NAMES.some((name) => folder.documents[name].isForeign());

/**
 * Afterwards every file is whole, valid, in Docket's layout and known to the journal. Needs the lock.
 * Every file is examined before any is written, so an error in one changes nothing. Safe to interrupt and repeat.
 */
export function settle(folder: Folder, { distrust = false } = {}): void {
  const { journal, documents } = folder;
  journal.refresh();
  if (!distrust && isSettled(folder)) return;
  adoptLegacyFile(folder);
  const unfinished = journal.unfinishedEntries();
  const order = publishOrder(unfinished.flatMap(({ changes }) => changes));
  const suspects = order.filter((name) => distrust || journal.isUnfinished || documents[name].isForeign());
  const examined = suspects.map((name) => examine(folder, name, unfinished));

  const tableOf = (name: CollectionName) =>
    examined.find((found) => found.name === name)?.table ?? documents[name].read();
  const missing = examined.flatMap((found) => (found.name === "projects" ? [] : (found.missing as Todo[])));
  keepSnapshot(
    folder,
    missing.filter(({ id }) => !tableOf("live").get(id) && !tableOf("archive").get(id)),
  );
  for (const found of examined) keepWhatIsBad(folder, found);

  const stamps: Stamps = {};
  for (const { name, file, table, missing } of examined) {
    const isUnused = !file && table.all().length + missing.length === 0 && !documents[name].mark();
    if (!isUnused)
      stamps[name] = file?.bytes.equals(table.bytes) ? file.stamp : writeDurably(documents[name].path, table.bytes);
  }
  const checkpoint = backUp(folder, advance(journal.checkpoint, unfinished, stamps), suspects);
  const destroyed = unfinished.flatMap((entry) => entry.destroyed ?? []);
  journal.dropTornLine();
  if (destroyed.length)
    finishDestroying(folder, checkpoint, { ids: new Set(destroyed), titles: [] }, (paths) =>
      reportUnclean(folder, paths),
    );
  else journal.markApplied(checkpoint);
  for (const { name, table } of examined) folder.document(name).serve(table, stamps[name]);
}

/** Serves what `settle` would write, for a folder that cannot be written to. */
export function settleInMemory(folder: Folder): void {
  const unfinished = folder.journal.unfinishedEntries();
  for (const name of NAMES) {
    const document = folder.document(name);
    const stamp = stampOf(document.path);
    document.serve(examine(folder, name, unfinished).table, stamp);
  }
}
