// Which step of the plan a caller means.
import { groupBy, isFinished, joinLines } from "@pi-docket/domain";
import { lookupIn, numberOf, type Plan, type Step, wholeId } from "./plan";
import { isTitleOf, type StepPatch } from "./step-patch";

export function withWholeBlockers(patch: StepPatch, idOf: (name: string) => string): StepPatch {
  return {
    ...patch,
    blockedBy: patch.blockedBy?.map(idOf),
    addBlockedBy: patch.addBlockedBy?.map(idOf),
    removeBlockedBy: patch.removeBlockedBy?.map(idOf),
  };
}

/** The patch with the stored id, if it names a checklist's step by number. With other words it is a new step. */
function withStoredId(plan: Plan, patch: StepPatch): StepPatch {
  const step = patch.id === undefined ? undefined : lookupIn(plan.steps)(wholeId(plan, patch.id));
  if (!step || step.id === patch.id) return patch;
  const title = joinLines(patch.title ?? "");
  if (step.title.endsWith(title)) return { ...patch, id: step.id, title: step.title };
  return numberOf({ ...step, title }) === numberOf(step) ? { ...patch, id: step.id } : patch;
}

/** A whole list, with stored ids in place of a checklist's numbers. */
export function withStoredIds(plan: Plan, given: StepPatch[]): StepPatch[] {
  const patches = given.map((patch) => withStoredId(plan, patch));
  const ownIds = new Set(patches.map(({ id }) => id));
  return patches.map((patch) => withWholeBlockers(patch, (name) => (ownIds.has(name) ? name : wholeId(plan, name))));
}

/**
 * The step that each patch restates. Models renumber a list and use its ids again for the next job, so a title counts
 * for more than an id, and a finished step never passes its status to a new title unasked.
 */
export function matchSteps({ steps }: Plan, patches: StepPatch[]): (Step | undefined)[] {
  const byTitle = groupBy(steps, ({ title }) => [title]);
  const withTitle = ({ title = "" }: StepPatch) => byTitle.get(joinLines(title)) ?? [];
  const withId = ({ id }: StepPatch) => (id === undefined ? [] : [lookupIn(steps)(id) ?? []].flat());
  const passes: ((patch: StepPatch) => Step[])[] = [
    (patch) => withId(patch).filter((step) => !patch.title || isTitleOf(step, joinLines(patch.title))),
    (patch) => withTitle(patch).filter((step) => step.group === patch.group),
    withTitle,
    (patch) => withId(patch).filter((step) => !isFinished(step) || step.status === patch.status),
  ];
  const matched = new Set<Step>();
  const matches: (Step | undefined)[] = patches.map(() => undefined);
  for (const candidates of passes) {
    for (const [index, patch] of patches.entries()) {
      const step = matches[index] ?? candidates(patch).find((candidate) => !matched.has(candidate));
      matches[index] = step;
      if (step) matched.add(step);
    }
  }
  return matches;
}
