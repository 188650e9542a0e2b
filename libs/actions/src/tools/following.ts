import type { PlanTold } from "@pi-docket/plan";
import { startedText } from "@pi-docket/prompt";
import type { PlanSession } from "@pi-docket/sessions";

/** Lets the plan catch up with the session's claims, and gives what the model should know of that. */
export function followClaims(session: PlanSession | undefined): { text: string; told?: PlanTold } {
  const started = session?.follow();
  if (!session || !started) return { text: "" };
  return { text: startedText(started), told: started.plan && { revision: session.revision } };
}
