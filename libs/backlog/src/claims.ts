import {
  ANY_PROJECT,
  applyUpdate,
  byUrgency,
  isOwnedBy,
  isUnclaimedWork,
  isWorkable,
  released,
  type Todo,
} from "@pi-docket/domain";
import { nothingReadyText } from "@pi-docket/prompt";
import { change, type Context, read, type Scene } from "./context";
import { filterFor, type ListFilter } from "./filter";
import { wholeGraph } from "./lookup";
import { activeTodos, readyTodos } from "./orderings";

export interface NextScope extends Pick<ListFilter, "tag" | "tags"> {
  /** By default the current project, or any when there is none. `*` is any. */
  project?: string;
  /** Any project. */
  all?: boolean;
  /** The same as `all`. */
  global?: boolean;
}

/** What `next` may take, best first: ready work, and work that was released or whose holder is gone. */
function available(view: Scene, now: Date, { project, tag, tags }: NextScope): readonly Todo[] {
  const graph = wholeGraph(view);
  const isLeft = (todo: Todo) =>
    todo.status === "in_progress" && !view.holderOf(todo) && !isUnclaimedWork(todo, now) && isWorkable(todo, graph);
  const left = activeTodos(view, now, project).filter(isLeft);
  const ready = readyTodos(view, now, project);
  const ranked = left.length > 0 ? byUrgency([...left, ...ready], graph, now) : ready;
  return filterFor(view, { tag, tags }, now)(ranked);
}

function withProject(context: Context, scope: NextScope): NextScope {
  const isAny = scope.all || scope.global || scope.project === ANY_PROJECT;
  return { ...scope, project: isAny ? undefined : (scope.project ?? context.project) };
}

/** Starts the best available todo for the actor. Two callers never get the same one. */
export const claimNext = (context: Context, scope: NextScope = {}): Todo | undefined =>
  change(context, "next", (work) => {
    const [best] = available(work.view, work.now, withProject(work.context, scope));
    return best && work.tx.live.put(applyUpdate(best, { status: "in_progress" }, work));
  });

/** Why `next` found nothing. `allOption` is how the reader asks for every project. */
export function nothingReady(context: Context, scope: NextScope = {}, allOption = "all:true"): string {
  const { project } = withProject(context, scope);
  const anywhere = read(context, (view, now) => available(view, now, { ...scope, project: undefined }));
  const elsewhere = anywhere.filter((todo) => project !== undefined && todo.project !== project);
  return nothingReadyText(project, elsewhere.length, allOption);
}

/** Gives up the actor's claims. The todos stay in progress. */
export function releaseClaims(context: Context): Todo[] {
  const owned = (todos: readonly Todo[]) => todos.filter((todo) => isOwnedBy(todo, context.actor));
  if (context.store.read(({ live }) => owned(live.all())).length === 0) return [];
  return change(context, { op: "release", automatic: true }, ({ tx }) =>
    owned(tx.live.all()).map((todo) => tx.live.put(released(todo))),
  );
}
