import { type Digest, remember, type Todo } from "@pi-docket/domain";
import { backlogUpdate, type Knowledge, openBlock, rowsOf, type Told, toldByBlock } from "@pi-docket/prompt";
import type { View } from "@pi-docket/storage";
import type { Context } from "./context";
import { activityOf } from "./history";
import { annotate } from "./lookup";
import { activeTodos, readyTodos } from "./queries";

const FIRST_IN_PROJECT = 5;

const openByProject = remember((live: readonly Todo[]) => {
  const counts = new Map<string, number>();
  for (const { project, status } of live) {
    if (project && (status === "open" || status === "in_progress"))
      counts.set(project, (counts.get(project) ?? 0) + Number(status === "open"));
  }
  return counts;
});

function firstInProject(view: View, active: readonly Todo[], project: string, now: Date): Todo[] {
  const todos = active.filter((todo) => todo.project === project);
  return [...todos.filter(({ status }) => status === "in_progress"), ...readyTodos(view, now, todos)].slice(
    0,
    FIRST_IN_PROJECT,
  );
}

function digestOf(
  view: View,
  { store, project }: Context,
  now: Date,
  cap = store.config().config.health.activeMaxOpen,
): Digest {
  const active = activeTodos(view, now);
  const isOver = active.length > cap;
  const todos = !isOver ? [...active] : project ? firstInProject(view, active, project, now) : [];
  const counts = openByProject(view.live.all());
  const overBudget = (isOver ? view.projects.all() : []).flatMap(({ name, maxOpen }) => {
    const open = counts.get(name) ?? 0;
    return maxOpen !== null && open > maxOpen ? [{ name, open, maxOpen }] : [];
  });
  return { total: active.length, cap, todos, projectCount: counts.size, overBudget, ...annotate(view, todos) };
}

const readerOf = ({ actor, clock }: Context) => ({ actor, now: clock() });

/** The `## Open TODOs` block, and what it tells the model. `cap` stands in for `health.activeMaxOpen`. */
export function block(context: Context, cap?: number): { text: string; told: Told } {
  const reader = readerOf(context);
  return context.store.read((view) => {
    const digest = digestOf(view, context, reader.now, cap);
    return { text: openBlock(digest, reader), told: toldByBlock(digest, view.seq, reader) };
  });
}

/** What a model must be told for its knowledge to be true, if anything. */
export function newsFor(context: Context, known: Knowledge): { text: string; told: Told } | undefined {
  const reader = readerOf(context);
  return context.store.read((view) => {
    const digest = digestOf(view, context, reader.now);
    const activity = [...view.entriesAfter(known.seq)].map(activityOf);
    const ids = new Set([
      ...known.rows.keys(),
      ...[digest, ...activity].flatMap(({ todos }) => todos.map(({ id }) => id)),
    ]);
    const todos = [...ids].flatMap((id) => view.live.get(id) ?? []);
    return backlogUpdate(known, { seq: view.seq, digest, todos, activity, ...annotate(view, todos) }, reader);
  });
}

/** What a model learns from a result that shows it these todos. */
export function toldAbout(context: Context, todos: readonly Todo[]): Told {
  const reader = readerOf(context);
  return context.store.read((view) => ({
    total: activeTodos(view, reader.now).length,
    rows: rowsOf(todos, annotate(view, todos), reader),
  }));
}
