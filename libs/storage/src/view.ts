import type { ArchiveSummary, Project } from "@pi-docket/domain";
import type { ArchiveIndex } from "./archive-index";
import type { CollectionName, Records } from "./collections";
import type { Document } from "./document";
import type { Folder } from "./folder";
import type { Entry, UNREADABLE } from "./journal-lines";
import { type Rows, type Searchable, type TodoRows, todoRows } from "./rows";
import type { Table } from "./table";

/** The store at one instant. Each file is read only when it is asked for. Records are shared: never change one. */
export interface View {
  live: TodoRows;
  /** During a move, a todo can be here and in `live`. The live one counts. */
  archive: TodoRows;
  projects: Rows<Project>;
  /** The document as it was read, without a transaction's changes. */
  table(name: CollectionName): Table<Records[CollectionName]>;
  /** Does not read the archive, and does not include a transaction's own changes. */
  archiveSummary(): ArchiveSummary & { closedTimes: ArrayLike<number> };
  /** The number of the last transaction. */
  seq: number;
  /** The journal's entries later than `seq`, newest first. */
  entriesAfter(seq: number): Iterable<Entry>;
  /** All of them, with `UNREADABLE` in place of each line that is damaged. For use under the lock. */
  entriesAndGaps(): Iterable<Entry | typeof UNREADABLE>;
  /** Every id that a hard prune has ever destroyed here. A todo may have been given one of them again since. */
  destroyedIds(): ReadonlySet<string>;
}

/** Thrown at a reader that reaches the archive after it changed: a todo may have moved between its two reads. */
export class ArchiveMoved extends Error {}

function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

const lazyRows = <Item>(rows: () => Searchable<Item>): Searchable<Item> => ({
  all: () => rows().all(),
  get: (key) => rows().get(key),
  where: (test, texts) => rows().where(test, texts),
});

/** The tables of one instant, from which a view or a transaction is made. */
export interface Snapshot extends Omit<View, CollectionName> {
  rows: { [Name in CollectionName]: Searchable<Records[Name]> };
  archiveSummary(): ArchiveIndex;
}

export function viewOf(folder: Folder): View {
  const { rows, ...rest } = snapshotOf(folder, folder.documents.archive.version(), (document) => document.read());
  return { ...rest, live: todoRows(rows.live), archive: todoRows(rows.archive), projects: rows.projects };
}

/** The store as Docket left it, whatever another program has written since. */
export function ownSnapshotOf(folder: Folder): Snapshot {
  const { archive } = folder.documents;
  return snapshotOf(folder, archive.version(archive.ownStamp), (document) => document.readOwn());
}

function snapshotOf(
  folder: Folder,
  archiveVersion: string,
  tableOf: <Item>(document: Document<Item>) => Table<Item>,
): Snapshot {
  const { documents, journal } = folder;
  const live = once(() => tableOf(documents.live));
  /** The live file is read while the archive is known to stand still, so that the two agree. */
  const consistently = <Value>(read: () => Value) =>
    once(() => {
      live();
      const value = read();
      if (documents.archive.version() !== archiveVersion) throw new ArchiveMoved();
      return value;
    });
  const archive = consistently(() => tableOf(documents.archive));
  const index = consistently(() => folder.archiveIndex());
  const projects = once(() => tableOf(documents.projects));
  const seq = journal.checkpoint.applied;
  return {
    rows: {
      live: lazyRows(live),
      archive: { ...lazyRows(archive), get: (id) => (index().mayHave(id) ? archive().get(id) : undefined) },
      projects: lazyRows(projects),
    },
    table: (name) => ({ live, archive, projects })[name](),
    archiveSummary: index,
    seq,
    entriesAfter: (after) => (after < seq ? journal.entriesAfter(after, seq) : []),
    entriesAndGaps: () => journal.entriesAndGaps(),
    destroyedIds: once(() => folder.destroyedIds()),
  };
}
