// Todos that come from a file, or back from one, can have links that Docket refuses. Those move to the notes.
import {
  fieldOf,
  type Graph,
  graphOf,
  groupBy,
  inherited,
  isFinished,
  loopLinks,
  parentOf,
  partsOf,
  type Todo,
  withoutUnused,
  withReferences,
} from "@pi-docket/domain";
import type { Transaction } from "@pi-docket/storage";
import { findTodo, putTodo } from "./boxes";

const noted = (todo: Todo, line: string): Todo => ({ ...todo, notes: `${todo.notes}\n\n${line}`.trimStart() });

/** The todo without links that close a loop. */
export function withLinksInNotes(todo: Todo, links: ReturnType<typeof loopLinks>): Todo {
  const cut = new Set(links.map(({ field, target }) => `${field} ${target}`));
  const kept = withReferences(todo, (id, field) => (cut.has(`${field} ${id}`) ? undefined : id));
  return noted(kept, links.map(({ field, target }) => `${fieldOf(field).label}, in a cycle: ${target}`).join("\n"));
}

/**
 * Makes a function that moves an unfinished part of a finished todo to its nearest unfinished ancestor.
 * It gives nothing for any other todo.
 */
export function createLifter(graph: Graph<Todo>): (todo: Todo) => Todo | undefined {
  const nearestUnfinished = inherited<Todo, Todo | undefined>(graph, (todo, above) =>
    isFinished(todo) ? above : todo,
  );
  return (todo) => {
    const parent = parentOf(todo, graph);
    if (!parent || isFinished(todo) || !isFinished(parent)) return undefined;
    const moved = withoutUnused({ ...todo, parent: nearestUnfinished(parent)?.id });
    // Its title would outlive a hard prune here.
    return noted(moved, `was part of: ${parent.id}`);
  };
}

/** Mends the links of stored todos and their parts, and returns the ids of those that changed. */
export function mendLinks(tx: Transaction, ids: readonly string[]): string[] {
  if (ids.length === 0) return [];
  const currentGraph = () => ({ ...graphOf(tx.live.all()), get: (id: string) => findTodo(tx, id) });
  const cuts = groupBy(loopLinks(ids, currentGraph()), ({ id }) => [id]);
  for (const [id, links] of cuts) putTodo(tx, withLinksInNotes(findTodo(tx, id) as Todo, links));

  const graph = currentGraph();
  const lift = createLifter(graph);
  const concerned = new Set(ids.flatMap((id) => [graph.get(id) ?? [], partsOf(id, graph)].flat()));
  const lifted = [...concerned].flatMap((todo) => lift(todo) ?? []);
  for (const todo of lifted) putTodo(tx, todo);
  return [...cuts.keys(), ...lifted.map(({ id }) => id)];
}
