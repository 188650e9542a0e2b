import { keepSynced } from "@pi-docket/actions";
import { printable } from "@pi-docket/domain";
import type { Extension } from "./extension";
import { modelBacklog } from "./todo/backlogs";

/** Installed last, so that the session has released its claims before the last sync. */
export function installSync(extension: Extension): void {
  let stop: (() => Promise<void>) | undefined;
  extension.onStart((_, ctx) => {
    void stop?.();
    stop = keepSynced(modelBacklog(ctx), (news) => extension.say(ctx, `Docket: ${printable(news)}`, "warning"));
    return undefined;
  });
  extension.pi.on("session_shutdown", () => stop?.());
}
