// An item can start once its blockers have finished and its parent could start. It can finish once it could start and
// its parts have finished. A loop among those waits is work that can never become ready.
import { TodoError } from "./errors";
import { type Graph, partsOf } from "./graph";
import { oneLine } from "./text";

/** A stored link: `id` names `target` in `field`. */
export interface Link {
  id: string;
  field: "blockedBy" | "parent";
  target: string;
}

/** An item's start or finish, and the link by which the walk came to it. */
interface Moment {
  id: string;
  isFinish: boolean;
  via?: Link;
}

interface Loop {
  /** The link whose removal breaks the loop: a blocker, if the loop has one. */
  link: Link;
  /** The items on the loop, ending where it began. Valid until the walk goes on. */
  ids(): string[];
}

const keyOf = ({ id, isFinish }: Moment) => `${isFinish ? "finish" : "start"} ${id}`;
const linkKey = ({ id, field, target }: Link) => JSON.stringify([id, field, target]);

function waitsOf({ id, isFinish }: Moment, graph: Graph): Moment[] {
  const item = graph.get(id);
  if (!item) return [];
  if (isFinish) {
    const parts = partsOf(id, graph).map((part): Moment => ({
      id: part.id,
      isFinish: true,
      via: { id: part.id, field: "parent", target: id },
    }));
    return [...parts, { id, isFinish: false }];
  }
  const waits = (item.blockedBy ?? []).map((target): Moment => ({
    id: target,
    isFinish: true,
    via: { id, field: "blockedBy", target },
  }));
  if (item.parent !== undefined)
    waits.push({ id: item.parent, isFinish: false, via: { id, field: "parent", target: item.parent } });
  return waits;
}

/** Walks depth first, and goes on after each loop as if its link were gone. Safe on any depth. */
function* loopsFrom(startIds: Iterable<string>, graph: Graph): Generator<Loop> {
  const cleared = new Set<string>();
  const removed = new Set<string>();
  const path: { moment: Moment; waits: Moment[] }[] = [];
  const depths = new Map<string, number>();
  const roots = [...startIds].reverse().map((id): Moment => ({ id, isFinish: true }));

  while (path.length > 0 || roots.length > 0) {
    const top = path.at(-1);
    const moment = (top?.waits ?? roots).pop();
    if (!moment) {
      const done = keyOf((path.pop() as { moment: Moment }).moment);
      depths.delete(done);
      cleared.add(done);
      continue;
    }
    const key = keyOf(moment);
    if (cleared.has(key) || (removed.size > 0 && moment.via && removed.has(linkKey(moment.via)))) continue;
    const loopStart = depths.get(key);
    if (loopStart === undefined) {
      depths.set(key, path.length);
      path.push({ moment, waits: waitsOf(moment, graph) });
      continue;
    }

    const momentAt = (depth: number) => path[depth]?.moment ?? moment;
    let cut = path.length;
    while (cut > loopStart && momentAt(cut).via?.field !== "blockedBy") cut--;
    if (cut === loopStart) cut = path.length;
    const link = momentAt(cut).via as Link;
    const ids = () => [...new Set(path.slice(loopStart).map((visit) => visit.moment.id)), moment.id];
    yield { link, ids };
    removed.add(linkKey(link));
    for (const visit of path.splice(cut)) depths.delete(keyOf(visit.moment));
  }
}

/** The links to remove so that no loop can be reached from `startIds`. The same input gives the same links. */
export const loopLinks = (startIds: Iterable<string>, graph: Graph): Link[] =>
  Array.from(loopsFrom(startIds, graph), ({ link }) => link);

/** A loop that can be reached from `startIds`, as a path that ends where it began. */
export function findCycle(startIds: Iterable<string>, graph: Graph): string[] | undefined {
  for (const loop of loopsFrom(startIds, graph)) return loop.ids();
  return undefined;
}

export function assertNoCycle(startIds: Iterable<string>, graph: Graph): void {
  const cycle = findCycle(startIds, graph)?.map((id) => oneLine(id));
  if (!cycle) return;
  const shown = cycle.length > 12 ? [...cycle.slice(0, 6), `(${cycle.length - 11} more)`, ...cycle.slice(-5)] : cycle;
  throw new TodoError("DEPENDENCY", `That would make a dependency cycle: ${shown.join(" → ")}.`);
}
