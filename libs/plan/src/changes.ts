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
  shortId,
  type Step,
  unfinished,
  wholeId,
  withoutLooseEdges,
} from "./plan";
import { matchSteps, withStoredIds, withWholeBlockers } from "./matching";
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

/** Edges are checked on the finished change, so that the order of its steps does not matter. Refusals use short names. */
function checkGraph(plan: Plan, changes: StepChange[]): void {
  const nameOf = (id: string) => shortId(plan, id);
  const named = (step: Step) => ({ id: nameOf(step.id), status: step.status, blockedBy: step.blockedBy?.map(nameOf) });
  const graph = graphOf(plan.steps.map(named));
  const changed = changes.map(({ before, after }) => ({ before: before && named(before), after: named(after) }));
  for (const { after } of changed) assertBlockersExist(after.id, after.blockedBy ?? [], graph);
  const changedIds = changed.map(({ after }) => after.id);
  assertNoCycle(changedIds, graph);
  for (const { before, after } of changed) {
    const known = new Set(before?.blockedBy);
    const dead = after.blockedBy?.find((id) => !known.has(id) && graph.get(id)?.status === "cancelled");
    if (dead)
      throw new TodoError("DEPENDENCY", `${oneLine(after.id)} cannot wait for ${oneLine(dead)}: it is cancelled.`);
    if (before?.status !== after.status) assertMayEnterStatus(after, graph);
  }
}

const claimsDone = ({ before, after }: StepChange) =>
  after.status === "done" && (before?.status !== "done" || before.evidence !== after.evidence);

const isClosing = ({ before, after }: StepChange) => isFinished(after) && !(before && isFinished(before));

function conclude(plan: Plan, changes: StepChange[], rules: Rules, dropped: Step[] = []): Edited {
  assertStepCount(plan.steps.length);
  checkGraph(plan, changes);
  if (rules.needsEvidence) {
    for (const { after } of changes.filter(claimsDone)) checkEvidence(after.evidence, after.title);
  }
  const closed = changes.filter(isClosing).map(({ after }) => after);
  return {
    plan,
    changes,
    dropped,
    nowReady: becameReady(closed, graphOf(plan.steps)),
    finishes: closed.length > 0 && !hasWorkLeft(plan) && progressOf(plan.steps).done > 0,
  };
}

/** The step that a patch changes, or nothing when it adds one. */
function targetOf(plan: Plan, { id, title, status = "open", group }: StepPatch): Step | undefined {
  // A model that fills every field gives a new step the id 0.
  const isFillerId = id === "0" && title && !lookupIn(plan.steps)("0");
  if (id !== undefined && !isFillerId) return findStep(plan, id, title && " To add a step, leave its id out.");
  if (status === "open") return undefined;
  // Starting or closing an unfinished step by its title is not a request for a second one.
  const line = joinLines(title ?? "");
  const same = plan.steps.filter(
    (step) => isTitleOf(step, line) && !isFinished(step) && (!group || step.group === group),
  );
  return same.length === 1 ? same[0] : undefined;
}

/** Patches steps by id, in order, and adds those with none. */
export function updateSteps(plan: Plan, patches: StepPatch[], rules: Rules): Edited {
  const changes = new Map<string, StepChange>();
  let { nextId } = plan;
  for (const patch of patches.map((given) => withWholeBlockers(given, (name) => wholeId(plan, name)))) {
    const before = targetOf(plan, patch);
    const id = before?.id ?? String(nextId);
    if (!before) nextId++;
    changes.set(id, { before, after: patchStep(changes.get(id)?.after ?? before, { ...patch, id }, rules) });
  }
  const added = [...changes.values()].filter(({ before }) => !before).map(({ after }) => after);
  const steps = [...plan.steps.map((step) => changes.get(step.id)?.after ?? step), ...added];
  return conclude({ ...plan, key: plan.key || rules.newKey, nextId, steps }, [...changes.values()], rules);
}

/** Replaces the list, and keeps what the patches do not restate about a step. */
export function writeSteps(plan: Plan, given: StepPatch[], rules: Rules): Edited {
  assertStepCount(given.length);
  const patches = withStoredIds(plan, given);
  assertDistinct(patches.map(({ id }) => id));
  const matches = matchSteps(plan, patches);
  const isSamePlan = matches.some(Boolean);
  const taken = new Set(patches.map(({ id }) => id));
  let nextId = idAfter(patches, isSamePlan || hasWorkLeft(plan) ? plan.nextId : 1);
  const rows = patches.map((patch, index) => {
    const match = matches[index];
    const keptId = patch.id ?? (match && !taken.has(match.id) ? match.id : undefined);
    const id = keptId ?? String(nextId);
    if (keptId === undefined) nextId++;
    return { patch, match, id };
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
