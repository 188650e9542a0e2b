// Works out what the files should hold, and writes nothing.
import { isDeepStrictEqual } from "node:util";
import type { Todo } from "@pi-docket/domain";
import type { CollectionName, Edit, Item } from "../collections";
import { type FileContent, readFile, sleep } from "../files";
import type { Folder } from "../folder";
import type { Entry } from "../journal-lines";
import { Table } from "../table";
import { compare, type Comparison, type Lacking, type Surroundings } from "./compare";
import { bothSides, conflictError, conflictLine, editsForArchived } from "./conflict";
import { inspect, type Inspection } from "./inspect";
import { legacyFile } from "./legacy";
import { Mending } from "./mending";
import { leftByDeadWriter, type Overwritten, readOverwritten } from "./overwritten";
import { Past } from "./past";

/** How long a program that writes a file in place is given to finish. */
const WRITE_MS = 50;

interface Reading {
  name: CollectionName;
  file?: FileContent;
  found: Inspection<Item>;
  past: Past;
  /** The file has conflict markers, and `found` is both of its sides. */
  isConflict?: boolean;
}

export interface Examination extends Reading {
  /** What the file should hold now. */
  table: Table<Item>;
  /** What Docket last committed, and the file no longer has. */
  missing: Item[];
  /** The edits that `table` has because two writers raced, or had a conflict. They are not in the journal yet. */
  merged: Edit<Item>[];
  /** Todos of a hard prune that a racing writer brought back, which `table` lacks again. */
  destroyedAgain: Todo[];
  /** Changes that an older copy took back. Whether to make them again is the person's choice. */
  takenBack: Lacking[];
  overwritten: Overwritten[];
}

export interface ExamineOptions {
  unfinished: readonly Entry[];
  mergeConflicts?: boolean;
}

function read(folder: Folder, name: CollectionName, { mergeConflicts }: ExamineOptions): Reading {
  const { path: ownPath, collection } = folder.document(name);
  const path = (name === "live" && legacyFile(folder)) || ownPath;
  // The file is read last, to leave another writer little time before it is replaced.
  const past = new Past(folder, name);
  let file = readFile(path);
  let found = inspect(collection, path, file);
  for (let waited = 0; found.damage && waited < WRITE_MS && Date.now() - found.modified < WRITE_MS; waited += 10) {
    sleep(10);
    file = readFile(path);
    found = inspect(collection, path, file);
  }
  const line = file && found.damage ? conflictLine(file) : 0;
  if (!file || !line) return { name, file, found, past };
  if (!mergeConflicts) throw conflictError(path, line);
  return { name, file, found: bothSides(collection, path, file, past), past, isConflict: true };
}

/** What Docket committed, and whatever is intact in the damaged file and may be a later edit by hand. */
function rebuild({ found, past }: Reading, unfinished: readonly Entry[]): Map<string, Item> {
  const decided = new Set(unfinished.flatMap(({ changes }) => changes.map(({ key }) => key)));
  const byKey = new Map(past.committed.byKey);
  for (const [key, record] of found.byKey) {
    const committed = byKey.get(key);
    if (decided.has(key) || isDeepStrictEqual(record, committed)) continue;
    const isOld = past.recordsOf(key).some((version) => isDeepStrictEqual(version, record));
    const isLater = committed ? record.updatedAt >= committed.updatedAt : !past.destructionOf(key);
    if (isLater && !isOld) byKey.set(key, record);
  }
  return byKey;
}

/**
 * An editor leaves the file's `updatedAt` as it was, so with Docket's last one the edit is the person's will.
 * A file with new changes, or a new time, is from a writer that raced. Anything else is an older copy.
 */
function kindOfWrite(
  { file, found }: Reading,
  { own, setsTimes }: Comparison,
  ownTime?: string,
): "edit" | "race" | "copy" {
  const { updatedAt } = found.header;
  if (!file || (updatedAt === ownTime && !setsTimes)) return "edit";
  return own.length > 0 || (ownTime !== undefined && updatedAt > ownTime) ? "race" : "copy";
}

/** What to do about each of Docket's changes that the file lacks. Those that an edit by hand removed are in neither list. */
function sortLacking(
  reading: Reading,
  surroundings: Surroundings,
  ownTime?: string,
): { due: Lacking[]; takenBack: Lacking[] } {
  if (reading.found.damage) return { due: [], takenBack: [] };
  const comparison = compare(reading.found, surroundings);
  const kind = kindOfWrite(reading, comparison, ownTime);
  const isDue = ({ age }: Lacking) =>
    reading.isConflict || age === "unfinished" || (age === "recent" && kind === "race");
  return {
    due: comparison.lacking.filter(isDue),
    takenBack: kind === "edit" ? [] : comparison.lacking.filter((lacking) => !isDue(lacking)),
  };
}

function examine(
  folder: Folder,
  reading: Reading,
  surroundings: Surroundings,
  { unfinished }: ExamineOptions,
): Examination {
  const { name, found, past, isConflict } = reading;
  const document = folder.document(name);
  const mending = new Mending(found.damage ? rebuild(reading, unfinished) : new Map(found.byKey));
  const { byKey } = mending;

  const { due, takenBack } = sortLacking(reading, surroundings, document.lastWrite()?.updatedAt);
  for (const lacking of due) {
    if (lacking.age === "unfinished" || lacking.isDestroyed) mending.replay(lacking);
    else mending.merge(lacking);
  }
  const overwritten = readOverwritten(document, surroundings);
  const wasBeingReplaced = unfinished.at(-1)?.changes.some((change) => change.in === name);
  const othersEdits = [
    ...(isConflict ? editsForArchived(byKey, surroundings) : []),
    ...overwritten.flatMap(({ edits }) => edits),
    ...(wasBeingReplaced ? leftByDeadWriter(document, surroundings) : []),
  ];
  for (const edit of othersEdits) mending.merge(edit);

  const table = new Table(document.collection, { header: (found.damage ? past.committed : found).header, byKey });
  const isChanged = mending.isChanged || isConflict || found.damage;
  const isMissing = (key: string) => !byKey.has(key) && !found.malformedKeys.has(key);
  return {
    ...reading,
    missing: [...past.committed.byKey].filter(([key]) => isMissing(key)).map(([, record]) => record),
    // With a later `updatedAt`, so that no copy loaded earlier passes for it.
    table: isChanged ? table.next([], new Date()) : table,
    merged: [...mending.merged.values()],
    destroyedAgain: due.filter(({ isDestroyed }) => isDestroyed).map(({ before }) => before as Todo),
    takenBack,
    overwritten,
  };
}

export function examineAll(folder: Folder, names: readonly CollectionName[], options: ExamineOptions): Examination[] {
  const readings = names.map((name) => read(folder, name, options));
  const archive = readings.find(({ name }) => name === "archive");
  const { applied, files } = folder.journal.checkpoint;

  function archived(key: string): Item | undefined {
    if (archive) return archive.found.byKey.get(key);
    return folder.archiveIndex().mayHave(key) ? folder.documents.archive.read().get(key) : undefined;
  }

  return readings.map((reading) => {
    const isLive = reading.name === "live" && files.live !== undefined;
    return examine(
      folder,
      reading,
      { past: reading.past, applied, archived: isLive ? archived : () => undefined },
      options,
    );
  });
}
