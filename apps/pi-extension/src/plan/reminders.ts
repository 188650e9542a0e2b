import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { followBacklog } from "@pi-docket/actions";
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
import { hiddenMessage, type Informant, telling, toldIn } from "../briefing";
import type { Extension } from "../extension";
import type { CurrentPlan } from "./open-plan";

export const PLAN_TOPIC = "plan";

/** Keeps the model's picture of the plan true, and reminds it when the plan falls behind the work. */
export function installReminders(extension: Extension, current: CurrentPlan): Informant<PlanTold> {
  const { pi } = extension;
  const tool = () => extension.names.tool("plan");
  const usableSession = () => (pi.getActiveTools().includes(tool()) ? current() : undefined);

  function nudge(ctx: ExtensionContext) {
    const session = usableSession();
    // In print and JSON modes the extra reply would replace the answer.
    if (!session?.settings.nudge || !ctx.hasUI || process.env.TODO_WIDGET_NO_NUDGE === "1") return undefined;
    if (!needsNudge(session.plan, ctx.sessionManager.getBranch())) return undefined;
    pi.appendEntry(REMINDER_ENTRY, "nudge");
    return hiddenMessage(nudgeText(session.plan, tool()), telling(PLAN_TOPIC, { revision: session.revision }));
  }

  pi.on("agent_before_settle", async (event, ctx) => {
    const message =
      event.outcome === "completed" && !event.continue && (await extension.guarded(ctx, () => nudge(ctx)));
    return message
      ? { entries: [...event.entries, { type: "custom_message", ...message }], continue: true }
      : undefined;
  });

  function update(session: PlanSession, ctx: ExtensionContext, inContext: PlanTold[], isBetweenRuns: boolean) {
    const { plan, revision } = session;
    if (revision === 0) return undefined;
    const branch = ctx.sessionManager.getBranch();
    // A summary may still speak of a plan that has since ended, so that is news even after a compaction.
    const everKnown = knownRevision(branch.flatMap((entry) => toldIn(entry, PLAN_TOPIC) as PlanTold[]));
    const known = hasWorkLeft(plan) ? knownRevision(inContext) : (everKnown ?? revision);
    if (known !== revision) {
      const deltas = branch.flatMap((entry) => deltaIn(entry) ?? []);
      const missed = deltas.filter((delta) => delta.revision > (everKnown ?? 0));
      return planUpdate(plan, missed, tool());
    }
    if (!session.settings.reminders || !isStale(plan, branch, isBetweenRuns)) return undefined;
    pi.appendEntry(REMINDER_ENTRY, "stale");
    return staleReminder(plan, tool());
  }

  return {
    topic: PLAN_TOPIC,
    news(ctx, inContext, moment) {
      const session = usableSession();
      if (!session) return undefined;
      // The model may have started a todo in its shell.
      const followed = followBacklog(session);
      const updated = followed.told ? undefined : update(session, ctx, inContext, moment === "prompt");
      const text = [followed.text, updated].filter(Boolean).join("\n");
      return text ? { text, told: { revision: session.revision } } : undefined;
    },
  };
}
