// Which todos the block shows, and in what order.
import { type Annotations, asTree, byUrgency, type Digest, isOverdue, type Todo } from "@pi-docket/domain";
import type { Scope } from "@pi-docket/registry";
import { annotate } from "./annotating";
import type { Context, Scene } from "./context";
import { wholeGraph } from "./graphs";
import { activeIn, asListed } from "./orderings";

const SHOWN_OVER_CAP = 10;

/** Why a todo matters, the strongest reason first. */
const TIERS = { overdueAndCritical: 0, critical: 1, overdue: 2, own: 3, held: 4, inProject: 5, other: 6 };

/** A block is for one reader, in one scope, at one moment. */
export interface Viewpoint {
  view: Scene;
  scope: Scope;
  actor: string;
  project?: string;
  now: Date;
}

function tierOf(todo: Todo, { view, actor, project, now }: Viewpoint): number {
  if (todo.priority === "critical") return isOverdue(todo, now) ? TIERS.overdueAndCritical : TIERS.critical;
  if (isOverdue(todo, now)) return TIERS.overdue;
  const holder = todo.owner && view.holderOf(todo);
  if (holder) return holder === actor ? TIERS.own : TIERS.held;
  return todo.project === project ? TIERS.inProject : TIERS.other;
}

/** A parent stands in for its parts, but for one that is more urgent than it, or that the reader holds. */
function withoutParts(todos: readonly Todo[], viewpoint: Viewpoint): readonly Todo[] {
  const { todos: tree, depths } = asTree(todos);
  if (depths.size === 0) return todos;
  const hidden = new Set<Todo>();
  let rootTier = 0;
  for (const todo of tree) {
    const tier = tierOf(todo, viewpoint);
    if (!depths.has(todo.id)) rootTier = tier;
    else if (tier >= Math.min(rootTier, TIERS.own) && todo.owner !== viewpoint.actor) hidden.add(todo);
  }
  return todos.filter((todo) => !hidden.has(todo));
}

/** The first `count` of some todos that are in the order of lists. */
function mostImportant(todos: readonly Todo[], count: number, viewpoint: Viewpoint): Todo[] {
  const { view, now } = viewpoint;
  const tiers = Object.values(TIERS).map(() => ({ candidates: [] as Todo[], plain: 0 }));
  for (const todo of todos) {
    const tier = tiers[tierOf(todo, viewpoint)] as (typeof tiers)[number];
    // Open todos with no date or parent are already ranked, so only their first few need to be sorted.
    const isPlain = todo.status === "open" && todo.due === undefined && todo.parent === undefined;
    if (isPlain) tier.plain++;
    if (!isPlain || tier.plain <= count) tier.candidates.push(todo);
  }
  let shown: Todo[] = [];
  for (const { candidates } of tiers)
    if (shown.length < count) shown = shown.concat(byUrgency(candidates, wholeGraph(view), now));
  return shown.slice(0, count);
}

/** In the order of lists, but for what is overdue. */
function overdueLeading(todos: readonly Todo[], viewpoint: Viewpoint): Todo[] {
  const overdue = todos.filter((todo) => isOverdue(todo, viewpoint.now));
  return [...new Set([...mostImportant(overdue, overdue.length, viewpoint), ...todos])];
}

export const annotateWithin = ({ view, scope }: Viewpoint, todos: readonly Todo[]): Annotations =>
  annotate(view, todos, { scope });

export const capOf = ({ store }: Context): number => store.config().config.health.activeMaxOpen;

export function digestOf(viewpoint: Viewpoint, cap: number): Digest {
  const everywhere = activeIn(viewpoint.view);
  const active = asListed(viewpoint.scope.keep(everywhere), viewpoint.now);
  const rows = withoutParts(active, viewpoint);
  const todos =
    rows.length > cap ? mostImportant(rows, Math.min(cap, SHOWN_OVER_CAP), viewpoint) : overdueLeading(rows, viewpoint);
  return {
    total: active.length,
    todos,
    more: rows.length - todos.length,
    elsewhere: everywhere.length - active.length,
    ...annotateWithin(viewpoint, todos),
  };
}
