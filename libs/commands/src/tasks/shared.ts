// What the verbs of `/tasks` have in common.
import { type Action, type PlanCaller, stepIds } from "@pi-docket/actions";
import { oneLine, plural } from "@pi-docket/domain";
import { type Plan, shortName, type Step, unsavedTicks } from "@pi-docket/plan";
import * as Type from "@sinclair/typebox";

export interface TasksOptions {
  /** What the command starts with. */
  program: string;
  /** Whether the plan is listed by status, and not by group. */
  byStatus?: boolean;
  hasWidget?: boolean;
}

export type TaskVerb = Action<PlanCaller>;

export const NOTHING = Type.Object({});

export const Ids = stepIds(undefined, ["id"]);

export const suggesting = (select: (steps: Step[]) => Step[]) => ({
  suggest: ({ session: { plan } }: PlanCaller) =>
    select(plan.steps).map((step) => ({ value: shortName(plan, step), description: oneLine(step.title) })),
});

export function saveHint(plan: Plan, program: string): string {
  const ticks = unsavedTicks(plan);
  return ticks > 0 ? `\nThe checklist lacks ${plural(ticks, "tick")}: ${program} save` : "";
}
