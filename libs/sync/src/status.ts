// How sync stands, from its files alone.
import type { Context } from "@pi-docket/backlog";
import { plural } from "@pi-docket/domain";
import type { Store, View } from "@pi-docket/storage";
import { type Address, addressText } from "./address";
import { cursorAt, entriesSince } from "./changes";
import { trySyncLock } from "./connection";
import { type Progress, progressFile, type Remote, remotesFile } from "./files";
import { projectOn, type Route, routeOf } from "./route";

export interface RemoteStatus extends Address {
  /** The project that it shares. The person's own remote has none. */
  project?: string;
  /** How many todos have changes that it lacks. */
  unsent: number;
  /** The last success. */
  syncedAt?: string;
  /** Why the last sync failed, if it did. */
  error?: string;
  failedAt?: string;
  /** Whether its earlier commits still hold the text of destroyed todos. */
  historyHasDestroyed: boolean;
  /** The projects that another machine shares with a team, and this one does not. Their copies here fall behind. */
  notJoined: string[];
}

/** What was unsent at the last round, and what the journal has since. A move to the archive is no change. */
function unsentCount(context: Context, view: View, route: Route, { unsent, cursor }: Progress): number {
  const entries = entriesSince(view, cursorAt(context, view, route), cursor) ?? [];
  const ids = entries.flatMap(({ changes }) => {
    const todos = changes.filter((change) => change.in !== "projects");
    const left = new Map(todos.flatMap(({ key, before }) => (before ? [[key, JSON.stringify(before)]] : [])));
    return todos.filter(({ key, after }) => after && route.carries(after) && JSON.stringify(after) !== left.get(key));
  });
  return new Set([...unsent, ...ids.map(({ key }) => key)]).size;
}

export function statusOf(context: Context, remote: Remote): RemoteStatus {
  const { store } = context;
  const progress = progressFile(store, remote).read();
  const { sharedElsewhere = [] } = progress;
  return store.read((view) => {
    const route = routeOf(remote, remotesFile(store).read().remotes, view.projects.all());
    return {
      url: remote.url,
      branch: remote.branch,
      project: projectOn(remote, view.projects.all()),
      unsent: unsentCount(context, view, route, progress),
      syncedAt: progress.syncedAt,
      error: progress.error?.text,
      failedAt: progress.error?.at,
      historyHasDestroyed: progress.historyHasDestroyed ?? false,
      notJoined: sharedElsewhere.filter((name) => !route.shared.includes(name)),
    };
  });
}

/** Each remote's status without running git, so it may miss an edit by hand. */
export const knownStatus = (context: Context): RemoteStatus[] =>
  remotesFile(context.store)
    .read()
    .remotes.map((remote) => statusOf(context, remote));

/** What the person has not heard yet. A failure is told once, when something is unsent. Needs the sync lock. */
export function drainNews(store: Store, { showsErrors = false, keepsNews = false } = {}): string[] {
  return remotesFile(store)
    .read()
    .remotes.flatMap((remote) => {
      const file = progressFile(store, remote);
      const { news, error, unsent } = file.read();
      const untold = error && !error.isTold && unsent.length > 0 ? error : undefined;
      if (news.length === 0 && !untold) return [];
      if (!keepsNews)
        file.update((progress) =>
          Object.assign(progress, { news: [], error: untold ? { ...untold, isTold: true } : error }),
        );
      if (!untold || showsErrors) return news;
      const count = plural(unsent.length, "todo");
      return [...news, `Changes to ${count} are saved here, but not sent to ${addressText(remote)}. ${untold.text}`];
    });
}

/** Like `drainNews`, but while a sync runs it leaves the news for later. */
export function takeNews({ store }: Context): string[] {
  const release = trySyncLock(store);
  try {
    return release ? drainNews(store) : [];
  } finally {
    release?.();
  }
}
