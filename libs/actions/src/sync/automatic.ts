// What a host calls to have sync happen by itself. While sync is off, each of these costs one `stat` at most.
import type { Backlog, Context } from "@pi-docket/backlog";
import { explain } from "@pi-docket/domain";
import type { SessionSync } from "@pi-docket/sync";
import { loadSync, type SyncLib } from "./load";

const TICK_MS = 1000;

/** Set once a session has seen that sync is on. */
let loaded: SyncLib | undefined;

/** Settings that cannot be read may have turned it off. */
function isAutomatic({ store }: Context): boolean {
  const { config, error } = store.config();
  return config.sync.auto && !error;
}

/**
 * Syncs for a session: at once, after each change, and every few minutes. `tell` gets what the person should hear.
 * With `keepsNews`, the next command or session tells them again. Returns the function that stops it, and leaves no process.
 */
export function keepSynced(
  backlog: Backlog,
  tell: (news: string) => void,
  { keepsNews = false } = {},
): () => Promise<void> {
  const context = backlog.context();
  let session: SessionSync | undefined;
  let isStopped = false;
  let hasFailed = false;

  async function tick(): Promise<void> {
    if (!context.store.isSynced()) return;
    loaded = await loadSync();
    if (isStopped || !isAutomatic(context)) return;
    session ??= new loaded.SessionSync(context, tell, { keepsNews });
    await session.tick();
  }

  function report(error: unknown): void {
    if (!hasFailed) tell(`Sync failed. ${explain(error)}`);
    hasFailed = true;
  }

  const tickSafely = () => void tick().catch(report);
  const timer = setInterval(tickSafely, TICK_MS).unref();
  tickSafely();
  return async () => {
    isStopped = true;
    clearInterval(timer);
    await session?.stop({ sendsLast: isAutomatic(context) });
  };
}

/** A few words for a session to show while sync is failing or something is unsent, or else nothing. */
export const syncRemark = (backlog: Backlog): string => loaded?.remarkFor(backlog.context()) ?? "";

/**
 * For the end of a command: if it changed something, starts `command` in the background, which must call
 * `backgroundSync`. Returns what the person has not heard of earlier syncs. That may name other repositories, so
 * in a model's shell it is kept for the person.
 */
export async function syncAfterCommand(
  context: Context,
  command: readonly string[],
  isAgent = false,
): Promise<string[]> {
  const { store } = context;
  if (!store.hasChanged || !(store.wasSynced ?? store.isSynced()) || !isAutomatic(context)) return [];
  try {
    const lib = await loadSync();
    const news = isAgent ? [] : lib.takeNews(context);
    lib.startInBackground(context, command);
    return news;
  } catch (error) {
    return [`The change is saved, but sync failed. ${explain(error)}`];
  }
}

export async function backgroundSync(context: Context): Promise<void> {
  if (context.store.isSynced()) await (await loadSync()).syncInBackground(context);
}
