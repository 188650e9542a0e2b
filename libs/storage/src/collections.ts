import { idFromOrigin, type Project, readProject, readTodo, type Todo } from "@pi-docket/domain";

export interface Records {
  live: Todo;
  archive: Todo;
  projects: Project;
}

export type CollectionName = keyof Records;
/** A record of any of the three. */
export type Item = Records[CollectionName];

/** Half of the longest text that Node can hold, since a journal's entry may have each record twice. */
export const MAX_FILE_BYTES = 250 << 20;

/** How one kind of record is kept in a file. */
export interface Collection<Item> {
  file: string;
  version: number;
  listKey: string;
  keyField: string;
  keyOf(record: Item): string;
  /** The record in today's format, or nothing if it is malformed. */
  read(record: unknown, now: string): Item | undefined;
  /** The record under a key of its own, for when another has taken its key. */
  rekey?(record: Item): Item;
}

const todos: Omit<Collection<Todo>, "file"> = {
  version: 3,
  listKey: "todos",
  keyField: "id",
  keyOf: ({ id }) => id,
  read: readTodo,
  rekey: (todo) => ({ ...todo, id: idFromOrigin(JSON.stringify(todo)) }),
};

export const COLLECTIONS: { [Name in CollectionName]: Collection<Records[Name]> } = {
  live: { ...todos, file: "todo.json" },
  archive: { ...todos, file: "todo-archive.json" },
  projects: {
    file: "projects.json",
    version: 1,
    listKey: "projects",
    keyField: "name",
    keyOf: ({ name }) => name,
    read: readProject,
  },
};

export const NAMES: readonly CollectionName[] = ["live", "archive", "projects"];

/** One record before and after a transaction. `null` means absent. */
export interface Edit<Item> {
  key: string;
  before: Item | null;
  after: Item | null;
}

/** Makes a record what an edit leaves of it. */
export function setOrDelete<Item>(byKey: Map<string, Item>, key: string, after: Item | null): void {
  if (after) byKey.set(key, after);
  else byKey.delete(key);
}

/** The keys of a document other than its list. */
export type Header = { version: number; updatedAt: string } & Record<string, unknown>;
