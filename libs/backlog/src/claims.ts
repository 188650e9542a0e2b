import { applyUpdate, byUrgency, holderOf, isWorkable, type Todo, withoutUnused } from "@pi-docket/domain";
import { reapRule } from "@pi-docket/policy";
import { nothingReadyText } from "@pi-docket/prompt";
import { change, type Context, read, type Work } from "./context";
import { wholeGraph } from "./lookup";
import { activeTodos, readyTodos } from "./orderings";

export interface NextScope {
  /** By default the current project, or any when there is none. */
  project?: string;
  /** Any project. */
  all?: boolean;
}

/** Work in progress that nobody holds. An unowned todo from a source that is reaped belongs to that source's worker. */
function abandoned({ view, now, context }: Work, todos: readonly Todo[]): Todo[] {
  const { config } = context.store.config();
  const isFree = (todo: Todo) => !holderOf(todo, now) && (todo.owner !== undefined || !reapRule(todo, config));
  const graph = wholeGraph(view);
  const free = todos.filter((todo) => todo.status === "in_progress" && isFree(todo) && isWorkable(todo, graph));
  return byUrgency(free, graph, now);
}

const projectForNext = (context: Context, { project = context.project, all }: NextScope): string | undefined =>
  all ? undefined : project;

/** Starts the best ready todo for the actor, or else the best abandoned one. Two callers never get the same one. */
export function claimNext(context: Context, scope: NextScope = {}): Todo | undefined {
  const project = projectForNext(context, scope);
  return change(context, "next", (work) => {
    const { tx, view, now } = work;
    const best = readyTodos(view, now, project)[0] ?? abandoned(work, activeTodos(view, now, project))[0];
    return best && tx.live.put(applyUpdate(best, { status: "in_progress" }, work));
  });
}

/** Why `next` found nothing. `allOption` is how the reader asks for every project. */
export function nothingReady(context: Context, scope: NextScope = {}, allOption = "all:true"): string {
  const project = projectForNext(context, scope);
  const ready = read(context, readyTodos);
  return nothingReadyText(
    project,
    project === undefined ? 0 : ready.filter((todo) => todo.project !== project).length,
    allOption,
  );
}

/** Gives up the actor's claims. Only `owner` changes. */
export function releaseClaims(context: Context): Todo[] {
  const owned = (todos: readonly Todo[]) => todos.filter(({ owner }) => owner === context.actor);
  if (context.store.read(({ live }) => owned(live.all())).length === 0) return [];
  return change(context, { op: "release", automatic: true }, ({ tx }) =>
    owned(tx.live.all()).map((todo) => tx.live.put(withoutUnused({ ...todo, owner: undefined }))),
  );
}
