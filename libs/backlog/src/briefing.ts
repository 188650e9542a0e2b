import { type Digest, remember, type Todo } from "@pi-docket/domain";
import { backlogUpdate, type Knowledge, openBlock, rowsOf, type Told, toldByBlock } from "@pi-docket/prompt";
import type { View } from "@pi-docket/storage";
import { type Context, read, type Scene } from "./context";
import { activityOf } from "./history";
import { annotate } from "./lookup";
import { activeProjects, activeTodos, countActive, readyTodos } from "./orderings";

const FIRST_IN_PROJECT = 5;

function firstInProject(view: View, project: string, now: Date): Todo[] {
  const started = activeTodos(view, now, project).filter(({ status }) => status === "in_progress");
  return [...started, ...readyTodos(view, now, project)].slice(0, FIRST_IN_PROJECT);
}

const countOpen = remember((todos: readonly Todo[]) => todos.filter(({ status }) => status === "open").length);

function digestOf(
  view: Scene,
  { store, project }: Context,
  now: Date,
  cap = store.config().config.health.activeMaxOpen,
): Digest {
  const [total, projects] = [countActive(view), activeProjects(view)];
  const isOver = total > cap;
  const todos = !isOver ? [...activeTodos(view, now)] : project ? firstInProject(view, project, now) : [];
  const overBudget = (isOver ? view.projects.all() : []).flatMap(({ name, maxOpen }) => {
    const open = countOpen(projects.get(name) ?? []);
    return maxOpen !== null && open > maxOpen ? [{ name, open, maxOpen }] : [];
  });
  return {
    total,
    cap,
    todos,
    projectCount: projects.size - Number(projects.has("")),
    overBudget,
    ...annotate(view, todos),
  };
}

const readerOf = ({ actor, clock }: Context) => ({ actor, now: clock() });

/** The `## Open TODOs` block, and what it tells the model. `cap` stands in for `health.activeMaxOpen`. */
export function block(context: Context, cap?: number): { text: string; told: Told } {
  const reader = readerOf(context);
  return read(context, (view) => {
    const digest = digestOf(view, context, reader.now, cap);
    return { text: openBlock(digest, reader), told: toldByBlock(digest, view.seq, reader) };
  });
}

/** What a model must be told for its knowledge to be true, if anything. */
export function newsFor(context: Context, known: Knowledge): { text: string; told: Told } | undefined {
  const reader = readerOf(context);
  return read(context, (view) => {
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
  return read(context, (view) => ({
    total: countActive(view),
    rows: rowsOf(todos, annotate(view, todos), reader),
  }));
}
