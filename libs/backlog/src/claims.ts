import {
  ANY_PROJECT,
  applyUpdate,
  isOwnedBy,
  isUnclaimedWork,
  isWorkable,
  mostUrgent,
  released,
  type Todo,
} from "@pi-docket/domain";
import { nothingReadyText } from "@pi-docket/prompt";
import { change, type Context, read, type Scene } from "./context";
import { filterFor, type ListFilter } from "./filter";
import { wholeGraph } from "./graphs";
import { activeIn } from "./orderings";

export interface NextScope extends Pick<ListFilter, "tag" | "tags"> {
  /** By default the current project, or any when there is none. `*` is any. */
  project?: string;
  /** Any project. */
  all?: boolean;
  /** The same as `all`. */
  global?: boolean;
}

/** What `next` may take, in no order: ready work, and work that was released or whose holder is gone. */
function available(view: Scene, now: Date, { project, tag, tags }: NextScope): readonly Todo[] {
  const graph = wholeGraph(view);
  const isFree = (todo: Todo) => todo.status === "open" || !(view.holderOf(todo) || isUnclaimedWork(todo, now));
  const wanted = filterFor(view, { tag, tags }, now)(activeIn(view, project));
  return wanted.filter((todo) => isFree(todo) && isWorkable(todo, graph));
}

function withProject(context: Context, scope: NextScope): NextScope {
  const isAny = scope.all || scope.global || scope.project === ANY_PROJECT;
  return { ...scope, project: isAny ? undefined : (scope.project ?? context.project) };
}

/** Starts the best available todo for the actor. Two callers never get the same one. */
export const claimNext = (context: Context, scope: NextScope = {}): Todo | undefined =>
  change(context, "next", (work) => {
    const { view, now } = work;
    const best = mostUrgent(available(view, now, withProject(work.context, scope)), wholeGraph(view), now);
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
