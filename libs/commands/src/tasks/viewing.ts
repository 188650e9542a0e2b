// The verbs that show the plan, or fold its widget.
import { definePlanAction, PLAN_ACTIONS } from "@pi-docket/actions";
import { optional, textParameter } from "@pi-docket/domain";
import { findGroup, groupsOf, type Plan, setCollapsed, toggle } from "@pi-docket/plan";
import type { PlanSession } from "@pi-docket/sessions";
import * as Type from "@sinclair/typebox";
import { listing, planName } from "./plan-listing";
import { Ids, NOTHING, saveHint, suggesting, type TasksOptions, type TaskVerb } from "./shared";

function planText(session: PlanSession, { program, byStatus = false }: TasksOptions, isAll = false): string {
  const { plan } = session;
  if (plan.steps.length > 0)
    return listing(plan, { byStatus, seeAll: isAll ? undefined : `${program} all` }) + saveHint(plan, program);
  const waiting = session.waiting();
  return waiting
    ? `No plan. An earlier session left ${planName(waiting)}: ${program} resume`
    : `No plan. Ask for one, or run ${program} load <file>.`;
}

export function viewing(options: TasksOptions): TaskVerb[] {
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

export function arranging(options: TasksOptions): TaskVerb[] {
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
