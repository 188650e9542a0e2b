// What becomes of one id, given what each side has. It is pure.
import { isDeepStrictEqual as isEqual } from "node:util";
import { FIELD_NAMES, fieldOf, type Todo, withReferences } from "@pi-docket/domain";
import { isTombstone, type Item, tombstoneOf } from "./format";
import { type Conflict, mergeTodo } from "./merge";
import type { Route } from "./route";

export interface Versions {
  local?: Todo;
  /** What the branch has now. */
  remote?: Item;
  /** What it had at the last sync, or a tombstone that is yet to be sent. */
  previous?: Item;
  /** What both sides descend from, if that is known. */
  base?: Item;
  /** Whether the branch's line was passed over before. */
  wasPassedOver: boolean;
  /** Whether a hard prune here has destroyed it. */
  isDestroyed: boolean;
}

export interface Decision {
  /** What the store should hold. A tombstone destroys the todo. */
  local?: Item;
  /** What the branch should hold. */
  remote?: Item;
  conflicts?: Conflict[];
  /** The branch's line was not taken in, since the todo does not travel this way. */
  isPassedOver?: boolean;
}

type Imported = Todo & { origin?: unknown };

function isSameTodo(local: Imported, theirs: Imported): boolean {
  if (local.origin && theirs.origin) return isEqual(local.origin, theirs.origin);
  return local.createdAt === theirs.createdAt || local.title === theirs.title;
}

/** Whether the id stands for one todo here, and for another on the branch. */
export function isClash({ local, remote, previous, wasPassedOver }: Versions): boolean {
  const theirs = remote ?? previous;
  const wasSynced = previous && !isTombstone(previous) && !wasPassedOver;
  if (!local || !theirs || wasSynced) return false;
  return isTombstone(theirs) ? wasPassedOver || theirs.createdAt !== local.createdAt : !isSameTodo(local, theirs);
}

/** `merged`, with the references that `own` has to todos outside. */
function withOutside(merged: Todo, own: Todo | undefined, isInside: (id: string) => boolean): Todo {
  const outside = own && withReferences(own, (id) => (isInside(id) ? undefined : id));
  const restored = FIELD_NAMES.filter((name) => fieldOf(name).refers && outside?.[name]).map((name) => {
    const value = outside?.[name];
    return [name, Array.isArray(value) ? [...(merged[name] ?? []), ...value] : (merged[name] ?? value)];
  });
  return { ...merged, ...Object.fromEntries(restored) };
}

const isEquivalent = (one: Todo, other: Todo | undefined) => {
  const sorted = (todo: Todo) => ({ ...todo, blockedBy: todo.blockedBy?.toSorted() });
  return other !== undefined && isEqual(sorted(one), sorted(other));
};

function merge(base: Todo | undefined, local: Todo | undefined, theirs: Todo | undefined): Decision {
  const { todo, conflicts } =
    local && theirs ? mergeTodo(base, local, theirs) : { todo: local ?? theirs, conflicts: [] };
  return { local: todo, remote: todo, conflicts };
}

/** A reference that leaves a shared project does not cross in either direction: each side keeps its own. */
function mergeInside([base, local, theirs]: (Todo | undefined)[], isInside: (id: string) => boolean): Decision {
  const inside = (todo?: Todo) => todo && withReferences(todo, (id) => (isInside(id) ? id : undefined));
  const decision = merge(inside(base), inside(local), inside(theirs));
  const forSide = (own: Todo | undefined) => {
    const todo = withOutside(decision.local as Todo, own, isInside);
    return isEquivalent(todo, own) ? own : todo;
  };
  return { ...decision, local: forSide(local), remote: forSide(theirs) };
}

/** `isInside` tells whether a shared remote may know of an id. */
export function decide(versions: Versions, route: Route, isInside: (id: string) => boolean): Decision {
  const { local, remote, previous, isDestroyed } = versions;
  const isShared = route.project !== undefined;
  // Absence is not deletion, and a tombstone is for good.
  const theirs = isTombstone(previous) ? previous : (remote ?? previous);
  const isOutOfReach = local !== undefined && !route.carries(local) && (isShared || isClash(versions));

  if (isOutOfReach) return { isPassedOver: remote !== undefined };
  if (isTombstone(theirs)) return { local: local && theirs, remote: theirs };
  if (!local && isDestroyed) return { remote: theirs && tombstoneOf(theirs) };
  // A move into or out of a shared project does go through the person's own remote, so that their machines agree.
  const travels = [local, theirs].some((todo) => todo && route.carries(todo));
  if (!travels) return { isPassedOver: remote !== undefined };

  const base = isTombstone(versions.base) ? undefined : versions.base;
  return isShared ? mergeInside([base, local, theirs], isInside) : merge(base, local, theirs);
}
