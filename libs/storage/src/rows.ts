import { linksOf, type Todo } from "@pi-docket/domain";

/** The records of one document. */
export interface Rows<Item> {
  all(): readonly Item[];
  get(key: string): Item | undefined;
}

/** Text to find in a document's bytes. A pattern is matched against them as Latin-1. */
export type Needle = string | RegExp;

/** Rows that can be searched without parsing every record. Only storage sees this. */
export interface Searchable<Item> extends Rows<Item> {
  /** The records that pass `test`, each of which must have one of `texts` inside a string. */
  where(test: (record: Item) => boolean, texts: readonly Needle[]): Item[];
}

export interface TodoRows extends Rows<Todo> {
  /** The todos that have one of `ids` as a blocker or as their parent. */
  referringTo(ids: readonly string[]): Todo[];
  /** The todos whose id starts with one of the prefixes. */
  withIdPrefix(...prefixes: string[]): Todo[];
  inProject(name: string): Todo[];
  /** The todos that have one of the titles, in any case. */
  titled(titles: readonly string[]): Todo[];
}

/** Matches at least the records that have the title in any case, by its longest run of plain ASCII. */
function titlePattern(title: string): RegExp {
  const [start = ""] = /^[\w ]*/.exec(title) ?? [];
  const longest = title.split(/[^\w ]+/).reduce((best, run) => (run.length > best.length ? run : best));
  return new RegExp(longest === start ? `"title": "${start}` : longest, "gi");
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
  titled(titles) {
    const wanted = new Set(titles.map((title) => title.toLowerCase()));
    const lengths = new Set(titles.map(({ length }) => length));
    return rows.where(
      ({ title }) => lengths.has(title.length) && wanted.has(title.toLowerCase()),
      titles.map(titlePattern),
    );
  },
});
