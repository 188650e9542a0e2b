// Sync that nobody waits for.
import { setTimeout as pause } from "node:timers/promises";
import type { Context } from "@pi-docket/backlog";
import { isOwnedBy, type Todo } from "@pi-docket/domain";
import { isLocked, takeLock, type Transaction } from "@pi-docket/storage";
import { type SyncOptions, withSyncLock } from "./connection";
import { syncPath } from "./files";
import { childProcesses } from "./git";
import { transact } from "./receive";
import type { RoundOptions } from "./round";
import { drainNews, knownStatus } from "./status";
import { remotesOf, runRounds } from "./syncing";

const FETCH_EVERY_MS = 3 * 60_000;
const RETRY_AFTER_MS = 30_000;
const RENEW_AFTER_MS = 15 * 60_000;
const LAST_CHANCE_MS = 2000;
const BACKGROUND_LIMIT_MS = 10 * 60_000;

/** Starts a command that outlives this process, unless one is already waiting, which will send the latest changes. */
export function startInBackground({ store }: Context, [program = "", ...args]: readonly string[]): void {
  if (isLocked(syncPath(store, "turn"))) return;
  const env = { ...process.env, TODO_DIR: store.dir };
  const child = childProcesses().spawn(program, args, {
    cwd: store.dir,
    env,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  child.on("error", () => undefined).unref();
}

/** The sync that a command leaves behind. However many commands run, one of these runs and one waits. */
export async function syncInBackground(context: Context): Promise<void> {
  let leaveTurn = takeLock(syncPath(context.store, "turn"));
  if (!leaveTurn) return;
  const options = { background: true, signal: AbortSignal.timeout(BACKGROUND_LIMIT_MS) };
  try {
    await withSyncLock(context.store, options, () => {
      leaveTurn?.();
      leaveTurn = undefined;
      return runRounds(context, remotesOf(context), options);
    });
  } finally {
    leaveTurn?.();
  }
}

/** Other machines cannot see that a session is alive, so its claims carry the time when it last was. */
async function renewClaims(context: Context, signal: AbortSignal): Promise<void> {
  const { store, actor } = context;
  const activeAt = context.presence(store, context.clock()).agent(actor)?.activeAt;
  if (activeAt === undefined) return;
  const isDue = (todo: Todo) =>
    isOwnedBy(todo, actor) && activeAt - Date.parse(todo.claimedAt ?? todo.updatedAt) >= RENEW_AFTER_MS;
  if (!store.read(({ live }) => live.all().some(isDue))) return;
  const claimedAt = new Date(activeAt).toISOString();
  function renew({ live }: Transaction): void {
    for (const todo of live.all().filter(isDue)) live.put({ ...todo, claimedAt });
  }
  await transact(context, { op: "renew" }, renew, signal);
}

/** A session's sync. Its host calls `tick` often, and a tick starts a round only when one is due. */
export class SessionSync {
  private readonly stopping = new AbortController();
  private running?: Promise<void>;
  private revision?: string;
  private fetchedAt = -Infinity;
  private failedAt = -Infinity;

  constructor(
    private readonly context: Context,
    private readonly tell: (news: string) => void,
    private readonly options: { keepsNews?: boolean } = {},
  ) {}

  /** Resolves when the round that it starts, if any, has ended. */
  async tick(): Promise<void> {
    const now = this.context.clock().getTime();
    const isFetchDue = Math.abs(now - this.fetchedAt) >= FETCH_EVERY_MS;
    const isResting = Math.abs(now - this.failedAt) < RETRY_AFTER_MS;
    const isDue = isFetchDue || (!isResting && this.context.store.revision() !== this.revision);
    if (!isDue || this.running || this.stopping.signal.aborted) return;
    this.running = this.round({ onlyToSend: !isFetchDue });
    try {
      await this.running;
    } finally {
      this.running = undefined;
    }
  }

  /** Gives unsent changes a moment to leave, unless the remote is failing. Afterwards no process is left. */
  async stop({ sendsLast = true } = {}): Promise<void> {
    const timer = new AbortController();
    const sendLast = async () => {
      const remotes = knownStatus(this.context).filter(({ error }) => error === undefined);
      const mayBeUnsent = this.context.store.revision() !== this.revision || remotes.some(({ unsent }) => unsent > 0);
      if (!sendsLast || remotes.length === 0 || !mayBeUnsent) return;
      await this.running;
      if (this.stopping.signal.aborted) return;
      this.running = this.round({ onlyToSend: true });
      await this.running;
    };
    await Promise.race([sendLast(), pause(LAST_CHANCE_MS, undefined, timer)]).catch(() => undefined);
    timer.abort();
    this.stopping.abort();
    await this.running?.catch(() => undefined);
  }

  private async round(roundOptions: RoundOptions): Promise<void> {
    const { context } = this;
    const { signal } = this.stopping;
    const options: SyncOptions = { background: true, signal };
    const now = () => context.clock().getTime();
    if (!roundOptions.onlyToSend) this.fetchedAt = now();
    try {
      await renewClaims(context, signal);
      await withSyncLock(context.store, options, async () => {
        this.revision = context.store.revision();
        const connections = await runRounds(context, remotesOf(context), { ...options, ...roundOptions });
        if (connections.some(({ progress }) => progress.error)) this.failedAt = now();
        const news = signal.aborted ? [] : drainNews(context.store, this.options);
        if (news.length > 0) this.tell(news.join("\n"));
      });
    } catch (error) {
      this.failedAt = now();
      if (!signal.aborted) throw error;
    }
  }
}
