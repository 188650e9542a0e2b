import { dependents, graphOf, LIMITS, listSome, printable, progressText } from "@pi-docket/domain";
import {
  blockersOf,
  type Plan,
  NO_PLAN,
  sections,
  shortId,
  shortName,
  type Step,
  unfinished,
  upcoming,
} from "@pi-docket/plan";
import { inline, withoutClosingTags } from "./inline";

/** The most steps that a result or a message lists unasked. */
export const MAX_STEP_ROWS = 20;
const MAX_TITLE = 200;
const MAX_DETAIL = 10_000;

/** What the model calls a step: a checklist's own number where it has one, or else its id. */
export const stepName = (step: Step, plan: Plan): string => inline(shortName(plan, step));

export const stepNames = (ids: readonly string[], plan: Plan, max = 10): string =>
  listSome(ids, max, (id) => inline(shortId(plan, id)));

/** `plan` has the steps, or had them. By default they are named among themselves. */
export const namedSteps = (steps: Step[], max = 10, plan: Plan = { ...NO_PLAN, steps }): string =>
  listSome(steps, max, (step) => `[${stepName(step, plan)}] ${inline(step.title, 80)}`);

export function planHeadline({ title, steps }: Plan): string {
  if (steps.length === 0) return "The plan is empty.";
  return `Plan${title ? ` "${inline(title)}"` : ""}: ${progressText(steps)} done.`;
}

export function stepRow(step: Step, plan: Plan, maxTitle = MAX_TITLE): string {
  const blockers = blockersOf(step, plan);
  const status = step.unverified ? `${step.status}, unverified` : step.status;
  return [
    `- [${stepName(step, plan)}] (${status})${step.notes ? " •" : ""} ${inline(step.title, maxTitle)}`,
    blockers.length > 0 && `blocked by ${stepNames(blockers, plan, 5)}`,
    step.owner && `owner ${inline(step.owner)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export const stepRows = (steps: Step[], plan: Plan): string[] =>
  sections(steps).flatMap(({ group, steps: members }, index) => [
    ...(group || index > 0 ? [group ? `In "${inline(group)}":` : "In no group:"] : []),
    ...members.map((step) => stepRow(step, plan)),
  ]);

/** The progress and the work that is next, with how to see the rest. */
export function planSummary(plan: Plan): string[] {
  const more = unfinished(plan.steps).length - MAX_STEP_ROWS;
  const rows = stepRows(upcoming(plan.steps, MAX_STEP_ROWS), plan);
  return [planHeadline(plan), ...rows, ...(more > 0 ? [`${more} more unfinished: read lists them.`] : [])];
}

/** Where a checklist is, for a model that may not have seen it loaded, or may think that its ticks reach the file. */
export const sourceLine = ({ source }: Plan): string =>
  source ? `Loaded from ${inline(source.path, LIMITS.path)}, which updates do not change.` : "";

/** A checklist's notes have no limit of their own. */
const clipped = (notes: string) => (notes.length > MAX_DETAIL ? `${[...notes].slice(0, MAX_DETAIL).join("")}…` : notes);

/** Everything about one step. */
export function stepDetail(step: Step, plan: Plan): string[] {
  const fields = Object.entries({
    group: step.group,
    activeForm: step.activeForm,
    blockedBy: stepNames(step.blockedBy ?? [], plan, Infinity),
    blocks: dependents(step.id, graphOf(plan.steps))
      .map((other) => shortName(plan, other))
      .join(", "),
    evidence: step.evidence,
    metadata: JSON.stringify(step.metadata),
  });
  const notes = step.notes ? withoutClosingTags(printable(`notes: ${clipped(step.notes)}`)).split("\n") : [];
  const lines = fields.flatMap(([name, value]) => (value ? `${name}: ${inline(value, LIMITS.evidence)}` : []));
  return [stepRow(step, plan, MAX_DETAIL), ...lines.map((line) => `  ${line}`), ...notes.map((line) => `  | ${line}`)];
}
