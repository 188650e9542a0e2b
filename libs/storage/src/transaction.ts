import type { Project, Todo } from "@pi-docket/domain";
import { COLLECTIONS } from "./collections";
import { Draft } from "./draft";
import type { Entry } from "./journal-lines";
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
  /**
   * Removes a todo for good: from both files, the journal, the backups and the side files. Its id is remembered,
   * even if the store never had it. The transaction may change other todos too, and cannot be undone.
   */
  destroy(id: string): void;
  destroyed: ReadonlySet<string>;
  /** More for the journal's entry. */
  entry: Pick<Entry, "undoes" | "reaped">;
  /**
   * What it means when a todo is removed from both files. A side file always keeps it. By default the person is told,
   * and `doctor` offers it back. `expected` skips the telling, and `undone` both.
   */
  removal?: "expected" | "undone";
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

export function begin({ rows, ...rest }: Snapshot, now: Date): Transaction {
  const live = editableTodos(rows.live);
  const archive = editableTodos(rows.archive);
  const destroyed = new Set<string>();
  return {
    ...rest,
    now,
    live,
    archive,
    projects: new Draft(rows.projects, COLLECTIONS.projects.keyOf),
    destroy(id) {
      live.remove(id);
      archive.remove(id);
      destroyed.add(id);
    },
    destroyed,
    entry: {},
    unclean: [],
  };
}
