// One round with one remote: fetch, take in, send. A push that comes second fetches again and repeats.
import { setTimeout as pause } from "node:timers/promises";
import { explain, TodoError } from "@pi-docket/domain";
import { sizesOf } from "./branch";
import type { Connection } from "./connection";
import { isTombstone } from "./format";
import { receive, resumeReceiving } from "./receive";
import { send } from "./send";

const MAX_PUSHES = 25;
const MAX_COMMITS = 100;
/** From this size on, a first merge takes long enough to be announced. */
const LARGE_BYTES = 1 << 20;

/** How git says that another push was under way. */
const IS_RACE = /stale info|cannot lock ref|failed to (update|lock)|incorrect old value/;

export interface RoundOptions {
  /** Uses the network only if there is something to send. */
  onlyToSend?: boolean;
  /** Asks again of a remote that refused a rewritten history. */
  retriesRewrite?: boolean;
}

/** The branch's tip. It also settles whether a push that gave no answer has landed. */
async function fetch({ mirror, reader, progress, machine }: Connection): Promise<string | undefined> {
  const tip = await mirror.fetch();
  const { sending } = progress;
  if (sending && (await reader.read(tip)).manifest.pushes[machine] === sending.number)
    Object.assign(progress, sending.next);
  progress.sending = undefined;
  return tip;
}

async function announceMerge({ reader, options }: Connection, tip: string | undefined): Promise<void> {
  const bytes = [...sizesOf(await reader.list(tip)).values()].reduce((sum, size) => sum + size, 0);
  if (bytes >= LARGE_BYTES) options.onProgress?.(`Merging ${Math.round(bytes / LARGE_BYTES)} MB of todos…`);
}

/** Tells whether it used the remote. */
async function exchange(connection: Connection, { onlyToSend, retriesRewrite }: RoundOptions): Promise<boolean> {
  const { progress } = connection;
  await resumeReceiving(connection);
  const isFirst = progress.base === undefined;
  // A push succeeds only if nothing has arrived, so one with something to send needs no fetch before it.
  let outgoing = isFirst || progress.sending || progress.error ? undefined : await receive(connection, progress.base);
  if (outgoing?.isEmpty && onlyToSend) return false;
  if (!outgoing || outgoing.isEmpty) {
    const tip = await fetch(connection);
    if (isFirst) await announceMerge(connection, tip);
    if (!outgoing || tip !== progress.base) outgoing = await receive(connection, tip);
  }

  let mayRewrite = true;
  for (let pushes = 1; ; pushes++) {
    const isRewriteDue = outgoing.items.some(isTombstone) || Boolean(retriesRewrite && progress.historyHasDestroyed);
    const isRoot: boolean = mayRewrite && isRewriteDue;
    if (outgoing.isEmpty && !isRoot) return true;
    const refusal = await send(connection, outgoing, isRoot);
    if (!refusal) return true;

    if (IS_RACE.test(refusal)) await pause(Math.random() * 15 * pushes);
    const tip = await fetch(connection);
    const isRefused = tip === outgoing.onto.commit && !(IS_RACE.test(refusal) && pushes < 5);
    outgoing = await receive(connection, tip);
    if (isRefused && isRoot) mayRewrite = false;
    else if (isRefused || pushes === MAX_PUSHES) throw new TodoError("SYNC", `The push was refused: ${refusal}`);
  }
}

/** Cuts the mirror down to the base, when it has grown or holds the text of a destroyed todo. */
async function tidy(connection: Connection): Promise<void> {
  const { progress, mirror } = connection;
  const isDue = progress.mirrorHasDestroyed || progress.commits >= MAX_COMMITS;
  if (!isDue || progress.sending || progress.receiving) return;
  if (!progress.base) return connection.forgetBranch();
  await mirror.keepOnly(progress.base);
  connection.save({ commits: 0, mirrorHasDestroyed: false });
}

/** Counts what is unsent, with no network. */
export async function countUnsent(connection: Connection): Promise<void> {
  await connection.mirror.open();
  await resumeReceiving(connection);
  await receive(connection, connection.progress.base);
}

/** Runs a round, and records how it went. */
export async function runRound(connection: Connection, options: RoundOptions = {}): Promise<void> {
  const { progress, context } = connection;
  const { signal } = connection.options;
  const ignore = () => undefined;
  try {
    const hasReached = await connection.withMirror(() => exchange(connection, options));
    if (hasReached) Object.assign(progress, { syncedAt: context.clock().toISOString(), error: undefined });
  } catch (error) {
    const isTold = progress.error?.isTold ?? false;
    if (!signal?.aborted) progress.error = { text: explain(error), at: context.clock().toISOString(), isTold };
    await countUnsent(connection).catch(ignore);
  }
  // The record comes first, since the old base does not survive the tidying. If that fails, it is still due.
  connection.save();
  await tidy(connection).catch(ignore);
}
