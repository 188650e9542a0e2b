import { type Activity, type TodoChange } from "@pi-docket/domain";
import type { Entry } from "@pi-docket/storage";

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
