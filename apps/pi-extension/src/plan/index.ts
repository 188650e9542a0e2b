import type { ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { planTool } from "@pi-docket/actions";
import { planName } from "@pi-docket/commands";
import { hasWorkLeft, isWork, PLAN_ENTRY, type PlanTold, replay } from "@pi-docket/plan";
import type { PlanSession } from "@pi-docket/sessions";
import type { Informant } from "../briefing";
import { defineTool } from "../define-tool";
import type { Extension } from "../extension";
import { registerTasksCommands } from "../slash-commands";
import type { CurrentPlan } from "./open-plan";
import { installReminders, PLAN_TOPIC } from "./reminders";
import { registerShortcuts } from "./widget";

const isNewSession = ({ reason }: SessionStartEvent, { sessionManager }: ExtensionContext) =>
  reason !== "reload" &&
  !sessionManager
    .getEntries()
    .some((entry) => entry.type === "message" || (entry.type === "custom" && entry.customType === PLAN_ENTRY));

/** The `plan` tool, `/tasks`, and the plan's part in a session's life. */
export function installPlan(extension: Extension, current: CurrentPlan): Informant<PlanTold> {
  const { pi } = extension;

  const otherTools = () => pi.getAllTools().flatMap(({ name }) => (name === extension.names.tool("todo") ? [] : name));
  const branchState = (ctx: ExtensionContext) => replay(ctx.sessionManager.getBranch(), otherTools());

  function register(ctx: ExtensionContext, session: PlanSession): void {
    const tool = planTool(session, { name: extension.names.tool("plan") });
    // Sequential, since whether a step is verified depends on what ran before the call.
    pi.registerTool(defineTool(extension, tool, { label: "Plan", topic: PLAN_TOPIC, executionMode: "sequential" }));
    registerTasksCommands(extension, ctx, session);
  }

  function greet(ctx: ExtensionContext, session: PlanSession): string[] {
    const pickedUp = session.pickUp({ fromWidget: ctx.isProjectTrusted() && !otherTools().includes("LoadTodoList") });
    if (pickedUp) return [`Picked up ${planName(pickedUp)}.`];
    const waiting = session.waiting();
    return waiting ? [`An earlier session left ${planName(waiting)}: ${extension.names.command("/tasks")} resume`] : [];
  }

  extension.onStart((event, ctx) => {
    const session = current();
    if (!session) return undefined;
    register(ctx, session);
    const state = branchState(ctx);
    if (event.reason === "fork") session.switchTo(state);
    else session.reopen(state);
    session.follow();
    if (hasWorkLeft(state.plan) && session.plan.steps.length === 0)
      return { lines: [`Another session took over ${planName(state.plan)}.`] };
    return { lines: isNewSession(event, ctx) ? greet(ctx, session) : [] };
  });

  pi.on("session_tree", (_, ctx) => extension.guarded(ctx, () => current()?.switchTo(branchState(ctx))));
  pi.on("tool_execution_end", ({ toolName }) => (isWork(toolName) ? current()?.noteWork() : undefined));

  registerShortcuts(extension, (change) => current()?.arrange(change));
  return installReminders(extension, current);
}
