import { type Delta, hasWorkLeft, type Plan } from "@pi-docket/plan";
import { lines } from "./lines";
import { earlierLine } from "./plan-hand-over";
import { planHeadline, planSummary, sourceLine, stepNames } from "./plan-rows";

const MAX_DEEDS = 5;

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

const holdingText = (plan: Plan, tool: string) =>
  lines(`The ${tool} tool now holds:`, ...planSummary(plan), sourceLine(plan), earlierLine(plan.handedOver?.from));

/** The plan for a model that does not have it as it is. `missed` holds the changes that it has not seen. */
export function planUpdate(plan: Plan, missed: readonly Delta[], tool: string): string {
  const deeds = missed.filter(({ by }) => by === "person").map((delta) => deed(delta, plan));
  const lastAction = missed.findLast(({ action }) => action !== "link")?.action;
  return lines(
    ...deeds.filter(Boolean).slice(-MAX_DEEDS),
    lastAction === "hand over" && "Another session took over the plan's todo, and the plan went with it.",
    lastAction === "resume" && LEFT_PLAN,
    hasWorkLeft(plan) ? holdingText(plan, tool) : planHeadline(plan),
  );
}

export const staleReminder = (plan: Plan, tool: string): string =>
  lines(`Reminder: the plan may be behind the work. If so, update it with ${tool}.`, ...planSummary(plan));

export const nudgeText = (plan: Plan, tool: string): string =>
  lines(
    `Your reply sounds finished, but steps are still open. With ${tool}, mark done only what you checked, and cancel what is not needed. Say briefly what remains.`,
    ...planSummary(plan),
  );

export const stepsBackText = (plan: Plan): string =>
  lines("The carried steps are back on the plan.", ...planSummary(plan));
