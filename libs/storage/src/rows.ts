import { linksOf, type Todo } from "@pi-docket/domain";

/** The records of one document. */
export interface Rows<Item> {
  all(): readonly Item[];
  get(key: string): Item | undefined;
}

/** Rows that can be searched without parsing every record. Only storage sees this. */
export interface Searchable<Item> extends Rows<Item> {
  /** The records that pass `test`, each of which must have one of `texts` inside a string. */
  where(test: (record: Item) => boolean, texts: readonly string[]): Item[];
}

export interface TodoRows extends Rows<Todo> {
  /** The todos that have one of `ids` as a blocker or as their parent. */
  referringTo(ids: readonly string[]): Todo[];
  /** The todos whose id starts with one of the prefixes. */
  withIdPrefix(...prefixes: string[]): Todo[];
  inProject(name: string): Todo[];
}

export const todoRows = (rows: Searchable<Todo>): TodoRows => ({
  all: () => rows.all(),
  get: (id) => rows.get(id),
  referringTo(ids) {
    const wanted = new Set(ids);
    return rows.where((todo) => linksOf(todo).some((id) => wanted.has(id)), ids);
  },
  withIdPrefix: (...prefixes) => rows.where(({ id }) => prefixes.some((prefix) => id.startsWith(prefix)), prefixes),
  inProject: (name) => rows.where(({ project }) => project === name, [name]),
});
