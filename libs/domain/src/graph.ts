import { TodoError } from "./errors";
import { remember } from "./remember";
import { listSome, oneLine, plural } from "./text";
import { isFinished, type Status } from "./vocabulary";

/** A todo or a step. A link is stored on the item that waits, or on the part; everything else is derived. */
export interface GraphItem {
  id: string;
  status: Status;
  blockedBy?: readonly string[];
  parent?: string;
}

/** Items as they are at one moment. What is derived from a graph is remembered, so make a new one after a change. */
export interface Graph<Item extends GraphItem = GraphItem> {
  get(id: string): Item | undefined;
  /** The items that are blocked by `id`, or are its parts. */
  referringTo(id: string): readonly Item[];
}

export function groupBy<Item>(items: Iterable<Item>, keysOf: (item: Item) => Iterable<string>): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const group = groups.get(key);
      if (group) group.push(item);
      else groups.set(key, [item]);
    }
  }
  return groups;
}

/** The ids that an item names. */
export function linksOf({ blockedBy = [], parent }: Pick<GraphItem, "blockedBy" | "parent">): readonly string[] {
  return parent === undefined || blockedBy.includes(parent) ? blockedBy : [...blockedBy, parent];
}

function indexById(items: readonly GraphItem[]): Map<string, GraphItem> {
  const byId = new Map<string, GraphItem>();
  for (const item of items) byId.set(item.id, item);
  return byId;
}

const hasLinks = ({ blockedBy, parent }: GraphItem) => blockedBy !== undefined || parent !== undefined;

const graphOfItems = remember((items: readonly GraphItem[]): Graph => {
  let byId: Map<string, GraphItem> | undefined;
  let referrers: Map<string, GraphItem[]> | undefined;
  return {
    get(id) {
      byId ??= indexById(items);
      return byId.get(id);
    },
    referringTo(id) {
      referrers ??= groupBy(items.filter(hasLinks), linksOf);
      return referrers.get(id) ?? [];
    },
  };
});

export const graphOf = <Item extends GraphItem>(items: readonly Item[]) => graphOfItems(items) as Graph<Item>;

export const parentOf = <Item extends GraphItem>({ parent }: GraphItem, graph: Graph<Item>): Item | undefined =>
  parent === undefined ? undefined : graph.get(parent);

export const partsOf = <Item extends GraphItem>(id: string, graph: Graph<Item>): Item[] =>
  graph.referringTo(id).filter(({ parent }) => parent === id);

/** The items that are blocked by `id`. */
export const dependents = <Item extends GraphItem>(id: string, graph: Graph<Item>): Item[] =>
  graph.referringTo(id).filter(({ blockedBy }) => blockedBy?.includes(id));

/** `start` and all that `next` leads to, each once, nearest first. */
export function reachable<Item extends GraphItem>(
  start: readonly Item[],
  next: (item: Item) => readonly Item[],
): Item[] {
  const found = new Map(start.map((item) => [item.id, item]));
  for (const item of found.values()) {
    for (const other of next(item)) if (!found.has(other.id)) found.set(other.id, other);
  }
  return [...found.values()];
}

export const withDescendants = <Item extends GraphItem>(items: readonly Item[], graph: Graph<Item>): Item[] =>
  reachable(items, ({ id }) => partsOf(id, graph));

export const withAncestors = <Item extends GraphItem>(items: readonly Item[], graph: Graph<Item>): Item[] =>
  reachable(items, (item) => [parentOf(item, graph)].filter((parent) => parent !== undefined));

/** A value that each item derives from its parent's. It is computed once for each item, however deep the tree. */
export function inherited<Item extends GraphItem, Value>(
  graph: Graph<Item>,
  derive: (item: Item, parentValue: Value | undefined) => Value,
): (item: Item) => Value {
  const values = new Map<string, Value>();
  return (item) => {
    if (item.parent === undefined) return derive(item, undefined);
    // A hand edit can make a loop of parents, so the climb stops at an item that it has already passed.
    const unknown = new Map<string, Item>();
    let current: Item | undefined = item;
    while (current && !values.has(current.id) && !unknown.has(current.id)) {
      unknown.set(current.id, current);
      current = parentOf(current, graph);
    }
    let value = current && values.get(current.id);
    for (const each of [...unknown.values()].reverse()) {
      value = derive(each, value);
      values.set(each.id, value);
    }
    return value as Value;
  };
}

/** The blockers that still hold `item` back. One that is finished or gone does not. */
export function openBlockers(item: GraphItem, graph: Graph): string[] {
  return (item.blockedBy ?? []).filter((id) => {
    const blocker = graph.get(id);
    return blocker !== undefined && !isFinished(blocker);
  });
}

const isBlocked = (item: GraphItem, graph: Graph) =>
  item.blockedBy !== undefined && openBlockers(item, graph).length > 0;

const nearestWaiting = remember((graph: Graph) =>
  inherited<GraphItem, GraphItem | undefined>(graph, (item, above) => {
    const waits = item.status === "parked" || (!isFinished(item) && isBlocked(item, graph));
    return waits ? item : above;
  }),
);

/** The nearest ancestor that is blocked or parked. */
export function waitingAncestor(item: GraphItem, graph: Graph): GraphItem | undefined {
  const parent = parentOf(item, graph);
  return parent && nearestWaiting(graph)(parent);
}

const unfinishedParts = ({ id }: GraphItem, graph: Graph) =>
  graph.referringTo(id).filter((other) => other.parent === id && !isFinished(other));

/** Whether nothing stands in the way of working on the item, whatever its own status. */
export const isWorkable = (item: GraphItem, graph: Graph): boolean =>
  !isBlocked(item, graph) && !waitingAncestor(item, graph) && unfinishedParts(item, graph).length === 0;

export const isReady = (item: GraphItem, graph: Graph): boolean => item.status === "open" && isWorkable(item, graph);

/** The items that finishing these made ready: what they blocked, with its parts, and their parents. */
export function becameReady<Item extends GraphItem>(finished: readonly Item[], graph: Graph<Item>): Item[] {
  const unblocked = finished.flatMap(({ id }) => dependents(id, graph));
  const parents = finished.flatMap((item) => parentOf(item, graph) ?? []);
  const candidates = new Map([...withDescendants(unblocked, graph), ...parents].map((item) => [item.id, item]));
  return [...candidates.values()].filter((item) => isReady(item, graph));
}

/** Refuses an item that is entering `in_progress` or `done` while it has to wait. */
export function assertMayEnterStatus(item: GraphItem, graph: Graph): void {
  if (item.status !== "in_progress" && item.status !== "done") return;
  const refusal = (reason: string) => new TodoError("BLOCKED", `${oneLine(item.id)} ${reason}`);
  const blockers = openBlockers(item, graph);
  if (blockers.length > 0) {
    const names = listSome(blockers, 10, oneLine);
    throw refusal(`is blocked by ${names}. Finish or cancel what blocks it, or remove the dependency.`);
  }
  const ancestor = waitingAncestor(item, graph);
  // Work that was under way when its parent was parked may still be finished.
  if (ancestor && (ancestor.status !== "parked" || item.status === "in_progress")) {
    const state = ancestor.status === "parked" ? "parked" : "blocked";
    throw refusal(`is a part of ${oneLine(ancestor.id)}, which is ${state}.`);
  }
  const parts = item.status === "done" ? unfinishedParts(item, graph) : [];
  if (parts.length > 0) {
    const names = listSome(parts, 10, ({ id }) => oneLine(id));
    throw refusal(`has ${plural(parts.length, "unfinished part")}: ${names}. Finish or cancel them first.`);
  }
}

/** Refuses links from `id` to itself or to something that does not exist. */
export function assertBlockersExist(id: string, blockers: readonly string[], graph: Graph): void {
  for (const blocker of blockers) {
    if (blocker === id) throw new TodoError("DEPENDENCY", `${oneLine(id)} cannot be blocked by itself.`);
    if (!graph.get(blocker)) throw new TodoError("DEPENDENCY", `The blocker ${oneLine(blocker)} does not exist.`);
  }
}
