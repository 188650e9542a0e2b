import { idFromOrigin, quoted, type Todo } from "@pi-docket/domain";
import type { Arrival, Warnings } from "./arrival";

const identityOf = ({ todo }: Arrival) => todo.origin ?? `${todo.id}\n${todo.title}`;

function isSameTodo({ todo, idIsProof }: Arrival, stored: Arrival["todo"]): boolean {
  if (idIsProof) return true;
  if (todo.origin && stored.origin) return todo.origin === stored.origin;
  return todo.createdAt === stored.createdAt || todo.title === stored.title;
}

/** Files that were joined or merged hold a todo more than once. The latest version counts. */
export function withoutRepeats(arrivals: readonly Arrival[], warnings: Warnings): Arrival[] {
  const latest = new Map<string, Arrival>();
  for (const arrival of arrivals) {
    const identity = `${arrival.todo.id} ${identityOf(arrival)}`;
    const earlier = latest.get(identity);
    if (earlier) warnings.add("In the file more than once, and taken at its latest", quoted(arrival.todo.title));
    if (!earlier || earlier.todo.updatedAt <= arrival.todo.updatedAt) latest.set(identity, arrival);
  }
  return [...latest.values()];
}

/**
 * Sorts out which arrivals are already stored. One whose id belongs to a different todo gets another id, the same
 * one at each import, and the todos that wait for it follow.
 */
export function identify(
  arrivals: readonly Arrival[],
  find: (id: string) => Todo | undefined,
): { fresh: Arrival[]; known: Arrival[] } {
  const taken = new Set<string>();
  const newIds = new Map<string, string>();
  const placed = arrivals.map((arrival) => {
    const isFree = (id: string, stored = find(id)) => !taken.has(id) && (!stored || isSameTodo(arrival, stored));
    let { id } = arrival.todo;
    while (!isFree(id)) id = idFromOrigin(`${id}\n${identityOf(arrival)}`);
    taken.add(id);
    if (!newIds.has(arrival.todo.id)) newIds.set(arrival.todo.id, id);
    if (arrival.todo.origin) newIds.set(arrival.todo.origin, id);
    return { ...arrival, todo: { ...arrival.todo, id } };
  });
  for (const { todo, blockerOrigins } of placed) {
    if (todo.blockedBy) todo.blockedBy = todo.blockedBy.map((id) => newIds.get(id) ?? id);
    if (blockerOrigins?.length)
      todo.blockedBy = [...new Set(blockerOrigins)].map((origin) => newIds.get(origin) ?? idFromOrigin(origin));
  }
  return { fresh: placed.filter(({ todo }) => !find(todo.id)), known: placed.filter(({ todo }) => find(todo.id)) };
}
