// A claim is won by its push: take in what others have claimed, claim, send, and see whether it still stands.
import { type Context, findTodo } from "@pi-docket/backlog";
import { isOwnedBy, oneLine, ownerName, type Todo, TodoError } from "@pi-docket/domain";
import { addressText } from "./address";
import { type SyncOptions, withSyncLock } from "./connection";
import { progressFile, type Remote } from "./files";
import { routeOf } from "./route";
import { remotesOf, runRounds } from "./syncing";

const PATIENCE_MS = 5000;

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

const noAnswer = () => new TodoError("SYNC", `There was no answer for ${PATIENCE_MS / 1000} s.`);

const unconfirmed = (cause: string) =>
  `Claimed on this machine only, so another may take it too; the next sync will tell. ${cause}`;

/** Runs `work` with a signal that aborts after a few seconds. */
async function briefly<Result>(outer: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<Result>) {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(noAnswer()), PATIENCE_MS);
  return work(outer ? AbortSignal.any([outer, deadline.signal]) : deadline.signal).finally(() => clearTimeout(timer));
}

function carriersOf(context: Context, todos: readonly Todo[]): Remote[] {
  const registry = context.store.read((view) => view.projects.all());
  const remotes = remotesOf(context);
  return remotes.filter((remote) => todos.some(routeOf(remote, remotes, registry).carries));
}

function lostError(todo: Todo | undefined, id: string): TodoError {
  const now = todo?.owner === undefined ? `${todo?.status ?? "destroyed"} elsewhere` : `claimed by ${ownerName(todo)}`;
  return new TodoError("CLAIMED", `${oneLine(id)} was just ${now}. Choose other work.`);
}

async function claimAndSend<Result>(
  context: Context,
  claim: Claim<Result>,
  signal?: AbortSignal,
): Promise<Claimed<Result>> {
  const { store, actor } = context;
  const errorOf = (remote: Remote) => progressFile(store, remote).read().error?.text;
  for (;;) {
    const result = await store.whenFree(claim.make, signal);
    const todos = claim.claimed(result).filter((todo) => isOwnedBy(todo, actor));
    const carriers = carriersOf(context, todos);
    const inReach = carriers.filter((remote) => !errorOf(remote));
    const options = { background: true, onlyToSend: true };
    for (const connection of await briefly(signal, (brief) =>
      runRounds(context, inReach, { ...options, signal: brief }),
    )) {
      const { progress } = connection;
      // This caller hears of a lost claim from the result.
      const isAbout = (line: string, { id }: Todo) => line.startsWith(`${oneLine(id)} is `);
      const news = progress.news.filter((line) => !todos.some((todo) => isAbout(line, todo)));
      if (news.length < progress.news.length) connection.save({ news });
    }

    const stored = store.read((view) => todos.map(({ id }) => ({ id, todo: findTodo(view, id) })));
    const lost = stored.find(({ todo }) => !todo || !isOwnedBy(todo, actor));
    if (lost && claim.isRepeatable) continue;
    if (lost) throw lostError(lost.todo, lost.id);
    const failed = carriers.find(errorOf);
    const cause = failed && `Could not sync with ${addressText(failed)}. ${errorOf(failed)}`;
    return { result, unconfirmed: cause && unconfirmed(cause) };
  }
}

/** With a remote in reach, no two machines win one claim. Out of reach, the claim is made here within seconds. */
export async function claimEverywhere<Result>(
  context: Context,
  claim: Claim<Result>,
  { signal }: Pick<SyncOptions, "signal"> = {},
): Promise<Claimed<Result>> {
  let hasLock = false;
  try {
    return await briefly(signal, (brief) =>
      withSyncLock(context.store, { signal: brief }, async () => {
        hasLock = true;
        await runRounds(context, remotesOf(context), { signal: brief, background: true });
        return claimAndSend(context, claim, signal);
      }),
    );
  } catch (error) {
    if (hasLock || signal?.aborted) throw error;
    const result = await context.store.whenFree(claim.make, signal);
    const isClaimed = claim.claimed(result).length > 0;
    return {
      result,
      unconfirmed: isClaimed ? unconfirmed("Another sync is still waiting for the remote.") : undefined,
    };
  }
}
