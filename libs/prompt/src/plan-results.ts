import { isSame, listSome, plural, type Todo, unfinishedFirst } from "@pi-docket/domain";
import {
  type Carried,
  type Loaded,
  type Edited,
  type Plan,
  readySteps,
  type Step,
  type StepChange,
} from "@pi-docket/plan";
import { inline } from "./inline";
import { lines } from "./lines";
import { stillOpenLine } from "./plan-hand-over";
import {
  MAX_STEP_ROWS,
  namedSteps,
  planHeadline,
  planSummary,
  sourceLine,
  stepDetail,
  stepNames,
  stepRow,
  stepRows,
} from "./plan-rows";

const PAGE_SIZE = 50;

const FINAL_CHECK =
  "Every step is closed. Before you report, read the request again and look at the real output. If anything was left out or narrowed, add a step.";

const droppedLine = (dropped: Step[], advice = "") =>
  dropped.length > 0 &&
  `Warning: ${plural(dropped.length, "unfinished step")} dropped: ${namedSteps(dropped, 20)}.${advice}`;

function changeRow({ before, after }: StepChange, plan: Plan): string {
  const hasNewEdges = !isSame(before?.blockedBy ?? [], after.blockedBy ?? []);
  const edges =
    before && hasNewEdges ? ` · blockedBy is now ${stepNames(after.blockedBy ?? [], plan, 20) || "empty"}` : "";
  const was = before && before.title !== after.title ? ` · was "${inline(before.title, 80)}"` : "";
  return stepRow(after, plan) + edges + was;
}

const isNewlyUnverified = ({ before, after }: StepChange) =>
  after.unverified && (!before?.unverified || after.evidence !== before.evidence);

/** What is said when a change finishes the plan. */
interface Finishing {
  sweep?: boolean;
  openTodo?: Todo;
}

/** The result of `write` or `update`: only what changed, and what follows from it. */
export function editedText(
  { plan, changes, dropped, nowReady, finishes }: Edited,
  { sweep = true, openTodo }: Finishing = {},
): string {
  const changed = changes.filter(({ before, after }) => !isSame(before, after));
  const unverified = changed.filter(isNewlyUnverified).map(({ after }) => after.id);
  return lines(
    planHeadline(plan),
    ...changed.slice(0, MAX_STEP_ROWS).map((change) => changeRow(change, plan)),
    changed.length > MAX_STEP_ROWS && `${changed.length - MAX_STEP_ROWS} more changed: read lists them.`,
    droppedLine(dropped, " write replaces the list: resend any that you still mean to do."),
    unverified.length > 0 &&
      `Unverified: ${stepNames(unverified, plan)}. No other tool has run since entering the plan. Check the work, then send the evidence again.`,
    nowReady.length > 0 && `Now ready: ${namedSteps(nowReady, 10, plan)}.`,
    finishes && sweep && FINAL_CHECK,
    finishes && openTodo && stillOpenLine(openTodo),
  );
}

/** What a checklist held that did not load as it may have been meant. */
export function checklistCaveats({ oddMarkers, skipped }: Pick<Loaded, "oddMarkers" | "skipped">): string[] {
  return [
    oddMarkers > 0 && `Loaded as open: ${plural(oddMarkers, "step")} with a marker other than [ ], [/] or [x].`,
    skipped.inCode > 0 && `Checkboxes skipped in code or comments: ${skipped.inCode}.`,
    skipped.withoutBullet > 0 && `Checkboxes skipped because they do not start a list item: ${skipped.withoutBullet}.`,
    skipped.plainBullets > 0 && `Bullets skipped because they have no checkbox: ${skipped.plainBullets}.`,
  ].filter((caveat) => caveat !== false);
}

export const loadedText = (loaded: Loaded): string =>
  lines(...planSummary(loaded.plan), sourceLine(loaded.plan), ...checklistCaveats(loaded), droppedLine(loaded.dropped));

/** One page of `read`. A plan that needs several has its unfinished steps first. */
export function pageOfPlan(plan: Plan, page = 1): { text: string; steps: Step[] } {
  const all = plan.steps.length > PAGE_SIZE ? unfinishedFirst(plan.steps) : plan.steps;
  const steps = all.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const more = all.length - page * PAGE_SIZE;
  const ready = page === 1 ? readySteps(plan).map(({ id }) => id) : [];
  const text = lines(
    planHeadline(plan),
    ...stepRows(steps, plan),
    ready.length > 0 && `Ready: ${stepNames(ready, plan)}.`,
    more > 0 && `${more} more of ${all.length}: read with page:${page + 1}.`,
    page > 1 && steps.length === 0 && `Page ${page} is past the end.`,
    steps.some(({ notes }) => notes) && "• has notes: read with steps:[{id}] shows them.",
  );
  return { text, steps };
}

export const stepsText = (steps: Step[], plan: Plan): string =>
  lines(
    ...steps.slice(0, MAX_STEP_ROWS).flatMap((step) => stepDetail(step, plan)),
    steps.length > MAX_STEP_ROWS && `${steps.length - MAX_STEP_ROWS} more not shown: ask for them next.`,
  );

export const clearedText = (dropped: Step[]): string =>
  `Plan cleared.${dropped.length > 0 ? ` Unfinished: ${namedSteps(dropped, 20)}.` : ""}`;

export function carriedText({ steps: carried, added, closed, parent, isTitleUnused }: Carried): string {
  if (carried.length === 0) return "No unfinished steps to carry.";
  const todos = listSome(added, 10, ({ id, title }) => `[${id}] ${inline(title, 80)}`);
  const repeats = carried.length - added.length;
  const asParts = parent ? `, as parts of [${inline(parent.id)}] ${inline(parent.title, 80)}` : "";
  return lines(
    `Carried ${plural(carried.length, "step")} to the backlog${asParts}${todos && `: ${todos}`}.`,
    isTitleUnused && "The title was not used, since no new todo was needed for them to be parts of.",
    repeats > 0 && `${repeats} of them had been carried before, and nothing was added twice.`,
    closed.length > 0 &&
      `Warning: closed in the backlog, until restored: ${listSome(closed, 20, ({ id, status }) => `${id} (${status})`)}.`,
  );
}
