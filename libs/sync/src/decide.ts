// What becomes of one id, given what each side has. It is pure.
import { isDeepStrictEqual as isEqual } from "node:util";
import type { Todo } from "@pi-docket/domain";
import { isTombstone, type Item, tombstoneOf } from "./format";
import { type Conflict, mergeTodo } from "./merge";
import type { Route } from "./route";
import { hashOf, type Imported, type IsInside, teamForm, withPrivateParts } from "./team-form";

export interface Versions {
  local?: Todo;
  /** What the branch has now. */
  remote?: Item;
  /** What it had at the last sync, or a tombstone that is yet to be sent. */
  previous?: Item;
  /** What both sides descend from, if that is known. */
  base?: Item;
  /** The hash of the todo as it was first sent to a team. */
  firstHash?: string;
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

export interface Circumstances {
  route: Route;
  /** The names that the branch still has for shared projects that were renamed here. */
  renamedFrom: ReadonlySet<string>;
}

interface Sides {
  base?: Todo;
  local?: Todo;
  theirs?: Todo;
  firstHash?: string;
}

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

const isEquivalent = (one: Todo, other: Todo) => {
  const sorted = (todo: Todo) => ({ ...todo, blockedBy: todo.blockedBy?.toSorted() });
  return isEqual(sorted(one), sorted(other));
};

function merge(base: Todo | undefined, local: Todo | undefined, theirs: Todo | undefined): Decision {
  const { todo, conflicts } =
    local && theirs ? mergeTodo(base, local, theirs) : { todo: local ?? theirs, conflicts: [] };
  return { local: todo, remote: todo, conflicts };
}

/** Merges what the team may know. Each side keeps the rest as it has it. */
function mergeForTeam({ base, local, theirs, firstHash }: Sides, route: Route, isInside: IsInside): Decision {
  const form = (todo?: Todo) => todo && teamForm(todo, route, isInside);
  const ours = form(local);
  // A copy from before the todo was shared has no base. If nobody has edited it, the team's descends from it.
  const isFirstVersion = !base && ours && hashOf(ours) === firstHash;
  const decision = merge(isFirstVersion ? ours : form(base), ours, form(theirs));
  const merged = decision.local as Todo;
  function forSide(own: Todo | undefined): Todo {
    if (!own) return merged;
    const todo = withPrivateParts(merged, own, route, isInside);
    return isEquivalent(todo, own) ? own : todo;
  }
  return { ...decision, local: forSide(local), remote: forSide(theirs) };
}

export function decide(versions: Versions, { route, renamedFrom }: Circumstances, isInside: IsInside): Decision {
  const { local, remote, previous, firstHash, isDestroyed } = versions;
  const isShared = route.project !== undefined;
  // Absence is not deletion, and a tombstone is for good.
  const theirs = isTombstone(previous) ? previous : (remote ?? previous);
  const isOutOfReach = local !== undefined && !route.carries(local) && (isShared || isClash(versions));

  if (isOutOfReach) return { isPassedOver: remote !== undefined };
  if (isTombstone(theirs)) return { local: local && theirs, remote: theirs };
  if (!local && isDestroyed) return { remote: theirs && tombstoneOf(theirs) };
  // What the person's own remote has from before a project was shared takes its new name, and nothing else.
  if (local && theirs && !route.carries(local) && renamedFrom.has(theirs.project))
    return { remote: { ...theirs, project: local.project }, isPassedOver: true };
  // A move into or out of a shared project does go through the person's own remote, so that their machines agree.
  const travels = [local, theirs].some((todo) => todo && route.carries(todo));
  if (!travels) return { isPassedOver: remote !== undefined };

  const base = isTombstone(versions.base) ? undefined : versions.base;
  return isShared ? mergeForTeam({ base, local, theirs, firstHash }, route, isInside) : merge(base, local, theirs);
}
