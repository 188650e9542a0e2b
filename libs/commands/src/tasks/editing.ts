// The verbs that change steps.
import { definePlanAction, PLAN_ACTIONS, type PlanCaller, STEP_EDITS, STEP_FIELDS } from "@pi-docket/actions";
import { oneLine, progressText, TodoError } from "@pi-docket/domain";
import { type StepStatus, unfinished } from "@pi-docket/plan";
import * as Type from "@sinclair/typebox";
import { stepIdList } from "./plan-listing";
import { Ids, saveHint, suggesting, type TasksOptions, type TaskVerb } from "./shared";

type EditResult = ReturnType<typeof PLAN_ACTIONS.update.run>;

export function editing({ program }: TasksOptions): TaskVerb[] {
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
