// `/tasks`: the plan's actions as a person types them, and what only a person does to a plan.
import {
  type Action,
  definePlanAction,
  PLAN_ACTIONS,
  type PlanCaller,
  STEP_EDITS,
  STEP_FIELDS,
  stepIds,
} from "@pi-docket/actions";
import {
  flagParameter,
  oneLine,
  optional,
  pathText,
  plural,
  progressText,
  textParameter,
  TodoError,
} from "@pi-docket/domain";
import {
  findGroup,
  groupsOf,
  type Plan,
  setCollapsed,
  shortName,
  type Step,
  type StepStatus,
  toggle,
  unfinished,
  unsavedTicks,
} from "@pi-docket/plan";
import { checklistCaveats } from "@pi-docket/prompt";
import type { PlanSession } from "@pi-docket/sessions";
import * as Type from "@sinclair/typebox";
import { withHelp } from "./help";
import { listing, lossOf, planName, stepIdList } from "./plan-listing";
import type { Verb, VerbTable } from "./verb";

export interface TasksOptions {
  /** What the command starts with. */
  program: string;
  /** Whether the plan is listed by status, and not by group. */
  byStatus?: boolean;
  hasWidget?: boolean;
}

type TaskVerb = Action<PlanCaller>;

type EditResult = ReturnType<typeof PLAN_ACTIONS.update.run>;

const NOTHING = Type.Object({});

const Ids = stepIds(undefined, ["id"]);

const suggesting = (select: (steps: Step[]) => Step[]) => ({
  suggest: ({ session: { plan } }: PlanCaller) =>
    select(plan.steps).map((step) => ({ value: shortName(plan, step), description: oneLine(step.title) })),
});

function saveHint(plan: Plan, program: string): string {
  const ticks = unsavedTicks(plan);
  return ticks > 0 ? `\nThe checklist lacks ${plural(ticks, "tick")}: ${program} save` : "";
}

function planText(session: PlanSession, { program, byStatus = false }: TasksOptions, isAll = false): string {
  const { plan } = session;
  if (plan.steps.length > 0)
    return listing(plan, { byStatus, seeAll: isAll ? undefined : `${program} all` }) + saveHint(plan, program);
  const waiting = session.waiting();
  return waiting
    ? `No plan. An earlier session left ${planName(waiting)}: ${program} resume`
    : `No plan. Ask for one, or run ${program} load <file>.`;
}

function viewing(options: TasksOptions): TaskVerb[] {
  const lister = (name: string, summary: string) =>
    definePlanAction({
      name,
      summary,
      input: NOTHING,
      run: ({ session }) => session.plan,
      text: (_, { session }) => planText(session, options, name === "all"),
    });
  const show = definePlanAction({
    name: "show",
    summary: "Show everything about some steps",
    operands: "<id>...",
    input: Type.Object({ ids: Ids }),
    run: (caller, { ids }) => PLAN_ACTIONS.read.run(caller, { steps: ids.map((id) => ({ id })) }),
    text: ({ text }) => text,
    json: ({ data }) => data,
    ...suggesting((steps) => steps),
  });
  return [lister("list", "List the plan"), lister("all", "List every step, however many"), show];
}

function editing({ program }: TasksOptions): TaskVerb[] {
  const reporting = (pastTense: string) => ({
    text({ edited: { plan, changes, nowReady, finishes } }: EditResult, { session }: PlanCaller) {
      const steps = changes.map(({ after }) => after);
      const ready = nowReady.length > 0 ? ` Now ready: ${stepIdList(nowReady, plan)}.` : "";
      const todo = finishes && session.openTodo();
      const stillOpen = todo ? ` Its todo is still open: ${oneLine(todo.id)} ${oneLine(todo.title)}` : "";
      return `${pastTense}: ${stepIdList(steps, plan)} (${progressText(plan.steps)}).${ready}${stillOpen}${saveHint(plan, program)}`;
    },
    json: ({ data }: EditResult) => data,
  });
  const add = definePlanAction({
    name: "add",
    summary: "Add a step",
    operands: "<title>...",
    input: Type.Object(STEP_FIELDS),
    run: (caller, step) => PLAN_ACTIONS.update.run(caller, { steps: [step] }),
    ...reporting("Added"),
  });
  const edit = definePlanAction({
    name: "edit",
    aliases: ["update"],
    summary: "Change steps' fields; a blank clears one",
    operands: "<id>...",
    input: Type.Object({ ids: Ids, ...STEP_FIELDS, ...STEP_EDITS }),
    run(caller, { ids, ...fields }) {
      if (Object.keys(fields).length === 0)
        throw new TodoError("USAGE", "Say what to change, with an option such as --title.");
      return PLAN_ACTIONS.update.run(caller, { steps: ids.map((id) => ({ id, ...fields })) });
    },
    ...reporting("Changed"),
    ...suggesting((steps) => steps),
  });
  const marking = (name: string, summary: string, status: StepStatus, pastTense: string) =>
    definePlanAction({
      name,
      summary,
      operands: "<id>...",
      input: Type.Object({ ids: Ids, ...(status === "done" && { evidence: STEP_FIELDS.evidence }) }),
      run: (caller, input) => edit.run(caller, { ...input, status }),
      ...reporting(pastTense),
      ...suggesting(status === "open" ? (steps) => steps.filter((step) => step.status !== "open") : unfinished),
    });
  return [
    add,
    edit,
    marking("start", "Mark steps in progress", "in_progress", "Started"),
    marking("done", "Mark steps done", "done", "Done"),
    { ...marking("rm", "Cancel steps", "cancelled", "Cancelled"), aliases: ["cancel"] },
    marking("reopen", "Put steps back to open", "open", "Reopened"),
  ];
}

const load = definePlanAction({
  ...PLAN_ACTIONS.load,
  summary: "Load a Markdown checklist, or the same one again",
  operands: "[file]...",
  run(caller, { path = caller.session.plan.source?.path }) {
    if (!path) throw new TodoError("USAGE", "load needs the checklist's file.");
    return PLAN_ACTIONS.load.run(caller, { path });
  },
  text({ loaded }) {
    const { plan, dropped } = loaded;
    const loss = dropped.length > 0 ? [lossOf({ ...plan, steps: dropped })] : [];
    return [`Loaded ${planName(plan)}.`, ...checklistCaveats(loaded), ...loss].join("\n");
  },
  json: ({ data }) => data,
});

const save = definePlanAction({
  name: "save",
  summary: "Write the ticks back to the checklist",
  input: NOTHING,
  run: ({ session }) => session.save(),
  text({ marks, unsaved, path, plan }) {
    const rest = ` Added or cancelled here, and not shown in the file: ${stepIdList(unsaved, plan)}.`;
    return `Saved ${plural(marks.size, "tick")} to ${pathText(path)}.${unsaved.length > 0 ? rest : ""}`;
  },
});

const carry = definePlanAction({
  name: "carry",
  summary: PLAN_ACTIONS.carry.summary,
  operands: "[id]...",
  input: Type.Object({ ...optional({ ids: Ids }), title: PLAN_ACTIONS.carry.input.properties.title }),
  run: (caller, { ids = [], title }) => PLAN_ACTIONS.carry.run(caller, { steps: ids.map((id) => ({ id })), title }),
  text: (result, caller) => PLAN_ACTIONS.carry.text(result, caller, {}),
  json: ({ data }) => data,
  ...suggesting(unfinished),
});

const resume = definePlanAction({
  name: "resume",
  summary: "Take up the plan that an earlier session left",
  input: NOTHING,
  run: ({ session }) => session.resume(),
  text: (plan) => `Picked up ${planName(plan)}.`,
});

const clearing = ({ program }: TasksOptions) =>
  definePlanAction({
    name: "clear",
    summary: PLAN_ACTIONS.clear.summary,
    input: Type.Object(optional({ yes: flagParameter("Do not ask") })),
    async run(caller, { yes }) {
      const { session, host } = caller;
      const isOwn = session.plan.steps.length > 0;
      const plan = isOwn ? session.plan : session.waiting();
      if (!plan || (!isOwn && plan.todo)) return "There is no plan to clear.";
      if (!yes && !host.confirm) return `${lossOf(plan)} To clear it, run ${program} clear --yes.`;
      const question = isOwn ? "Clear the plan?" : "Discard the plan that an earlier session left?";
      if (!yes && !(await host.confirm?.(question, lossOf(plan)))) return "The plan stays.";
      if (!isOwn) session.resume();
      return PLAN_ACTIONS.clear.text(PLAN_ACTIONS.clear.run(caller, {}), caller, {});
    },
    text: (text) => text,
  });

function arranging(options: TasksOptions): TaskVerb[] {
  const arranger = (name: string, summary: string, change: (plan: Plan, group?: string) => Plan) =>
    definePlanAction({
      name,
      summary,
      operands: "[group]...",
      input: Type.Object(optional({ group: textParameter() })),
      run({ session }, { group }) {
        if (session.plan.steps.length === 0) return planText(session, options);
        session.arrange((plan) => change(plan, group === undefined ? undefined : findGroup(plan, group)));
        return options.hasWidget ? "" : "There is no widget in this mode. The change shows when there is.";
      },
      text: (text) => text,
      suggest: ({ session }) => groupsOf(session.plan).map((value) => ({ value })),
    });
  return [
    arranger("toggle", "Fold or unfold the widget, or one group", toggle),
    arranger("expand", "Open all groups, or one", (plan, group) => setCollapsed(plan, false, group)),
    arranger("collapse", "Close all groups, or one", (plan, group) => setCollapsed(plan, true, group)),
  ];
}

/** The verbs of `/tasks`, on one session's plan. */
export function taskVerbs(session: PlanSession, options: TasksOptions): VerbTable {
  const onSession = (verb: TaskVerb): Verb => ({
    ...verb,
    run(caller, input) {
      session.takeBackUndone();
      return verb.run({ ...caller, session }, input);
    },
    text: (result, caller, input) => verb.text(result, { ...caller, session }, input),
    suggest: (caller, operands) => verb.suggest?.({ ...caller, session }, operands) ?? [],
  });
  const verbs = [...viewing(options), ...editing(options), load, save, carry, resume, clearing(options)];
  return withHelp(options.program, [...verbs, ...arranging(options)].map(onSession));
}
