import type { Backlog, Context, NextScope } from "@pi-docket/backlog";
import type { Todo } from "@pi-docket/domain";
import type { RemoteInput, SyncOptions } from "@pi-docket/sync";

const load = () => import("@pi-docket/sync");

/** The operations that use git. Unlike the others, they are asynchronous. */
export function syncOperations(backlog: Pick<Backlog, "next" | "start" | "whenFree">, context: () => Context) {
  async function claim<Result extends Todo | undefined>(make: () => Result, isRepeatable: boolean) {
    if (!context().store.isSynced()) return { todo: await backlog.whenFree(make), unconfirmed: undefined };
    const claimed = (todo: Todo | undefined) => (todo ? [todo] : []);
    const { result, unconfirmed } = await (await load()).claimEverywhere(context(), { make, claimed, isRepeatable });
    return { todo: result, unconfirmed };
  }
  return {
    initSync: async (input: RemoteInput, options?: SyncOptions) => (await load()).initSync(context(), input, options),
    sync: async (options?: SyncOptions) => (await load()).sync(context(), options),
    syncStatus: async () => (await load()).syncStatus(context()),
    stopSync: async () => (await load()).stopSync(context()),
    previewShare: async (input?: Partial<RemoteInput>) => (await load()).previewShare(context(), input),
    async share(input?: Partial<RemoteInput>, options?: SyncOptions) {
      const { share, previewShare } = await load();
      return share(context(), previewShare(context(), input), options);
    },
    stopSharing: async (project?: string) => (await load()).stopSharing(context(), project),
    /** Like `next`, but no other machine in reach gets the same todo. */
    claimNext: (scope?: NextScope) => claim(() => backlog.next(scope), true),
    /** Like `start`, but refused if another machine's claim is pushed first. */
    claim: (id: string, options?: { force?: boolean }) => claim(() => backlog.start(id, options), false),
  };
}
