import { progressOf } from "@pi-docket/domain";
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { PlanSession } from "@pi-docket/sessions";
import {
  findStep,
  type PlanAction,
  type PlanRequest,
  type PlanTold,
  readPlanRequest,
  readySteps,
  type Step,
} from "@pi-docket/plan";
import {
  carriedText,
  clearedText,
  loadedText,
  outcomeText,
  pageOfPlan,
  planToolSpec,
  stepsText,
} from "@pi-docket/prompt";
import { telling } from "../briefing";
import { defineTool } from "../define-tool";
import type { Extension } from "../extension";

export const TOPIC = "plan";

/** Details are stored in the session with each call, so past this size they hold only the page. */
const MAX_DETAIL_STEPS = 500;

interface Answer {
  text: string;
  /** Whether the text shows the plan as it stands, and not only what changed. */
  isWhole?: boolean;
  /** For scripts. */
  data?: object;
  details?: { steps: Step[] };
}

const idsOf = (steps: { id?: string }[] = []) => steps.flatMap(({ id }) => id ?? []);

function edit(session: PlanSession, { action, steps = [] }: PlanRequest): Answer {
  const { key } = session.plan;
  const outcome = session.edit(action === "write" ? action : "update", steps);
  return {
    text: outcomeText(outcome, { sweep: session.settings.reminders }),
    isWhole: outcome.plan.key !== key,
    data: {
      steps: outcome.changes.map(({ after }) => after),
      dropped: outcome.dropped,
      nowReady: idsOf(outcome.nowReady),
    },
  };
}

function read({ plan }: PlanSession, request: PlanRequest): Answer {
  const asked = idsOf(request.steps).map((id) => findStep(plan, id));
  if (asked.length > 0) return { text: stepsText(asked, plan), data: { steps: asked }, details: { steps: asked } };
  const page = pageOfPlan(plan, request.page);
  const isWhole = (request.page ?? 1) === 1;
  const steps = isWhole && plan.steps.length <= MAX_DETAIL_STEPS ? plan.steps : page.steps;
  return { text: page.text, isWhole, data: { steps: plan.steps }, details: { steps } };
}

const ACTIONS: Record<PlanAction, (session: PlanSession, request: PlanRequest) => Answer | Promise<Answer>> = {
  write: edit,
  update: edit,
  read,
  async load(session, request) {
    const loaded = await session.load(request, "model");
    const { plan, ...data } = loaded;
    return { text: loadedText(loaded), isWhole: true, data: { ...data, steps: plan.steps } };
  },
  carry(session, request) {
    const carried = session.carry("model", idsOf(request.steps));
    return { text: carriedText(carried), data: { steps: carried.steps, todos: carried.added } };
  },
  clear(session) {
    const dropped = session.clear("model");
    return { text: clearedText(dropped), isWhole: true, data: { dropped } };
  },
};

export const planTool = (extension: Extension, session: PlanSession): ToolDefinition =>
  defineTool(extension, {
    ...planToolSpec(extension.names.tool("plan")),
    label: "Plan",
    // Whether a step is verified depends on what ran before the call.
    executionMode: "sequential",
    prepareArguments: readPlanRequest,
    async run(request) {
      const since = session.revision;
      const { text, isWhole, data, details } = await ACTIONS[request.action](session, request);
      const { plan, revision } = session;
      const told: PlanTold = isWhole ? { revision } : { revision, since };
      const progress = progressOf(plan.steps);
      return {
        text,
        details: { ...details, ...progress, ...telling(TOPIC, told) },
        data: { title: plan.title, ...progress, ready: idsOf(readySteps(plan)), ...data },
      };
    },
  });
