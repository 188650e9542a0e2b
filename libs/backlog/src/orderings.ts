// The store's todos in each order that is shown. A sort is remembered for as long as its files stand.
import { groupBy, isActive, listOrder, newestClosedFirst, overdueFirst, remember, type Todo } from "@pi-docket/domain";
import type { View } from "@pi-docket/storage";
import { archivedTodos } from "./boxes";

type Todos = readonly Todo[];

const active = remember((live: Todos) => live.filter(isActive));
const inListOrder = remember((todos: Todos) => todos.toSorted(listOrder));
const inClosingOrder = remember((todos: Todos) => todos.toSorted(newestClosedFirst));

const activeByProject = remember((live: Todos) => groupBy(active(live), ({ project }) => [project]));

/** In no order. Todos with no project are under the empty name. */
export const activeProjects = ({ live }: View): ReadonlyMap<string, Todos> => activeByProject(live.all());

export const asListed = (todos: Todos, now: Date): Todos => overdueFirst(inListOrder(todos), now);

/** Of one project, or of all. In no order. */
export const activeIn = (view: View, project?: string): Todos =>
  project === undefined ? active(view.live.all()) : (activeProjects(view).get(project) ?? []);

function perState(compute: (view: View) => Todos): (view: View) => Todos {
  const results = remember<Todos, WeakMap<Todos, Todos>>(() => new WeakMap());
  return (view) => {
    const byLive = results(view.archive.all());
    const live = view.live.all();
    const result = byLive.get(live) ?? compute(view);
    byLive.set(live, result);
    return result;
  };
}

export const archiveInOrder = perState((view) => archivedTodos(view, inClosingOrder(view.archive.all())));

/** Live and archived together. */
export const allByClosing = perState((view) => [...archiveInOrder(view), ...view.live.all()].sort(newestClosedFirst));
