import { listSome, oneLine, plural, progressText, quoted } from "@pi-docket/domain";
import {
  blockersOf,
  type Plan,
  readySteps,
  sections,
  shortId,
  shortName,
  type Step,
  unfinished,
  upcoming,
} from "@pi-docket/plan";
import { MARKS, stepStanding, type StepStanding } from "@pi-docket/prompt";

const MAX_LISTED = 100;
const MAX_INDENT = 8;

/** In the order in which `/todos` lists them. */
const HEADINGS: Record<StepStanding, string> = {
  in_progress: "In progress",
  open: "Ready",
  blocked: "Blocked",
  done: "Done",
  cancelled: "Cancelled",
};

export const stepIdList = (steps: Step[], plan: Plan): string =>
  listSome(steps, 10, (step) => oneLine(shortName(plan, step)));

export function remarksOn(step: Step, plan: Plan): string[] {
  const blockers = blockersOf(step, plan);
  return [
    ...(blockers.length > 0 ? [`blocked by ${listSome(blockers, 3, (id) => oneLine(shortId(plan, id)))}`] : []),
    ...(step.unverified ? ["unverified"] : []),
    ...(step.owner ? [`@${oneLine(step.owner)}`] : []),
  ];
}

/** A plan in a few words, which for an untitled one are its next step's. */
export function planName({ title, steps, todo }: Plan): string {
  const [next] = title ? [] : upcoming(steps, 1);
  const state = `${progressText(steps)} done${next ? `, next ${quoted(oneLine(next.title, 40))}` : ""}`;
  const name = title ? `the plan ${quoted(title)} (${state})` : `a plan (${state})`;
  return todo ? `${name} of ${oneLine(todo)}` : name;
}

function stepLine(step: Step, plan: Plan): string {
  const evidence = step.evidence ? [oneLine(step.evidence)] : [];
  const indent = "  ".repeat(1 + Math.min(step.depth ?? 0, MAX_INDENT));
  const head = `${indent}${MARKS[stepStanding(step, plan)]} ${oneLine(step.title, 300)}`;
  return [`${head} [${stepIdList([step], plan)}]`, ...remarksOn(step, plan), ...evidence].join(" · ");
}

const sectionsByStatus = (plan: Plan) =>
  Object.entries(HEADINGS).map(([standing, name]) => {
    const steps = plan.steps.filter((step) => stepStanding(step, plan) === standing);
    return { heading: `${name} (${steps.length})`, steps };
  });

const sectionsByGroup = (plan: Plan) =>
  sections(plan.steps).map(({ group, steps }, index) => {
    const hasHeading = group !== undefined || index > 0;
    return { heading: hasHeading ? `${oneLine(group ?? "Other")} ${progressText(steps)}` : "", steps };
  });

interface ListingOptions {
  byStatus: boolean;
  /** The command that lists every step. Without it, all are listed. */
  seeAll?: string;
}

/** The plan for the person, by group or by status. A long one shows only what is next. */
export function listing(plan: Plan, { byStatus, seeAll }: ListingOptions): string {
  const isCut = seeAll && plan.steps.length > MAX_LISTED;
  const shown = new Set(isCut ? upcoming(plan.steps, MAX_LISTED) : plan.steps);
  const listed = byStatus ? sectionsByStatus(plan) : sectionsByGroup(plan);
  const body = listed.flatMap(({ heading, steps }) => {
    const lines = steps.filter((step) => shown.has(step)).map((step) => stepLine(step, plan));
    return lines.length > 0 ? [heading, ...lines] : [];
  });
  const ready = byStatus ? [] : readySteps(plan);
  return [
    `${oneLine(plan.title ?? "Plan")}: ${progressText(plan.steps)} done${plan.todo ? ` · for ${oneLine(plan.todo)}` : ""}`,
    ...body,
    ready.length > 0 && `Ready: ${stepIdList(ready, plan)}`,
    isCut && `+${plan.steps.length - shown.size} more: ${seeAll}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** What clearing a plan would lose. */
export function lossOf({ steps }: Plan): string {
  const left = unfinished(steps);
  const titles = listSome(left, 5, ({ title }) => quoted(oneLine(title, 60)));
  return left.length > 0
    ? `This drops ${plural(left.length, "unfinished step")}: ${titles}.`
    : "Every step is finished.";
}
