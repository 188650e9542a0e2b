import {
  assertBlockersExist,
  assertMayEnterStatus,
  assertNoCycle,
  becameReady,
  checkEvidence,
  graphOf,
  isFinished,
  joinLines,
  oneLine,
  progressOf,
  quoted,
  TodoError,
} from "@pi-docket/domain";
import {
  assertStepCount,
  findStep,
  hasWorkLeft,
  idAfter,
  lookupIn,
  NO_PLAN,
  type Plan,
  type Step,
  unfinished,
  wholeId,
  withoutLooseEdges,
} from "./plan";
import { isTitleOf, patchStep, type StepPatch, type Witness } from "./step-patch";

/** A step as a change found it and left it. A new step has no `before`. */
export interface StepChange {
  before?: Step;
  after: Step;
}

export interface Edited {
  plan: Plan;
  /** One for each step that the request named. */
  changes: StepChange[];
  /** The unfinished steps that are no longer on the plan. */
  dropped: Step[];
  nowReady: Step[];
  /** Whether this change finished the plan. */
  finishes: boolean;
}

export interface Rules extends Witness {
  needsEvidence: boolean;
  /** The key for a plan that this change begins. */
  newKey: string;
}

function assertDistinct(ids: (string | undefined)[]): void {
  const seen = new Set<string>();
  for (const id of ids.filter((given) => given !== undefined)) {
    if (seen.has(id)) throw new TodoError("INVALID", `The id ${quoted(id)} is given twice. Each step needs its own.`);
    seen.add(id);
  }
}

/** Edges are checked on the finished change, so that the order of its steps does not matter. */
function checkGraph(steps: Step[], changes: StepChange[]): void {
  const graph = graphOf(steps);
  for (const { after } of changes) assertBlockersExist(after.id, after.blockedBy ?? [], graph);
  assertNoCycle(
    changes.map(({ after }) => after.id),
    graph,
  );
  for (const { before, after } of changes) {
    const known = new Set(before?.blockedBy);
    const dead = after.blockedBy?.find((id) => !known.has(id) && graph.get(id)?.status === "cancelled");
    if (dead)
      throw new TodoError("DEPENDENCY", `${oneLine(after.id)} cannot wait for ${oneLine(dead)}: it is cancelled.`);
    if (before?.status !== after.status) assertMayEnterStatus(after, graph);
  }
}

function conclude(plan: Plan, changes: StepChange[], rules: Rules, dropped: Step[] = []): Edited {
  assertStepCount(plan.steps.length);
  checkGraph(plan.steps, changes);
  for (const { before, after } of rules.needsEvidence ? changes : [])
    if (after.status === "done" && (before?.status !== "done" || before.evidence !== after.evidence))
      checkEvidence(after.evidence, after.title);
  const closed = changes.filter(({ before, after }) => isFinished(after) && !(before && isFinished(before)));
  return {
    plan,
    changes,
    dropped,
    nowReady: becameReady(
      closed.map(({ after }) => after),
      graphOf(plan.steps),
    ),
    finishes: closed.length > 0 && !hasWorkLeft(plan) && progressOf(plan.steps).done > 0,
  };
}

/** The step that a patch changes, or nothing when it adds one. */
function targetOf(plan: Plan, { id, title, status = "open", group }: StepPatch): Step | undefined {
  // A model that fills every field gives a new step the id 0.
  if (id !== undefined && !(id === "0" && title && !lookupIn(plan.steps)("0")))
    return findStep(plan, id, title && " To add a step, leave its id out.");
  if (status === "open") return undefined;
  // Starting or closing an unfinished step by its title is not a request for a second one.
  const line = joinLines(title ?? "");
  const same = plan.steps.filter(
    (step) => isTitleOf(step, line) && !isFinished(step) && (!group || step.group === group),
  );
  return same.length === 1 ? same[0] : undefined;
}

function withWholeBlockers(plan: Plan, patch: StepPatch): StepPatch {
  const [blockedBy, addBlockedBy, removeBlockedBy] = [patch.blockedBy, patch.addBlockedBy, patch.removeBlockedBy].map(
    (names) => names?.map((name) => wholeId(plan, name)),
  );
  return { ...patch, blockedBy, addBlockedBy, removeBlockedBy };
}

/** Patches steps by id, in order, and adds those with none. */
export function updateSteps(plan: Plan, patches: StepPatch[], rules: Rules): Edited {
  const changes = new Map<string, StepChange>();
  let { nextId } = plan;
  for (const patch of patches.map((given) => withWholeBlockers(plan, given))) {
    const before = targetOf(plan, patch);
    const id = before?.id ?? String(nextId++);
    changes.set(id, { before, after: patchStep(changes.get(id)?.after ?? before, { ...patch, id }, rules) });
  }
  const added = [...changes.values()].filter(({ before }) => !before).map(({ after }) => after);
  const steps = [...plan.steps.map((step) => changes.get(step.id)?.after ?? step), ...added];
  return conclude({ ...plan, key: plan.key || rules.newKey, nextId, steps }, [...changes.values()], rules);
}

/**
 * The step that each patch restates. Models renumber a list and use its ids again for the next job, so a title counts
 * for more than an id, and a finished step never passes its status to a new title unasked.
 */
function matchSteps({ steps }: Plan, patches: StepPatch[]): (Step | undefined)[] {
  const free = new Set(steps);
  const byTitle = new Map<string, Step[]>();
  for (const step of steps) byTitle.set(step.title, [...(byTitle.get(step.title) ?? []), step]);
  const withId = ({ id }: StepPatch, fits: (step: Step) => boolean) =>
    [id === undefined ? undefined : lookupIn(steps)(id)].filter((step) => step && fits(step));
  const passes = [
    (patch: StepPatch) => withId(patch, (step) => !patch.title || isTitleOf(step, joinLines(patch.title))),
    ({ title = "", group }: StepPatch) => byTitle.get(joinLines(title))?.filter((step) => step.group === group),
    ({ title = "" }: StepPatch) => byTitle.get(joinLines(title)),
    (patch: StepPatch) => withId(patch, (step) => !isFinished(step) || step.status === patch.status),
  ];
  const matches: (Step | undefined)[] = [];
  for (const candidates of passes)
    for (const [index, patch] of patches.entries())
      matches[index] ??= candidates(patch)?.find((step) => step && free.delete(step));
  return matches;
}

/** Replaces the list, and keeps what the patches do not restate about a step. */
export function writeSteps(plan: Plan, patches: StepPatch[], rules: Rules): Edited {
  assertStepCount(patches.length);
  assertDistinct(patches.map(({ id }) => id));
  const matches = matchSteps(plan, patches);
  const isSamePlan = matches.some(Boolean);
  const taken = new Set(patches.map(({ id }) => id));
  let nextId = idAfter(patches, isSamePlan || hasWorkLeft(plan) ? plan.nextId : 1);
  const rows = patches.map((patch, index) => {
    const match = matches[index];
    return { patch, match, id: patch.id ?? (match && !taken.has(match.id) ? match.id : String(nextId++)) };
  });
  const newIds = new Map(rows.map(({ match, id }) => [match?.id, id]));

  const changes = rows.map(({ patch, match, id }): StepChange => {
    const before = match && { ...match, blockedBy: match.blockedBy?.flatMap((old) => newIds.get(old) ?? []) };
    // A list that is sent again repeats its edges and its evidence, and neither is news.
    const blockedBy = patch.blockedBy?.filter(
      (old) => taken.has(old) || newIds.has(old) || !match?.blockedBy?.includes(old),
    );
    const evidence = patch.evidence === match?.evidence && patch.status === match?.status ? undefined : patch.evidence;
    return { before, after: patchStep(before, { ...patch, id, blockedBy, evidence }, rules) };
  });
  const base = isSamePlan ? plan : { ...NO_PLAN, key: rules.newKey };
  const dropped = unfinished(plan.steps).filter(({ id }) => !newIds.has(id));
  return conclude({ ...base, nextId, steps: changes.map(({ after }) => after) }, changes, rules, dropped);
}

/** The plan without some steps, and without the edges to them. */
export function withoutSteps(plan: Plan, gone: Step[]): Plan {
  const steps = withoutLooseEdges(plan.steps.filter(({ id }) => !lookupIn(gone)(id)));
  return steps.length > 0 ? { ...plan, steps } : NO_PLAN;
}
