import type { Context } from "@pi-docket/backlog";
import { TodoError } from "@pi-docket/domain";
import { Connection, type SyncOptions, trySyncLock, withSyncLock } from "./connection";
import { type Remote, remotesFile } from "./files";
import { countUnsent, type RoundOptions, runRound } from "./round";
import { drainNews, type RemoteStatus, statusOf } from "./status";

export interface RemoteSynced extends RemoteStatus {
  /** How many todos changed here. */
  received: number;
  sent: number;
}

export interface Synced {
  /** One that failed has an `error`, and the others are synced all the same. */
  remotes: RemoteSynced[];
  /** Conflicts, lost claims, and what was set aside. */
  news: string[];
}

export interface SyncStatus {
  /** Empty while sync is off. */
  remotes: RemoteStatus[];
  news: string[];
}

export const remotesOf = ({ store }: Context): Remote[] => remotesFile(store).read().remotes;

/** A round with each remote, side by side so that a slow one holds up no other. Needs the sync lock. */
export async function runRounds(
  context: Context,
  remotes: readonly Remote[],
  options: SyncOptions & RoundOptions,
): Promise<Connection[]> {
  const connections = remotes.map((remote) => new Connection(context, remote, options));
  const settled = await Promise.allSettled(connections.map((connection) => runRound(connection, options)));
  for (const result of settled) if (result.status === "rejected") throw result.reason;
  // What came through one remote may have moved or destroyed a todo on another.
  if (remotes.length > 1 && connections.some(({ received }) => received.size > 0))
    for (const connection of connections)
      if (!connection.progress.error) await runRound(connection, { onlyToSend: true });
  return connections;
}

/** Rounds that the person waits for. Needs the sync lock. */
export async function syncWith(context: Context, remotes: readonly Remote[], options: SyncOptions): Promise<Synced> {
  const connections = await runRounds(context, remotes, { ...options, retriesRewrite: true });
  options.signal?.throwIfAborted();
  return {
    remotes: connections.map(({ remote, received, sent }) => ({
      ...statusOf(context, remote),
      received: received.size,
      sent,
    })),
    news: drainNews(context.store, { showsErrors: true }),
  };
}

/** Syncs with every remote now. */
export async function sync(context: Context, options: SyncOptions = {}): Promise<Synced> {
  if (remotesOf(context).length === 0)
    throw new TodoError("SYNC", "Sync is off, and nothing was sent. Name a git remote.", ["sync", "init", "URL"]);
  return withSyncLock(context.store, options, () => syncWith(context, remotesOf(context), options));
}

/** What is unsent, the last success and the last error. It uses no network. */
export async function syncStatus(context: Context): Promise<SyncStatus> {
  const { store } = context;
  const remotes = remotesOf(context);
  const release = remotes.length > 0 ? trySyncLock(store) : undefined;
  try {
    for (const remote of release ? remotes : []) {
      const connection = new Connection(context, remote, {});
      // With no base, or no git, the last count stands.
      if (connection.progress.base) await countUnsent(connection).catch(() => undefined);
      connection.save();
    }
    const news = release ? drainNews(store, { showsErrors: true }) : [];
    return { remotes: remotes.map((remote) => statusOf(context, remote)), news };
  } finally {
    release?.();
  }
}
