// Compares the store with the branch inside one transaction: takes in what arrived, and finds what is to be sent.
import { isDeepStrictEqual as isEqual } from "node:util";
import { archiveTodo, findTodo, putTodo } from "@pi-docket/backlog";
import {
  applyUpdate,
  type Config,
  idFromOrigin,
  isFinished,
  linksOf,
  listSome,
  oneLine,
  plural,
  type Todo,
  withReferences,
} from "@pi-docket/domain";
import { selectForPrune } from "@pi-docket/policy";
import type { Transaction } from "@pi-docket/storage";
import { undoneIds } from "./changes";
import { decide, isClash, type Versions } from "./decide";
import { isOversized, isTombstone, type Item } from "./format";
import { breakLoops, type NewLinks } from "./loops";
import { conflictNews, lostClaimNews, rejectNews, setAsideNews } from "./news";
import { withLocalClaimTime } from "./remote-claims";
import { lineFor } from "./route";
import { type Comparison, versionsOf } from "./versions";

export interface Reconciled {
  /** What the branch should hold, and does not. */
  toSend: Item[];
  /** The ids of the todos that changed here. */
  received: string[];
  /** All that are passed over now, old and new. */
  passedOver: string[];
  /** Whether a commit in the mirror may hold the text of a todo that is now destroyed. */
  mirrorHasDestroyed: boolean;
  news: string[];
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

/** Whether the branch's line differs from the last only in having the name that its project has here. */
const isOnlyRenamed = ({ local, remote, previous }: Versions) =>
  isEqual(remote, { ...previous, project: local?.project });

/** Todos that were gone from here are back. Those that an undo took out are cancelled, which does travel. */
function explainReturn(tx: Transaction, ids: readonly string[], { progress }: Comparison): string[] {
  const undone = undoneIds(tx, progress.cursor);
  const takenOut = ids.filter((id) => undone.has(id));
  for (const todo of takenOut.map((id) => findTodo(tx, id) as Todo))
    if (!isFinished(todo))
      putTodo(tx, applyUpdate(todo, { status: "cancelled", force: true }, { actor: "sync", now: tx.now }));
  const say = (some: string[], what: string) =>
    some.length > 0 ? [`${listSome(some, 5, oneLine)} ${what}. Only a hard prune removes a todo.`] : [];
  return [
    ...say(takenOut, "had been synced before the undo, and came back as finished"),
    ...say(
      ids.filter((id) => !undone.has(id)),
      "had vanished here, and came back",
    ),
  ];
}

/** Old finished todos that are new here go straight to the archive, as far as a prune would take them. */
function archiveOld(tx: Transaction, arrivals: readonly Todo[], config: Config): void {
  if (arrivals.length === 0) return;
  const isNew = new Set(arrivals);
  for (const todo of selectForPrune(tx.live.all(), config, tx.now)) if (isNew.has(todo)) archiveTodo(tx, todo);
}

export function reconcile(tx: Transaction, comparison: Comparison): Reconciled {
  const { route, machine, config, progress } = comparison;
  const { ids, get, hasMoved } = versionsOf(tx, comparison);
  const news = rejectNews(comparison);
  const result = { toSend: [] as Item[], received: [] as string[], mirrorHasDestroyed: false, news };
  const passedOver = new Set(progress.passedOver);
  const setAside: string[] = [];
  const newLinks: NewLinks = new Map();
  const destroyed: string[] = [];
  const restored: string[] = [];
  const finishedArrivals: Todo[] = [];

  function isInside(id: string): boolean {
    const { local, remote, isDestroyed } = get(id);
    return local ? route.carries(local) : remote !== undefined && !isTombstone(remote) && !isDestroyed;
  }

  function store(before: Todo | undefined, todo: Todo): void {
    putTodo(tx, todo);
    if (!before && isFinished(todo)) finishedArrivals.push(todo);
    const gained = linksOf(todo).filter((id) => !before || !linksOf(before).includes(id));
    if (gained.length > 0) newLinks.set(todo.id, gained);
    news.push(...lostClaimNews(before, todo));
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
    return { id, versions, ...decide(versions, comparison, isInside) };
  });
  for (const { id, versions, local: merged, remote, conflicts = [], isPassedOver } of decisions) {
    if (!isPassedOver) passedOver.delete(id);
    else if (hasMoved(id) && !isOnlyRenamed(versions)) setAside.push(id);
    // A commit that was never pushed holds text too.
    const isNewlyDestroyed = isTombstone(versions.remote) ? hasMoved(id) : versions.isDestroyed;
    if (isNewlyDestroyed) result.mirrorHasDestroyed = true;
    news.push(...conflicts.map((conflict) => conflictNews(id, conflict)));

    const stored = findTodo(tx, id);
    const local = withLocalClaimTime(merged, {
      stored,
      synced: versions.local,
      syncedAt: progress.syncedAt,
      now: tx.now,
    });
    if (local && !isEqual(local, stored)) {
      result.received.push(id);
      if (isTombstone(local)) destroyed.push(id);
      else store(versions.local, local);
      if (!versions.local && versions.base && !isTombstone(local)) restored.push(id);
    }
    if (!remote || isEqual(remote, versions.remote)) continue;
    if (isOversized(lineFor(remote, route, machine), remote)) news.push(`${oneLine(id)} is too large to be sent.`);
    else result.toSend.push(remote);
  }

  for (const id of destroyed) tx.destroy(id);
  if (config) archiveOld(tx, finishedArrivals, config);
  news.push(...breakLoops(tx, route, newLinks));
  if (destroyed.length > 0) news.push(`A hard prune elsewhere destroyed ${plural(destroyed.length, "todo")}.`);
  if (restored.length > 0) news.push(...explainReturn(tx, restored, comparison));
  news.push(...setAsideNews(setAside, route));
  return { ...result, passedOver: [...new Set([...passedOver, ...setAside])] };
}
