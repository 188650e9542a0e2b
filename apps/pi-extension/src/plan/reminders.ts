import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PlanSession } from "@pi-docket/sessions";
import {
  deltaIn,
  hasWorkLeft,
  isStale,
  knownRevision,
  needsNudge,
  type PlanTold,
  REMINDER_ENTRY,
} from "@pi-docket/plan";
import { nudgeText, planUpdate, staleReminder } from "@pi-docket/prompt";
import { briefing, type Informant, telling, toldIn } from "../briefing";
import type { Extension } from "../extension";

export const TOPIC = "plan";

/** Keeps the model's picture of the plan true, and reminds it when the plan falls behind the work. */
export function installReminders(extension: Extension, current: () => PlanSession | undefined): Informant<PlanTold> {
  const { pi } = extension;
  const tool = () => extension.names.tool("plan");
  const usableSession = () => (pi.getActiveTools().includes(tool()) ? current() : undefined);

  function nudge(ctx: ExtensionContext) {
    const session = usableSession();
    // In print and JSON modes the extra reply would replace the answer.
    if (!session?.settings.nudge || !ctx.hasUI || process.env.TODO_WIDGET_NO_NUDGE === "1") return undefined;
    if (!needsNudge(session.plan, ctx.sessionManager.getBranch())) return undefined;
    pi.appendEntry(REMINDER_ENTRY, "nudge");
    return briefing(nudgeText(session.plan, tool()), telling(TOPIC, { revision: session.revision }));
  }

  pi.on("agent_before_settle", async (event, ctx) => {
    const message =
      event.outcome === "completed" && !event.continue && (await extension.guarded(ctx, () => nudge(ctx)));
    return message
      ? { entries: [...event.entries, { type: "custom_message", ...message }], continue: true }
      : undefined;
  });

  return {
    topic: TOPIC,
    news(ctx, inContext, moment) {
      const session = usableSession();
      if (!session?.revision) return undefined;
      const { plan, revision } = session;
      const branch = ctx.sessionManager.getBranch();
      // A summary may still speak of a plan that has since ended, so that is news even after a compaction.
      const everKnown = knownRevision(branch.flatMap((entry) => toldIn(entry, TOPIC) as PlanTold[]));
      const isBehind = hasWorkLeft(plan) ? knownRevision(inContext) !== revision : (everKnown ?? revision) !== revision;
      const told = { revision };
      if (isBehind) {
        const missed = branch
          .flatMap((entry) => deltaIn(entry) ?? [])
          .filter((delta) => delta.revision > (everKnown ?? 0));
        return { text: planUpdate(plan, missed, tool()), told };
      }
      if (!session.settings.reminders || !isStale(plan, branch, moment === "prompt")) return undefined;
      pi.appendEntry(REMINDER_ENTRY, "stale");
      return { text: staleReminder(plan, tool()), told };
    },
  };
}
