import { explain, type Project, type Todo, TodoError } from "@pi-docket/domain";
import { advance, finish, finishDestroying, type Stamps } from "./checkpoint";
import { type CollectionName, COLLECTIONS, NAMES } from "./collections";
import { Draft } from "./draft";
import { ifPossible, type StagedFile } from "./files";
import type { Folder } from "./folder";
import type { Change, Entry, Intent } from "./journal-lines";
import { keepSnapshot } from "./side-files";
import { type Rows, type Searchable, type TodoRows, todoRows } from "./rows";
import type { Snapshot, View } from "./view";

type Editable<Item> = Pick<Draft<Item>, "put" | "remove" | "edits">;

/** A view that can be changed. Reads see the transaction's own changes. */
export interface Transaction extends View {
  /** When the lock was taken. */
  now: Date;
  live: TodoRows & Editable<Todo>;
  archive: TodoRows & Editable<Todo>;
  projects: Rows<Project> & Editable<Project>;
  /** More for the journal's entry. */
  notes: Pick<Entry, "undoes" | "reaped">;
  /**
   * What it means when a todo ends up in neither file. By default a snapshot keeps it and the person is told.
   * `expected` skips the telling; `destroy` removes the todo from every side file too.
   */
  removal?: "expected" | "destroy";
  /** After a commit that destroys: the files that may still hold the text. */
  unclean: string[];
}

function editableTodos(base: Searchable<Todo>): Transaction["live"] {
  const draft = new Draft(base, COLLECTIONS.live.keyOf);
  return {
    ...todoRows(draft),
    put: (todo) => draft.put(todo),
    remove: (id) => draft.remove(id),
    edits: () => draft.edits(),
  };
}

export const begin = ({ rows, ...rest }: Snapshot, now: Date): Transaction => ({
  ...rest,
  now,
  live: editableTodos(rows.live),
  archive: editableTodos(rows.archive),
  projects: new Draft(rows.projects, COLLECTIONS.projects.keyOf),
  notes: {},
  unclean: [],
});

/** A todo's destination is written before its source, so that a reader never misses it. */
export const publishOrder = (changes: readonly Change[]): readonly CollectionName[] =>
  changes.some((change) => change.in === "archive" && !change.before) ? ["archive", "live", "projects"] : NAMES;

function publish({ journal }: Folder, entry: Entry, staged: Map<CollectionName, StagedFile>): Stamps {
  try {
    journal.commit(entry);
    return Object.fromEntries([...staged].map(([name, file]) => [name, file.publish()]));
  } catch (error) {
    const isBegun = [...staged.values()].some(({ isPublished }) => isPublished);
    if (!isBegun && ifPossible(() => journal.revoke())) throw error;
    throw new TodoError(
      "IO",
      `${explain(error)} The ${entry.op} ${isBegun ? "is" : "may be"} saved in the journal, to be completed once the folder can be written.`,
    );
  }
}

/** Files are staged before the journal commits, so a full disk fails the transaction while nothing has changed. */
export function commit(folder: Folder, tx: Transaction, intent: Intent): void {
  const { journal, documents } = folder;
  const { now } = tx;
  const changes = NAMES.flatMap((name) => tx[name].edits().map((edit) => ({ in: name, ...edit }) as Change));
  if (changes.length === 0) return;
  const removed = changes.flatMap((change) =>
    change.in !== "projects" &&
    change.before &&
    !change.after &&
    !tx.live.get(change.key) &&
    !tx.archive.get(change.key)
      ? [change.before]
      : [],
  );
  const destroyed = tx.removal === "destroy" ? [...new Set(removed.map(({ id }) => id))] : undefined;
  const entry: Entry = {
    seq: journal.checkpoint.applied + 1,
    at: now.toISOString(),
    ...intent,
    ...tx.notes,
    destroyed,
    changes: destroyed ? [] : changes,
  };

  const written = publishOrder(changes).filter((name) => changes.some((change) => change.in === name));
  const index = written.includes("archive") && folder.archiveIndex().with(tx.archive.edits());
  const tables = written.map((name) => [name, tx.table(name).with(tx[name].edits(), now)] as const);
  const staged = new Map<CollectionName, StagedFile>();
  let stamps: Stamps;
  try {
    for (const [name, table] of tables) staged.set(name, folder.document(name).stage(table));
    if (!destroyed) keepSnapshot(folder, removed, { quietly: tx.removal === "expected" });
    stamps = publish(folder, entry, staged);
  } finally {
    for (const file of staged.values()) file.close();
  }

  if (index && stamps.archive) folder.saveArchiveIndex(index, stamps.archive);
  const checkpoint = advance(journal.checkpoint, [entry], stamps);
  if (destroyed) {
    const gone = { ids: new Set(destroyed), titles: removed.map(({ title }) => title) };
    if (!ifPossible(() => finishDestroying(folder, checkpoint, gone, (paths) => (tx.unclean = paths))))
      tx.unclean.push(journal.path, documents.live.backupPath, documents.archive.backupPath);
  } else finish(folder, checkpoint);
  for (const [name, table] of tables) folder.document(name).serve(table, stamps[name]);
}
