import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { PLAN_ENTRY } from "@pi-docket/plan";
import { type Agent, PlanSession, subagentsOf } from "@pi-docket/sessions";
import type { Extension } from "../extension";
import { createWidget } from "./widget";

/** The session's plan, once the session has started. */
export type CurrentPlan = () => PlanSession | undefined;

/** For what others do. Watching files would not do: a subagent that is killed changes none. */
const POLL_MS = 1000;

/** Opens the plan and its widget when a session starts, and closes them when it ends. */
export function openPlan(extension: Extension, agent: () => Agent | undefined): CurrentPlan {
  const { pi } = extension;
  let session: PlanSession | undefined;
  let poll: NodeJS.Timeout | undefined;

  function close(): void {
    clearInterval(poll);
    session?.takeBackUndone();
    session?.close();
  }

  function open(ctx: ExtensionContext): PlanSession {
    const sessionId = ctx.sessionManager.getSessionId();
    const aside = (work: () => void) => void extension.guarded(ctx, work);
    const widget = createWidget(extension.modules, ctx, (change) => aside(() => session?.arrange(change)));
    function refresh(): void {
      widget.showSubagents(subagentsOf(sessionId));
      // While the model runs, it is told in a tool's result.
      if (ctx.isIdle()) session?.takeBackUndone();
    }
    if (ctx.hasUI) poll = setInterval(aside, POLL_MS, refresh).unref();
    return new PlanSession({
      cwd: ctx.cwd,
      sessionId,
      agent,
      record: (delta) => pi.appendEntry(PLAN_ENTRY, delta),
      aside,
      onChange: widget.showPlan,
    });
  }

  extension.onStart((_, ctx) => {
    close();
    session = open(ctx);
    return undefined;
  });
  pi.on("session_shutdown", close);

  return () => session;
}
