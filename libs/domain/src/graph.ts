import { TodoError } from "./errors";
import { listSome, oneLine } from "./text";
import { isFinished, type Status } from "./vocabulary";

/** A todo or a step. Edges are stored on the item that waits; everything else is derived. */
export interface GraphItem {
  id: string;
  status: Status;
  blockedBy?: readonly string[];
}

export type Lookup = (id: string) => GraphItem | undefined;

export interface BlockerEdit {
  /** Replaces the set. */
  blockedBy?: readonly string[];
  addBlockedBy?: readonly string[];
  removeBlockedBy?: readonly string[];
}

export function editBlockers(current: readonly string[] = [], edit: BlockerEdit): string[] {
  const blockers = new Set([...(edit.blockedBy ?? current), ...(edit.addBlockedBy ?? [])]);
  for (const id of edit.removeBlockedBy ?? []) blockers.delete(id);
  return [...blockers];
}

/** The blockers that still hold `item` back. One that is finished or gone does not. */
export function openBlockers(item: GraphItem, lookup: Lookup): string[] {
  return (item.blockedBy ?? []).filter((id) => {
    const blocker = lookup(id);
    return blocker !== undefined && !isFinished(blocker);
  });
}

export const isBlocked = (item: GraphItem, lookup: Lookup): boolean =>
  item.blockedBy !== undefined && openBlockers(item, lookup).length > 0;

export const isReady = (item: GraphItem, lookup: Lookup): boolean => item.status === "open" && !isBlocked(item, lookup);

/** The items that wait for any of `ids`. */
export function dependents<Item extends GraphItem>(ids: readonly string[], items: readonly Item[]): Item[] {
  const blockers = new Set(ids);
  return items.filter((item) => item.blockedBy?.some((id) => blockers.has(id)));
}

/** The items that finishing `finishedIds` made ready. */
export const becameReady = <Item extends GraphItem>(
  finishedIds: readonly string[],
  items: readonly Item[],
  lookup: Lookup,
): Item[] => dependents(finishedIds, items).filter((item) => isReady(item, lookup));

/** Refuses an item that is entering `in_progress` or `done` while it is blocked. */
export function assertMayEnterStatus(item: GraphItem, lookup: Lookup): void {
  if (item.status !== "in_progress" && item.status !== "done") return;
  const blockers = openBlockers(item, lookup);
  if (blockers.length === 0) return;
  throw new TodoError(
    "BLOCKED",
    `${oneLine(item.id)} is blocked by ${listSome(blockers, 10, oneLine)}. Finish or cancel what blocks it, or remove the dependency.`,
  );
}

/** Refuses edges from `id` to itself or to something that does not exist. */
export function assertBlockersExist(id: string, blockers: readonly string[], lookup: Lookup): void {
  for (const blocker of blockers) {
    if (blocker === id) throw new TodoError("DEPENDENCY", `${oneLine(id)} cannot be blocked by itself.`);
    if (!lookup(blocker)) throw new TodoError("DEPENDENCY", `The blocker ${oneLine(blocker)} does not exist.`);
  }
}

/** A cycle that can be reached from `startIds`, as a path that ends where it began. Linear, and safe on any depth. */
export function findCycle(startIds: Iterable<string>, lookup: Lookup): string[] | undefined {
  const cleared = new Set<string>();
  const path = new Set<string>();
  const stack = [...startIds].reverse().map((id) => ({ id, leaving: false }));
  for (let visit = stack.pop(); visit; visit = stack.pop()) {
    const { id, leaving } = visit;
    if (leaving) {
      path.delete(id);
      cleared.add(id);
    } else if (path.has(id)) {
      const ids = [...path];
      return [...ids.slice(ids.indexOf(id)), id];
    } else if (!cleared.has(id)) {
      path.add(id);
      stack.push({ id, leaving: true });
      for (const blocker of lookup(id)?.blockedBy ?? []) stack.push({ id: blocker, leaving: false });
    }
  }
  return undefined;
}

export function assertNoCycle(startIds: Iterable<string>, lookup: Lookup): void {
  const cycle = findCycle(startIds, lookup)?.map((id) => oneLine(id));
  if (!cycle) return;
  const shown = cycle.length > 12 ? [...cycle.slice(0, 6), `(${cycle.length - 11} more)`, ...cycle.slice(-5)] : cycle;
  throw new TodoError("DEPENDENCY", `That would make a dependency cycle: ${shown.join(" → ")}.`);
}
