// The verbs that bring a plan in, or take it away.
import { definePlanAction, PLAN_ACTIONS } from "@pi-docket/actions";
import { flagParameter, optional, pathText, plural, TodoError } from "@pi-docket/domain";
import { unfinished } from "@pi-docket/plan";
import { checklistCaveats } from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";
import { lossOf, planName, stepIdList } from "./plan-listing";
import { Ids, NOTHING, suggesting, type TasksOptions, type TaskVerb } from "./shared";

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

export const wholePlan = (options: TasksOptions): TaskVerb[] => [load, save, carry, resume, clearing(options)];
