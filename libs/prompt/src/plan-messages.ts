import { type Delta, hasWorkLeft, type Plan } from "@pi-docket/plan";
import { earlierLines } from "./plan-hand-over";
import { planHeadline, planSummary, sourceLines, stepNames } from "./plan-rows";

export const LEFT_PLAN = "An earlier session left this plan. Work on it only if the user's request calls for it.";

function deed({ action, put = [] }: Delta, plan: Plan): string {
  const ids = stepNames(
    put.map(({ id }) => id),
    plan,
  );
  if (action === "done" || action === "update")
    return put.every(({ status }) => status === "done") ? `The user marked ${ids} done.` : `The user changed ${ids}.`;
  if (action === "clear") return "The user cleared the plan on purpose. Do not bring it back unless asked.";
  if (action === "carry") return "The user moved the plan's unfinished steps to the backlog.";
  return action === "load" ? "The user loaded a checklist." : "";
}

/** The plan for a model that does not have it as it is. `missed` holds the changes that it has not seen. */
export function planUpdate(plan: Plan, missed: readonly Delta[], tool: string): string {
  const deeds = missed.filter(({ by }) => by === "person").map((delta) => deed(delta, plan));
  const lastAction = missed.findLast(({ action }) => action !== "link")?.action;
  return [
    ...deeds.filter(Boolean).slice(-5),
    ...(lastAction === "hand over" ? ["Another session took over the plan's todo, and the plan went with it."] : []),
    ...(lastAction === "resume" ? [LEFT_PLAN] : []),
    ...(hasWorkLeft(plan)
      ? [
          `The ${tool} tool now holds:`,
          ...planSummary(plan),
          ...sourceLines(plan),
          ...earlierLines(plan.handedOver?.from),
        ]
      : [planHeadline(plan)]),
  ].join("\n");
}

export const staleReminder = (plan: Plan, tool: string): string =>
  [`Reminder: the plan may be behind the work. If so, update it with ${tool}.`, ...planSummary(plan)].join("\n");

export const nudgeText = (plan: Plan, tool: string): string =>
  [
    `Your reply sounds finished, but steps are still open. With ${tool}, mark done only what you checked, and cancel what is not needed. Say briefly what remains.`,
    ...planSummary(plan),
  ].join("\n");

export const stepsBackText = (plan: Plan): string =>
  ["The carried steps are back on the plan.", ...planSummary(plan)].join("\n");
