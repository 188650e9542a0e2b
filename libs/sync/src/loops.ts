// Two sound sets of links can make a loop together.
import { findTodo, putTodo, storedGraph } from "@pi-docket/backlog";
import { findCycle, graphOf, linksOf, loopLinks, oneLine, type Todo, withReferences } from "@pi-docket/domain";
import type { Transaction } from "@pi-docket/storage";
import { labelOf, withSyncNote } from "./merge";
import type { Route } from "./route";

/** For each todo that a merge gave links, the ids that it now names. */
export type NewLinks = Map<string, string[]>;

const byId = (one: Todo, other: Todo) => (one.id < other.id ? -1 : 1);

/** The todos that the remote carries, in an order that is the same on every machine. */
function carried(tx: Transaction, route: Route): Todo[] {
  const archived = tx.archive.all().filter(({ id }) => !tx.live.get(id));
  return [...tx.live.all(), ...archived]
    .filter((todo) => route.carries(todo))
    .map((todo) => (todo.blockedBy ? { ...todo, blockedBy: todo.blockedBy.toSorted() } : todo))
    .sort(byId);
}

/** Breaks the loops that the new links have made, and returns a sentence for each link that it removed. */
export function breakLoops(tx: Transaction, route: Route, newLinks: NewLinks): string[] {
  const news: string[] = [];
  const findLoop = () => findCycle(newLinks.keys(), storedGraph(tx));

  function cut(id: string, isCut: (target: string, field: string) => boolean): void {
    const removed: string[] = [];
    const todo = withReferences(findTodo(tx, id) as Todo, (target, field) => {
      if (!isCut(target, field)) return target;
      removed.push(`"${labelOf(field)} ${oneLine(target)}" was removed, because it made a loop.`);
      return undefined;
    });
    putTodo(tx, removed.reduce(withSyncNote, todo));
    news.push(...removed.map((text) => `${oneLine(id)}: ${text}`));
  }

  if (!findLoop()) return news;
  const todos = carried(tx, route);
  const linking = todos.filter((todo) => linksOf(todo).length > 0).map(({ id }) => id);
  for (const link of loopLinks(linking, graphOf(todos)))
    cut(link.id, (target, field) => target === link.target && field === link.field);

  // What is left runs through todos that the remote may not change, so the link that arrived gives way.
  for (let loop = findLoop(); loop; loop = findLoop()) {
    const id = loop.find((member) => newLinks.has(member));
    if (id === undefined) break;
    cut(id, (target) => newLinks.get(id)?.includes(target) ?? false);
    newLinks.delete(id);
  }
  return news;
}
