// What has changed in the store since a sync. The journal tells, so that the cost follows the change.
import type { Context } from "@pi-docket/backlog";
import type { Entry, View } from "@pi-docket/storage";
import type { Cursor, Progress, Remote } from "./files";
import type { Route } from "./route";

/** Sharing a project, or ending that, changes which todos travel though no todo has changed. */
export const cursorAt = ({ store, clock }: Context, view: View, route: Route): Cursor => ({
  seq: view.seq,
  at: clock().toISOString(),
  epoch: JSON.stringify([store.epoch(), route.shared]),
});

/** The transactions after `since`, or nothing when they are not all that has happened. */
export function entriesSince(view: View, now: Cursor, since: Cursor | undefined): Entry[] | undefined {
  if (since?.epoch !== now.epoch) return undefined;
  const entries = [...view.entriesAfter(since.seq)];
  return entries.length === now.seq - since.seq ? entries : undefined;
}

/** The todos that may differ from the base, or nothing when any may. */
export function changedIds(
  view: View,
  now: Cursor,
  { cursor, unsent }: Progress,
  route: Route,
): Set<string> | undefined {
  const entries = entriesSince(view, now, cursor);
  const ids = entries?.flatMap(({ changes, destroyed = [] }) => [
    ...destroyed,
    ...changes.filter((change) => change.in !== "projects").map(({ key }) => key),
  ]);
  // A reference to a todo starts to travel when that todo enters the shared project.
  const referring = ids?.length && route.project !== undefined ? view.live.referringTo(ids) : [];
  return ids && new Set([...unsent, ...ids, ...referring.map(({ id }) => id)]);
}

/** The todos that an undo has taken out of the store since the cursor. */
export function undoneIds(view: View, cursor: Cursor | undefined): Set<string> {
  const undos = [...view.entriesAfter(cursor?.seq ?? 0)].filter(({ undoes }) => undoes !== undefined);
  return new Set(undos.flatMap(({ changes }) => changes.filter(({ after }) => !after).map(({ key }) => key)));
}

/** The ids that hard prunes have destroyed while the remote was in use. */
export function destroyedFor(view: View, { destroyedBefore = [] }: Remote, cursor: Cursor | undefined): Set<string> {
  const ids = new Set(view.destroyedIds());
  if (destroyedBefore.length === 0) return ids;
  for (const id of destroyedBefore) ids.delete(id);
  // One of those may have arrived from the branch, and been destroyed again.
  for (const { destroyed = [] } of view.entriesAfter(cursor?.seq ?? view.seq)) for (const id of destroyed) ids.add(id);
  return ids;
}

/** Whether the store was put back from a copy: it lacks the cursor's transaction, or has made that number since. */
export function isRestoredSince(view: View, cursor: Cursor | undefined): boolean {
  if (!cursor) return false;
  const entry = [...view.entriesAfter(cursor.seq - 1)].find(({ seq }) => seq === cursor.seq);
  return view.seq < cursor.seq || (entry !== undefined && entry.at > cursor.at);
}
