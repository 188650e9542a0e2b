import type { PlanTold } from "@pi-docket/plan";
import { startedText, stepsBackText } from "@pi-docket/prompt";
import type { PlanSession } from "@pi-docket/sessions";

/** Lets the plan catch up with the backlog, and gives what the model should know of that. */
export function followBacklog(session: PlanSession | undefined): { text: string; told?: PlanTold } {
  if (!session) return { text: "" };
  const stepsBack = session.takeBackUndone() ? stepsBackText(session.plan) : "";
  const started = session.follow();
  const text = [stepsBack, started && startedText(started)].filter(Boolean).join("\n");
  return stepsBack || started?.plan ? { text, told: { revision: session.revision } } : { text };
}
