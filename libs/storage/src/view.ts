import type { ArchiveSummary, Project, Todo } from "@pi-docket/domain";
import type { CollectionName, Records } from "./collections";
import type { Folder } from "./folder";
import type { Entry } from "./journal-lines";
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
}

/** Thrown at a reader that reaches the archive after it changed: a todo may have moved between its two reads. */
export class ArchiveMoved extends Error {}

function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

const lazyRows = <Item>(rows: () => Searchable<Item>): Searchable<Item> => ({
  all: () => rows().all(),
  get: (key) => rows().get(key),
  where: (test, texts) => rows().where(test, texts),
});

/** What a view is made from, and a transaction too. */
export interface Snapshot extends Omit<View, CollectionName> {
  rows: { [Name in CollectionName]: Searchable<Records[Name]> };
}

export function viewOf(folder: Folder): View {
  const { rows, ...rest } = snapshotOf(folder);
  return { ...rest, live: todoRows(rows.live), archive: todoRows(rows.archive), projects: rows.projects };
}

export function snapshotOf(folder: Folder): Snapshot {
  const { documents, journal } = folder;
  const archiveVersion = documents.archive.version();
  const live = once(() => documents.live.read());
  /** The live file is read while the archive is known to stand still, so that the two agree. */
  const consistently = <Value>(read: () => Value) =>
    once(() => {
      live();
      const value = read();
      if (documents.archive.version() !== archiveVersion) throw new ArchiveMoved();
      return value;
    });
  const archive = consistently(() => documents.archive.read());
  const index = consistently(() => folder.archiveIndex());
  const projects = once(() => documents.projects.read());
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
  };
}
