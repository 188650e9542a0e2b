// Compares the store with the branch inside one transaction: takes in what arrived, and finds what is to be sent.
import { isDeepStrictEqual as isEqual } from "node:util";
import { findTodo, putTodo } from "@pi-docket/backlog";
import {
  type Config,
  idFromOrigin,
  linksOf,
  listSome,
  oneLine,
  ownerName,
  plural,
  type Todo,
  withReferences,
} from "@pi-docket/domain";
import { selectForPrune } from "@pi-docket/policy";
import type { Transaction } from "@pi-docket/storage";
import type { Snapshot } from "./branch";
import { decide, isClash, type Versions } from "./decide";
import type { Progress } from "./files";
import { isOversized, isTombstone, type Item, standingOf } from "./format";
import { breakLoops, type NewLinks } from "./loops";
import { labelOf } from "./merge";
import { fromBranch, lineFor, type Route } from "./route";

export interface Comparison {
  previous: Snapshot;
  remote: Snapshot;
  /** The todos that may have changed here. Without it, all may have. */
  changed?: ReadonlySet<string>;
  /** What an older copy of a file has put back. That is no edit, so the merge starts from there. */
  takenBack: ReadonlyMap<string, Todo>;
  progress: Progress;
  route: Route;
  machine: string;
  /** Missing while the settings cannot be read. */
  config?: Config;
}

export interface Reconciled {
  /** What the branch should hold, and does not. */
  outgoing: Item[];
  /** The ids of the todos that changed here. */
  received: string[];
  /** All that are passed over now, old and new. */
  passedOver: string[];
  /** Whether the branch has a tombstone that it did not have. */
  hasNewTombstone: boolean;
  news: string[];
}

function linesOf({ pages }: Snapshot) {
  return new Map([...pages.values()].flatMap(({ lines }) => [...lines]));
}

function rejectsIn({ remote, previous }: Comparison): string[] {
  return [...remote.pages].flatMap(([path, { rejects }]) => {
    const known = new Set(previous.pages.get(path)?.rejects.map(({ text }) => text));
    const fresh = rejects.filter(({ text }) => !known.has(text));
    return fresh.map(({ number, reason }) => `Line ${number} of ${path} was set aside: ${reason}.`);
  });
}

/** The versions of each todo that may differ between the store and the branch. */
function versionsOf(tx: Transaction, comparison: Comparison) {
  const { changed, progress, route, machine } = comparison;
  const before = linesOf(comparison.previous);
  const now = linesOf(comparison.remote);
  const owed = new Map(progress.tombstones.map((tombstone) => [tombstone.id, tombstone]));
  const passedOver = new Set(progress.passedOver);
  const spared = new Set(progress.spared);
  const destroyed = tx.destroyedIds();
  const standing = standingOf(comparison.remote.manifest, comparison.previous.manifest);

  const hasMoved = (id: string) => before.get(id)?.text !== now.get(id)?.text;
  const onBranch = [...before.keys(), ...now.keys()].filter((id) => !changed || hasMoved(id));
  const here = changed ?? [...tx.live.all(), ...tx.archive.all()].map(({ id }) => id);

  function get(id: string): Versions {
    const remote = fromBranch(now.get(id)?.item, route, machine);
    const previous = owed.get(id) ?? fromBranch(before.get(id)?.item, route, machine);
    const ancestor = hasMoved(id) ? { ahead: previous, behind: remote, apart: undefined }[standing] : previous;
    const wasPassedOver = passedOver.has(id);
    const base = wasPassedOver ? undefined : (comparison.takenBack.get(id) ?? ancestor);
    const local = findTodo(tx, id);
    const isDestroyed = !local && destroyed.has(id) && !spared.has(id);
    return { local, remote, previous, base, wasPassedOver, isDestroyed };
  }
  return { ids: new Set([...here, ...onBranch, ...owed.keys()]), get, hasMoved };
}

/** Gives a todo another id, and the todos that name it follow. */
function renumber(tx: Transaction, todo: Todo): string {
  let id = idFromOrigin(`${todo.id}\n${todo.createdAt}\n${todo.title}`);
  while (findTodo(tx, id)) id = idFromOrigin(id);
  for (const rows of [tx.live, tx.archive]) {
    if (rows.get(todo.id)) rows.put({ ...todo, id });
    rows.remove(todo.id);
    for (const other of rows.referringTo([todo.id]))
      rows.put(withReferences(other, (target) => (target === todo.id ? id : target)));
  }
  return `${oneLine(todo.id)} is now ${id}, because another todo has that id elsewhere.`;
}

function lostClaim(before: Todo | undefined, after: Todo): string[] {
  const wasOurs = before?.owner !== undefined && before.ownerMachine === undefined;
  if (!wasOurs || (after.owner === before.owner && after.ownerMachine === undefined)) return [];
  const now = after.owner === undefined ? `is ${after.status}` : `is held by ${ownerName(after)}`;
  return [`${oneLine(after.id)} ${now}, so the claim of ${ownerName(before)} here has ended.`];
}

export function reconcile(tx: Transaction, comparison: Comparison): Reconciled {
  const { route, machine, config } = comparison;
  const { ids, get, hasMoved } = versionsOf(tx, comparison);
  const news = rejectsIn(comparison);
  const result = { outgoing: [] as Item[], received: [] as string[], hasNewTombstone: false, news };
  const passedOver = new Set(comparison.progress.passedOver);
  const setAside: string[] = [];
  const newLinks: NewLinks = new Map();
  const destroyed: string[] = [];
  const restored: string[] = [];

  function isInside(id: string): boolean {
    const { local, remote, isDestroyed } = get(id);
    return local ? route.carries(local) : remote !== undefined && !isTombstone(remote) && !isDestroyed;
  }

  function store(before: Todo | undefined, todo: Todo): void {
    const isOld = !before && config && selectForPrune([todo], config, tx.now).length > 0;
    if (isOld) tx.archive.put(todo);
    else putTodo(tx, todo);
    const gained = linksOf(todo).filter((id) => !before || !linksOf(before).includes(id));
    if (gained.length > 0) newLinks.set(todo.id, gained);
    news.push(...lostClaim(before, todo));
  }

  const clashing = [...ids].map(get).flatMap((versions) => (isClash(versions) ? (versions.local ?? []) : []));
  for (const { id } of clashing.filter((todo) => route.carries(todo))) {
    news.push(renumber(tx, findTodo(tx, id) as Todo));
    // The todo's history and copies must not stay under an id that is gone for good.
    if (isTombstone(get(id).remote ?? get(id).previous)) tx.destroy(id);
  }

  // All are decided before any is stored, so that their order does not matter.
  const decisions = [...ids].map((id) => {
    const versions = get(id);
    return { id, versions, ...decide(versions, route, isInside) };
  });
  for (const { id, versions, local, remote, conflicts = [], isPassedOver } of decisions) {
    if (!isPassedOver) passedOver.delete(id);
    else if (hasMoved(id)) setAside.push(id);
    if (isTombstone(versions.remote) && hasMoved(id)) result.hasNewTombstone = true;
    for (const { field } of conflicts)
      news.push(`${oneLine(id)}: two machines changed ${oneLine(labelOf(field))}. The other value is in its notes.`);

    if (local && !isEqual(local, versions.local)) {
      result.received.push(id);
      if (isTombstone(local)) destroyed.push(id);
      else store(versions.local, local);
      if (!versions.local && versions.base && !isTombstone(versions.base)) restored.push(id);
    }
    if (!remote || isEqual(remote, versions.remote)) continue;
    if (isOversized(lineFor(remote, route, machine), remote)) news.push(`${oneLine(id)} is too large to be sent.`);
    else result.outgoing.push(remote);
  }

  for (const id of destroyed) tx.destroy(id);
  news.push(...breakLoops(tx, route, newLinks));
  if (destroyed.length > 0) news.push(`A hard prune elsewhere destroyed ${plural(destroyed.length, "todo")}.`);
  if (restored.length > 0)
    news.push(`${listSome(restored, 5, oneLine)} had vanished here, and came back. Only a hard prune removes a todo.`);
  if (setAside.length > 0) {
    const why = route.project === undefined ? "their project is shared here" : "they are outside the project here";
    news.push(`Changes to ${listSome(setAside, 5, oneLine)} were set aside, because ${why}.`);
  }
  return { ...result, passedOver: [...new Set([...passedOver, ...setAside])] };
}
