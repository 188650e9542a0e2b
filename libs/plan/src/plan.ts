import {
  didYouMean,
  graphOf,
  guardFor,
  isFinished,
  isReady,
  listSome,
  oneLine,
  oneOf,
  openBlockers,
  quoted,
  remember,
  TodoError,
} from "@pi-docket/domain";
import * as Type from "@sinclair/typebox";

export const STEP_STATUSES = ["open", "in_progress", "done", "cancelled"] as const;
export type StepStatus = (typeof STEP_STATUSES)[number];

export const MAX_STEPS = 2000;

const text = () => Type.Optional(Type.String());

/** The optional fields are absent when unused. */
const stepSchema = () =>
  Type.Object({
    id: Type.String(),
    title: Type.String(),
    status: oneOf(STEP_STATUSES),
    blockedBy: Type.Optional(Type.Array(Type.String())),
    evidence: text(),
    notes: text(),
    group: text(),
    owner: text(),
    activeForm: text(),
    metadata: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
    depth: Type.Optional(Type.Integer({ minimum: 0 })),
    /** The model closed it with no other tool run since it entered the plan. */
    unverified: Type.Optional(Type.Boolean()),
    /** For a step from a checklist: its status there when that was last read or saved. */
    tick: Type.Optional(oneOf(STEP_STATUSES)),
    /** For a step from a checklist: its title without the Markdown, if it has any. */
    plainTitle: text(),
  });

const workplaceSchema = () => Type.Object({ agent: text(), branch: text(), worktree: Type.String() });

const planSchema = () =>
  Type.Object({
    /** Tells this plan from any other, on every branch and in every session that holds it. */
    key: Type.String(),
    title: text(),
    /** A checklist's title without the Markdown, if it has any. */
    plainTitle: text(),
    /** The checklist's file, and a hash of the steps in it. */
    source: Type.Optional(Type.Object({ path: Type.String(), outline: Type.Number() })),
    /** The checklist has no heading, so its path stands in for the title. */
    isTitledByPath: Type.Optional(Type.Boolean()),
    /** The id of the todo that the plan belongs to. */
    todo: text(),
    /** For a plan that came with its todo: the session that took it over, and where others had worked. */
    handedOver: Type.Optional(Type.Object({ to: Type.String(), from: Type.Array(workplaceSchema()) })),
    nextId: Type.Integer(),
    /** The groups that the widget shows closed. */
    collapsed: Type.Array(Type.String()),
    /** Whether the widget shows its first line only. */
    folded: Type.Boolean(),
    steps: Type.Array(stepSchema()),
  });

/** Steps and plans are never changed in place. */
export type Step = Type.Static<ReturnType<typeof stepSchema>>;
export type Plan = Type.Static<ReturnType<typeof planSchema>>;

export const isPlan = guardFor(planSchema);

export const NO_PLAN: Plan = { key: "", nextId: 1, collapsed: [], folded: false, steps: [] };

/** The title, unless a path stands in for it. */
export const headingOf = ({ title, isTitledByPath }: Plan): string | undefined => (isTitledByPath ? undefined : title);

/** Finds a step by its exact id. */
export const lookupIn = (steps: Step[]): ((id: string) => Step | undefined) => graphOf(steps).get;

export const unfinished = (steps: Step[]): Step[] => steps.filter((step) => !isFinished(step));

export const hasWorkLeft = ({ steps }: Plan): boolean => !steps.every(isFinished);

export const readySteps = ({ steps }: Plan): Step[] => steps.filter((step) => isReady(step, graphOf(steps)));

/** The number that a checklist gives its item, as in "T012 Add a model" or "2.1. Add a model". */
export const numberOf = ({ title, tick }: Step): string | undefined =>
  tick && /^\W*((?:[a-z]{1,5}-?)?\d+(?:\.\d+)*)[.):*\]]*\s/i.exec(title)?.[1];

/** Finds a step by its id, or else by a checklist's number that only it has. */
const namedIn = remember((steps: Step[]) => {
  const byNumber = new Map<string, Step | undefined>();
  for (const step of steps) {
    const number = numberOf(step)?.toLowerCase();
    if (number) byNumber.set(number, byNumber.has(number) ? undefined : step);
  }
  return (name: string): Step | undefined => lookupIn(steps)(name) ?? byNumber.get(name.toLowerCase());
});

/** The id that `name` stands for. A name that no step has stays as it is. */
export const wholeId = ({ steps }: Plan, name: string): string => namedIn(steps)(name)?.id ?? name;

/** The shortest name that finds the step. */
export function shortName(plan: Plan, step: Step): string {
  const number = numberOf(step);
  return number && wholeId(plan, number) === step.id ? number : step.id;
}

/** The short name of the step with this id. An id that no step has stays as it is. */
export function shortId(plan: Plan, id: string): string {
  const step = lookupIn(plan.steps)(id);
  return step ? shortName(plan, step) : id;
}

export function findStep(plan: Plan, name: string, hint = ""): Step {
  const step = namedIn(plan.steps)(name);
  if (step) return step;
  const ids = plan.steps.map(({ id }) => id);
  const guess = name.length > 4 ? didYouMean(name, ids) : "";
  const left = listSome(unfinished(plan.steps), 5, (other) => oneLine(shortName(plan, other)));
  throw new TodoError(
    "NOT_FOUND",
    `The plan has no step ${quoted(name)}.${guess || hint || (left && ` Unfinished: ${left}.`)}`,
  );
}

/** A number above `from` and above every id that is a number. */
export const idAfter = (steps: readonly { id?: string }[], from = 1): number =>
  steps.reduce((next, { id = "" }) => (/^\d{1,9}$/.test(id) ? Math.max(next, Number(id) + 1) : next), from);

export function assertStepCount(count: number): void {
  if (count > MAX_STEPS) throw new TodoError("LIMIT", `${count} steps are over the limit of ${MAX_STEPS}.`);
}

/** Drops the optional fields that are unused, and puts the rest in one order, so that equal steps have equal JSON. */
export function tidy({ id, title, status, ...rest }: Step): Step {
  const isUsed = (value: unknown) => (typeof value === "object" ? Object.keys(value ?? {}).length > 0 : Boolean(value));
  const used = Object.entries(rest).filter(([, value]) => isUsed(value));
  return { id, title, status, ...Object.fromEntries(used.sort(([a], [b]) => (a < b ? -1 : 1))) };
}

/** The steps without edges to steps that are not among them. */
export function withoutLooseEdges(steps: Step[]): Step[] {
  const exists = lookupIn(steps);
  return steps.map((step) =>
    step.blockedBy?.some((id) => !exists(id)) ? tidy({ ...step, blockedBy: step.blockedBy.filter(exists) }) : step,
  );
}

/** The ids of the steps that hold a step back. Nothing holds back one that is finished. */
export const blockersOf = (step: Step, { steps }: Plan): string[] =>
  isFinished(step) ? [] : openBlockers(step, graphOf(steps));

export interface Section {
  group?: string;
  steps: Step[];
}

/** The steps by group. A checklist's keep their order even if a heading repeats; others join their group's last run. */
export function sections(steps: Step[]): Section[] {
  const runs: Section[] = [];
  const latest = new Map<string | undefined, Section>();
  for (const step of steps) {
    const run = latest.get(step.group);
    if (run && (!step.tick || run === runs.at(-1))) {
      run.steps.push(step);
      continue;
    }
    const next = { group: step.group, steps: [step] };
    runs.push(next);
    latest.set(step.group, next);
  }
  return runs;
}

/** At most `max` unfinished steps, in order: those in progress, then as many of the first as fit. */
export function upcoming(steps: Step[], max: number): Step[] {
  const left = unfinished(steps);
  const isUnderWay = ({ status }: Step) => status === "in_progress";
  const ranked = [...left.filter(isUnderWay), ...left.filter((step) => !isUnderWay(step))];
  const chosen = new Set(ranked.slice(0, max));
  return left.filter((step) => chosen.has(step));
}
