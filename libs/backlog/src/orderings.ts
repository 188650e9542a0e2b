// The store's todos in each order that is shown. A sort is remembered for as long as its files stand.
import {
  byUrgency,
  groupBy,
  isActive,
  isReady,
  listOrder,
  newestClosedFirst,
  overdueFirst,
  remember,
  type Todo,
} from "@pi-docket/domain";
import type { View } from "@pi-docket/storage";
import { archivedTodos, wholeGraph } from "./lookup";

type Todos = readonly Todo[];

const active = remember((live: Todos) => live.filter(isActive));
const inListOrder = remember((todos: Todos) => todos.toSorted(listOrder));
const inClosingOrder = remember((todos: Todos) => todos.toSorted(newestClosedFirst));

const activeByProject = remember((live: Todos) => groupBy(active(live), ({ project }) => [project]));

/** In no order. Todos with no project are under the empty name. */
export const activeProjects = ({ live }: View): ReadonlyMap<string, Todos> => activeByProject(live.all());

export const liveTodos = ({ live }: View, now: Date): Todos => overdueFirst(inListOrder(live.all()), now);

/** Of one project, or of all. */
export function activeTodos(view: View, now: Date, project?: string): Todos {
  const todos = project === undefined ? active(view.live.all()) : (activeProjects(view).get(project) ?? []);
  return overdueFirst(inListOrder(todos), now);
}

/** Of one project, or of all. Best first. */
export function readyTodos(view: View, now: Date, project?: string): Todo[] {
  const graph = wholeGraph(view);
  const ready = activeTodos(view, now, project).filter((todo) => isReady(todo, graph));
  // Without due dates and parents, the two orders are the same.
  return ready.some(({ due, parent }) => due ?? parent) ? byUrgency(ready, graph, now) : ready;
}

function perState(compute: (view: View) => Todos): (view: View) => Todos {
  const results = remember<Todos, WeakMap<Todos, Todos>>(() => new WeakMap());
  return (view) => {
    const [byLive, live] = [results(view.archive.all()), view.live.all()];
    const result = byLive.get(live) ?? compute(view);
    byLive.set(live, result);
    return result;
  };
}

export const archiveInOrder = perState((view) => archivedTodos(view, inClosingOrder(view.archive.all())));

/** Live and archived together. */
export const allByClosing = perState((view) => [...archiveInOrder(view), ...view.live.all()].sort(newestClosedFirst));
