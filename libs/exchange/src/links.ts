// Other trackers allow links that Docket does not. These are mended so that no held-back work becomes ready.
import { createLifter, withLinksInNotes } from "@pi-docket/backlog";
import {
  assertNoCycle,
  type Graph,
  graphOf,
  groupBy,
  isFinished,
  isReady,
  loopLinks,
  partsOf,
  quoted,
  type Todo,
} from "@pi-docket/domain";
import type { Arrival, Warnings } from "./arrival";

/** The store as it will be. */
function joined(todos: readonly Todo[], stored: Graph<Todo>): Graph<Todo> {
  const added = graphOf(todos);
  return {
    get: (id) => added.get(id) ?? stored.get(id),
    referringTo: (id) => [...added.referringTo(id), ...stored.referringTo(id)],
  };
}

/** Each link that closes a loop moves to the notes. A todo that only this made ready is parked. */
function withoutLoops(todos: readonly Todo[], stored: Graph<Todo>, warnings: Warnings): Todo[] {
  const ids = todos.map(({ id }) => id);
  const cuts = groupBy(loopLinks(ids, graphOf(todos)), ({ id }) => [id]);
  const mended = todos.map((todo) => {
    const links = cuts.get(todo.id);
    if (!links) return todo;
    warnings.add("A link that closed a cycle was moved to the notes of", quoted(todo.title));
    return withLinksInNotes(todo, links);
  });
  const graph = joined(mended, stored);
  const holdsBack = (id: string) => !isFinished(graph.get(id) as Todo);
  return mended.map((todo) => {
    const waited = cuts.get(todo.id)?.some(({ field, target }) => field === "blockedBy" && holdsBack(target));
    if (!waited || !isReady(todo, graph)) return todo;
    warnings.add("Parked, since it waited in a cycle", quoted(todo.title));
    return { ...todo, status: "parked" };
  });
}

/** A finished todo has no unfinished part, so such a part joins its nearest unfinished ancestor. */
function createReportingLifter(graph: Graph<Todo>, warnings: Warnings): (todo: Todo) => Todo | undefined {
  const lift = createLifter(graph);
  return (todo) => {
    const lifted = lift(todo);
    if (lifted) warnings.add("Taken out of a parent that is finished", quoted(todo.title));
    return lifted;
  };
}

/** The stored parts whose parent arrives only now, and is finished, as they would be had they come with it. */
export function liftedStoredParts(added: readonly Todo[], stored: Graph<Todo>, warnings: Warnings): Todo[] {
  const lift = createReportingLifter(joined(added, stored), warnings);
  return added.flatMap(({ id }) => partsOf(id, stored)).flatMap((part) => lift(part) ?? []);
}

/** A blocker that is missing or cancelled holds nothing back here. If it did at the source, the todo is parked. */
function stillHeld({ todo, heldBy }: Arrival, graph: Graph<Todo>, warnings: Warnings): Todo {
  if (isFinished(todo)) return todo;
  const isMissing = (id: string) => !graph.get(id);
  if (todo.parent !== undefined && isMissing(todo.parent))
    warnings.add("The parent is neither in the file nor here, for", quoted(todo.title));
  if (todo.status === "open" && heldBy?.some((id) => (graph.get(id)?.status ?? "cancelled") === "cancelled")) {
    warnings.add("Parked, since it waits for something that is missing or was dropped", quoted(todo.title));
    return { ...todo, status: "parked" };
  }
  if (todo.blockedBy?.some(isMissing))
    warnings.add("A blocker is neither in the file nor here, so it does not block", quoted(todo.title));
  return todo;
}

/** The new todos, in their order, with links that the store can take. Refuses a cycle through stored todos. */
export function withSoundLinks(arrivals: readonly Arrival[], stored: Graph<Todo>, warnings: Warnings): Todo[] {
  const asRead = arrivals.map(({ todo }) => todo);
  const graph = joined(asRead, stored);
  const held = arrivals.map((arrival) => stillHeld(arrival, graph, warnings));
  const lift = createReportingLifter(joined(held, stored), warnings);
  const lifted = held.map((todo) => lift(todo) ?? todo);
  const todos = withoutLoops(lifted, stored, warnings);
  assertNoCycle(
    todos.map(({ id }) => id),
    joined(todos, stored),
  );
  return todos;
}
