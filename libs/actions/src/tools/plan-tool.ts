import { isBlank, progressOf, unwrapJson } from "@pi-docket/domain";
import { assertStepCount, type PlanTold, readySteps } from "@pi-docket/plan";
import { planToolText } from "@pi-docket/prompt";
import type { PlanSession } from "@pi-docket/sessions";
import type { Action } from "../action";
import { type Arguments, isFiller, parameterNamed } from "../arguments";
import { PLAN_ACTIONS, type PlanCaller, type PlanResult } from "../plan";
import { StepInput, STEP_FIELDS } from "../plan/steps";
import { declared, declaredProperties, toolSchema } from "./declaring";
import { followBacklog } from "./following";
import { argumentsOf, findAction, MODEL_FORMAT, readCall, runCall, type Tool } from "./tool";

const stepListIn = (given: Arguments) =>
  Object.entries(given).find(
    ([name, value]) => parameterNamed(PLAN_ACTIONS.write.input, name) && !isFiller(name, value),
  )?.[1];

/** One step's fields may stand beside the action. */
function withLoneStep(action: Action<PlanCaller>, given: Arguments): Arguments {
  if (!action.input.properties.steps || stepListIn(given) !== undefined) return given;
  const isOfStep = ([name]: [string, unknown]) =>
    !parameterNamed(action.input, name) && parameterNamed(StepInput, name);
  const entries = Object.entries(given);
  const rest = entries.filter((entry) => !isOfStep(entry));
  return { ...Object.fromEntries(rest), steps: [Object.fromEntries(entries.filter(isOfStep))] };
}

/** The `plan` tool of one session. `name` is what it is registered under. */
export function planTool(session: PlanSession, { name = "plan" } = {}): Tool {
  const actions: Action<PlanCaller>[] = Object.values(PLAN_ACTIONS);
  const inputs = actions.map(({ input }) => input);
  return {
    name,
    ...planToolText(name),
    parameters: toolSchema(actions, {
      steps: declared(PLAN_ACTIONS.write.input.properties.steps, ["id", ...Object.keys(STEP_FIELDS)]),
      ...declaredProperties(inputs, ["path", "markdown", "title", "page"]),
    }),
    read(args) {
      const { action, operation, ...given } = argumentsOf(args);
      const list = unwrapJson(stepListIn(given));
      if (Array.isArray(list)) assertStepCount(list.length);
      const implied = session.plan.steps.length === 0 ? "write" : "update";
      const written = [action, operation, list && implied].find((word) => !isBlank(word));
      const found = findAction(actions, written);
      return readCall(found, withLoneStep(found, given));
    },
    async run(caller, call) {
      const followed = followBacklog(session);
      const since = session.revision;
      const { text, result } = await runCall(actions, { ...caller, format: MODEL_FORMAT, session }, call);
      const { isWhole, data, details } = result as PlanResult;
      const { plan, revision } = session;
      const progress = progressOf(plan.steps);
      const told: PlanTold = isWhole || followed.told ? { revision } : { revision, since };
      const ready = readySteps(plan).map(({ id }) => id);
      return {
        text: [followed.text, text].filter(Boolean).join("\n\n"),
        told,
        details: { ...details, ...progress },
        data: { title: plan.title, ...progress, ready, ...data },
      };
    },
  };
}
