import { hashText, TodoError } from "@pi-docket/domain";
import { type Checklist, type ChecklistItem, shortHeading } from "./checklist";
import {
  assertStepCount,
  headingOf,
  idAfter,
  lookupIn,
  NO_PLAN,
  numberOf,
  type Plan,
  type Step,
  tidy,
  unfinished,
  withoutLooseEdges,
} from "./plan";

export interface Loaded extends Pick<Checklist, "oddMarkers" | "skipped"> {
  plan: Plan;
  /** The unfinished steps that are no longer on the plan. */
  dropped: Step[];
}

/** Changes when a step is added, removed, moved or reworded, and not when one is ticked. */
export const outlineOf = ({ items }: Checklist): number =>
  hashText(JSON.stringify(items.map(({ id, title }) => [id, title])));

/** Tools give every checklist the same title, so two files are never the same plan. */
function continues(plan: Plan, checklist: Checklist, path?: string): boolean {
  const heading = headingOf(plan);
  if (shortHeading(heading) !== checklist.title) return false;
  return plan.source && path ? plan.source.path === path : heading !== undefined;
}

interface ChecklistFile {
  path: string;
  /** What to call a checklist that has no heading. */
  name: string;
}

/**
 * The step that each item already is, by the item's id. Its group and words count before its id, because todo-widget
 * makes other ids from the same checklist.
 */
function knownSteps(items: ChecklistItem[], steps: Step[]): Map<string, Step> {
  const wording = ({ group, title }: Step | ChecklistItem) => JSON.stringify([shortHeading(group), title]);
  const alike = new Map<string, Step[]>(steps.map((step) => [wording(step), []]));
  for (const step of steps) if (step.tick) alike.get(wording(step))?.push(step);
  const known = new Map<string, Step>();
  for (const item of items) {
    const step = alike.get(wording(item))?.shift() ?? lookupIn(steps)(item.id);
    if (step?.title === item.title) known.set(item.id, step);
  }
  return known;
}

const plainTitleOf = ({ title, plainTitle }: Checklist | ChecklistItem) =>
  plainTitle === title ? undefined : plainTitle;

/** Whichever side changed a status since the checklist was last read has its way. */
function stepFrom(item: ChecklistItem, same?: Step): Step {
  const { id, title, status: tick, depth, group, notes } = item;
  const keepsStatus = same && (same.status === tick || (same.tick ?? "open") === tick);
  const progress = keepsStatus ? same : { ...same, status: tick, evidence: undefined, unverified: undefined };
  return tidy({
    ...progress,
    id,
    title,
    plainTitle: plainTitleOf(item),
    tick,
    depth,
    group,
    notes: notes ?? same?.notes,
  });
}

/** The checklist as the plan. Loading the same one again keeps its progress, and the steps that were added to it. */
export function loadChecklist(current: Plan, checklist: Checklist, newKey: string, file?: ChecklistFile): Loaded {
  const path = file?.path;
  const { title, items, oddMarkers, skipped } = checklist;
  if (items.length === 0) {
    const count = skipped.inCode + skipped.withoutBullet;
    const why =
      count > 0
        ? ` (${skipped.inCode} checkboxes are in code or comments, ${skipped.withoutBullet} have no bullet)`
        : "";
    throw new TodoError("INVALID", `The checklist has no steps${why}. A step is a line like "- [ ] Title".`);
  }
  assertStepCount(items.length);
  const base = continues(current, checklist, path) ? current : { ...NO_PLAN, key: path ? `${path}#${title}` : newKey };
  const known = knownSteps(items, base.steps);
  const newIds = new Map([...known].map(([id, step]) => [step.id, id]));
  const newId = (id: string) => newIds.get(id) ?? id;
  const loaded = items.map((item) => stepFrom(item, known.get(item.id)));
  const added = base.steps.filter(({ id, tick }) => !tick && !lookupIn(loaded)(id));
  const steps = withoutLooseEdges(
    [...loaded, ...added].map((step) => tidy({ ...step, blockedBy: step.blockedBy?.map(newId) })),
  );
  assertStepCount(steps.length);
  const source = path ? { path, outline: outlineOf(checklist) } : base.source;
  // A step that is added later must not take the number of one in the checklist.
  const nextId = idAfter([...steps, ...loaded.map((step) => ({ id: numberOf(step) }))], base.nextId);
  const dropped = unfinished(current.steps).filter((step) => lookupIn(steps)(newId(step.id))?.title !== step.title);
  const titled =
    title === undefined && file
      ? { title: file.name, isTitledByPath: true }
      : { title, plainTitle: plainTitleOf(checklist) };
  return { plan: { ...base, ...titled, source, nextId, steps }, dropped, oddMarkers, skipped };
}
