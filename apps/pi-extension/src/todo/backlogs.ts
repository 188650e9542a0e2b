import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Backlog } from "@pi-docket/backlog";
import { backlogAt } from "@pi-docket/sessions";

/** The backlog as the model uses it. The actor is the session, which is also `PI_SESSION_ID` in the model's shell. */
export const modelBacklog = (ctx: ExtensionContext): Backlog => backlogAt(ctx.cwd, ctx.sessionManager.getSessionId());
