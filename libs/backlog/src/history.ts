import { isDeepStrictEqual } from "node:util";
import {
  type Activity,
  applyUpdate,
  asCount,
  assertNoCycle,
  linksOf,
  oneLine,
  PERSON,
  type TodoChange,
  TodoError,
  released,
} from "@pi-docket/domain";
import { activityHeading } from "@pi-docket/prompt";
import type { Change, Entry } from "@pi-docket/storage";
import { change, type Context, type Work } from "./context";
import { resolveTodo, storedGraph } from "./lookup";

export function activityOf({ seq, at, actor, by, op, automatic = false, destroyed = [], changes }: Entry): Activity {
  const todos = new Map<string, TodoChange>();
  for (const edit of changes) {
    if (edit.in === "projects") continue;
    const earlier = todos.get(edit.key);
    const [before, after] = [earlier?.before ?? edit.before ?? undefined, edit.after ?? earlier?.after];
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

/** The latest transactions, or their parts that touched some todos. */
export function history(
  context: Context,
  { ids = [], limit = 20 }: { ids?: readonly string[]; limit?: number } = {},
): History {
  const count = asCount("limit", limit, 1);
  return context.store.read((view) => {
    const wanted = new Set(ids.map((id) => resolveTodo(view, id, context).id));
    const narrowed = (entry: Entry) => ({
      ...entry,
      changes: entry.changes.filter((edit) => edit.in !== "projects" && wanted.has(edit.key)),
    });
    const all = [...view.entriesAfter(0)];
    const entries = wanted.size ? all.map(narrowed).filter(({ changes }) => changes.length) : all;
    return { activity: entries.slice(0, count).map(activityOf), total: entries.length };
  });
}

function lastUndoable({ tx, actor }: Work): Entry {
  const undone = new Set<number>();
  for (const entry of tx.entriesAfter(0)) {
    if (entry.undoes !== undefined) undone.add(entry.undoes);
    else if (!entry.automatic && !undone.has(entry.seq) && (actor === PERSON || entry.actor === actor)) return entry;
  }
  throw new TodoError("UNDO", actor === PERSON ? "There is nothing to undo." : "You have made no change to undo.");
}

function reverse(work: Work, edit: Change, isAdded: boolean, refuse: (reason: string) => TodoError): void {
  const changedSince = () => refuse(`${oneLine(edit.key)} has changed since`);
  if (edit.in === "projects") {
    const { projects } = work.tx;
    if (!isDeepStrictEqual(projects.get(edit.key) ?? null, edit.after)) throw changedSince();
    if (edit.before) projects.put(edit.before);
    else projects.remove(edit.key);
    return;
  }
  const rows = work.tx[edit.in];
  const current = rows.get(edit.key) ?? null;
  // A session that has ended has released its claims, and that is no reason to refuse.
  const wasReleased = edit.after?.owner !== undefined && isDeepStrictEqual(current, released(edit.after));
  if (!wasReleased && !isDeepStrictEqual(current, edit.after)) throw changedSince();
  if (edit.before) rows.put(wasReleased ? released(edit.before) : edit.before);
  else if (current && isAdded) rows.put(applyUpdate(current, { status: "cancelled" }, work));
  else rows.remove(edit.key);
}

/** Reverses one whole transaction and returns it: an agent's own last, or for the person anyone's. */
export function undo(context: Context): Activity {
  return change(context, "undo", (work) => {
    const entry = lastUndoable(work);
    const activity = activityOf(entry);
    const refuse = (reason: string) => new TodoError("UNDO", `Cannot undo ${activityHeading(activity)}: ${reason}.`);
    if (entry.destroyed) throw refuse("a hard prune is for good");
    const added = new Set(activity.todos.filter(({ before }) => !before).map(({ id }) => id));
    for (const edit of entry.changes) reverse(work, edit, added.has(edit.key), refuse);
    const relinked = activity.todos.filter(
      ({ before, after }) => before && after && !isDeepStrictEqual(linksOf(before), linksOf(after)),
    );
    assertNoCycle(
      relinked.map(({ id }) => id),
      storedGraph(work.tx),
    );
    work.tx.notes.undoes = entry.seq;
    return activity;
  });
}
