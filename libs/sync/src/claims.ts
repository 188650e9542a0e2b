// A claim is won by its push: take in what others have claimed, claim, send, and see whether it still stands.
import { setTimeout as pause } from "node:timers/promises";
import { type Context, findTodo } from "@pi-docket/backlog";
import { isOwnedBy, oneLine, ownerName, type Todo, TodoError } from "@pi-docket/domain";
import { addressText } from "./address";
import { type Connection, POLL_MS, type SyncOptions, trySyncLock } from "./connection";
import { progressFile, type Remote } from "./files";
import { notJoinedNews } from "./news";
import { routeOf } from "./route";
import { knownStatus } from "./status";
import { remotesOf, runRounds } from "./syncing";

/** How long a remote may say nothing. One that is slow, or busy with other claims, is waited for up to the limit. */
const PATIENCE_MS = 5000;
const LIMIT_MS = 60_000;

export interface Claim<Result> {
  /** Makes the claim in the store. It runs again for as long as its claim is lost, if `isRepeatable`. */
  make(): Result;
  claimed(result: Result): readonly Todo[];
  isRepeatable?: boolean;
}

export interface Claimed<Result> {
  result: Result;
  /** Why the other machines do not know of the claim yet, if they do not. */
  unconfirmed?: string;
}

const unconfirmed = (cause: string) =>
  `Claimed on this machine only, so another may take it too; the next sync will tell. ${cause}`;

function carriersOf(context: Context, todos: readonly Todo[]): Remote[] {
  const registry = context.store.read((view) => view.projects.all());
  const remotes = remotesOf(context);
  return remotes.filter((remote) => todos.some(routeOf(remote, remotes, registry).carries));
}

/** A team cannot hear of a claim from a machine that has not joined it. */
function unknownToTeam(context: Context, todos: readonly Todo[]): string | undefined {
  const names = knownStatus(context).flatMap(({ notJoined }) => notJoined);
  const name = names.find((one) => todos.some(({ project }) => project === one));
  return name && `Claimed on this machine only, so a teammate may have it too. ${notJoinedNews(name)}`;
}

function lostError(todo: Todo | undefined, id: string): TodoError {
  const now = todo?.owner === undefined ? `${todo?.status ?? "destroyed"} elsewhere` : `claimed by ${ownerName(todo)}`;
  return new TodoError("CLAIMED", `${oneLine(id)} was just ${now}. Choose other work.`);
}

/** The caller hears of a lost claim from its result, and need not hear it again. */
function dropNewsOf(connection: Connection, todos: readonly Todo[]): void {
  const { news } = connection.progress;
  const others = news.filter((line) => !todos.some(({ id }) => line.startsWith(`${oneLine(id)} is `)));
  if (others.length < news.length) connection.save({ news: others });
}

/** Needs the sync lock. */
async function claimAndSend<Result>(
  context: Context,
  claim: Claim<Result>,
  signal: AbortSignal | undefined,
): Promise<Claimed<Result>> {
  const { store, actor } = context;
  const limit = AbortSignal.timeout(LIMIT_MS);
  const options = { background: true, silenceMs: PATIENCE_MS, signal: AbortSignal.any([limit, signal ?? limit]) };
  const errorOf = (remote: Remote) => progressFile(store, remote).read().error?.text;
  await runRounds(context, remotesOf(context), options);
  for (;;) {
    const result = await store.whenFree(claim.make, signal);
    const todos = claim.claimed(result).filter((todo) => isOwnedBy(todo, actor));
    const carriers = carriersOf(context, todos);
    const inReach = carriers.filter((remote) => !errorOf(remote));
    const connections = await runRounds(context, inReach, { ...options, onlyToSend: true });
    for (const connection of connections) dropNewsOf(connection, todos);

    const stored = store.read((view) => todos.map(({ id }) => ({ id, todo: findTodo(view, id) })));
    const lost = stored.find(({ todo }) => !todo || !isOwnedBy(todo, actor));
    if (lost && claim.isRepeatable) continue;
    if (lost) throw lostError(lost.todo, lost.id);
    const failed = carriers.find((remote) => errorOf(remote) || options.signal.aborted);
    const stopped = signal?.aborted ? "The wait was stopped." : "It took too long.";
    const cause = failed && `Could not sync with ${addressText(failed)}. ${errorOf(failed) ?? stopped}`;
    return { result, unconfirmed: cause ? unconfirmed(cause) : unknownToTeam(context, todos) };
  }
}

/** Waits for the sync lock for as long as the syncs that have it keep succeeding. */
async function takeTurn(context: Context, signal: AbortSignal | undefined) {
  const successes = () =>
    remotesOf(context)
      .map((remote) => progressFile(context.store, remote).read().syncedAt)
      .join();
  let seen: string | undefined;
  for (let now = successes(); now !== seen; now = successes()) {
    seen = now;
    for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
      const release = trySyncLock(context.store);
      if (release) return release;
      await pause(POLL_MS, undefined, { signal });
    }
  }
  return undefined;
}

/** With a remote in reach, no two machines win one claim. Out of reach, the claim is made here within seconds. */
export async function claimEverywhere<Result>(
  context: Context,
  claim: Claim<Result>,
  { signal }: Pick<SyncOptions, "signal"> = {},
): Promise<Claimed<Result>> {
  const release = await takeTurn(context, signal);
  if (release) return claimAndSend(context, claim, signal).finally(release);
  const result = await context.store.whenFree(claim.make, signal);
  const travels = carriersOf(context, claim.claimed(result)).length > 0;
  return { result, unconfirmed: travels ? unconfirmed("Another sync is still waiting for the remote.") : undefined };
}
