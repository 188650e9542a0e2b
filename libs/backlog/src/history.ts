import { type Activity, asCount, type TodoChange } from "@pi-docket/domain";
import type { Entry } from "@pi-docket/storage";
import type { Context } from "./context";
import { resolveTodo } from "./lookup";

export function activityOf({ seq, at, actor, by, op, automatic = false, destroyed = [], changes }: Entry): Activity {
  const todos = new Map<string, TodoChange>();
  for (const edit of changes) {
    if (edit.in === "projects") continue;
    const earlier = todos.get(edit.key);
    const before = earlier?.before ?? edit.before ?? undefined;
    const after = edit.after ?? earlier?.after;
    todos.set(edit.key, { id: edit.key, before, after, movedTo: earlier && (edit.after ? "archive" : "live") });
  }
  const projects = changes.filter((edit) => edit.in === "projects").map(({ key }) => key);
  return { seq, at, actor, by, op, automatic, destroyed: destroyed.length, todos: [...todos.values()], projects };
}

export interface History {
  /** Newest first. */
  activity: Activity[];
  /** How many transactions the journal still has, on all pages together. */
  total: number;
}

const narrowedTo = (ids: ReadonlySet<string>, entry: Entry): Entry => ({
  ...entry,
  destroyed: undefined,
  changes: entry.changes.filter((edit) => edit.in !== "projects" && ids.has(edit.key)),
});

/** The latest transactions, or their parts that touched some todos. */
export function history(
  context: Context,
  { ids = [], limit = 20 }: { ids?: readonly string[]; limit?: number } = {},
): History {
  const count = asCount("limit", limit, 1);
  return context.store.read((view) => {
    const wanted = new Set(ids.map((id) => resolveTodo(view, id, context).id));
    const activity: Activity[] = [];
    let total = 0;
    for (const whole of view.entriesAfter(0)) {
      const entry = wanted.size ? narrowedTo(wanted, whole) : whole;
      // A hard prune can leave an entry with nothing to tell.
      if (entry.changes.length === 0 && !entry.destroyed) continue;
      total++;
      if (total <= count) activity.push(activityOf(entry));
    }
    return { activity, total };
  });
}
