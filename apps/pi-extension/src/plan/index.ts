import type { ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { planTool } from "@pi-docket/actions";
import { planName } from "@pi-docket/commands";
import { PlanSession } from "@pi-docket/sessions";
import { isWork, PLAN_ENTRY, type PlanTold, replay } from "@pi-docket/plan";
import type { Informant } from "../briefing";
import { defineTool } from "../define-tool";
import type { Extension } from "../extension";
import { registerTasksCommands } from "../slash-commands";
import { installReminders, TOPIC } from "./reminders";
import { createWidget, registerShortcuts } from "./widget";

const isNewSession = ({ reason }: SessionStartEvent, { sessionManager }: ExtensionContext) =>
  reason !== "reload" &&
  !sessionManager
    .getEntries()
    .some((entry) => entry.type === "message" || (entry.type === "custom" && entry.customType === PLAN_ENTRY));

/** The `plan` tool, `/tasks`, the widget, and the plan's part in a session's life. */
export function installPlan(extension: Extension): Informant<PlanTold> {
  const { pi } = extension;
  let session: PlanSession | undefined;

  const otherTools = () => pi.getAllTools().flatMap(({ name }) => (name === extension.names.tool("todo") ? [] : name));
  const branchState = (ctx: ExtensionContext) => replay(ctx.sessionManager.getBranch(), otherTools());

  function open(ctx: ExtensionContext): PlanSession {
    const opened: PlanSession = new PlanSession({
      cwd: ctx.cwd,
      sessionId: ctx.sessionManager.getSessionId(),
      record: (delta) => pi.appendEntry(PLAN_ENTRY, delta),
      aside: (work) => void extension.guarded(ctx, work),
      onChange: createWidget(
        extension.host,
        ctx,
        (change) => void extension.guarded(ctx, () => opened.arrange(change)),
      ),
    });
    const tool = planTool(opened, { name: extension.names.tool("plan") });
    // Sequential, since whether a step is verified depends on what ran before the call.
    pi.registerTool(defineTool(extension, tool, { label: "Plan", topic: TOPIC, executionMode: "sequential" }));
    registerTasksCommands(extension, ctx, opened);
    return opened;
  }

  function greet(ctx: ExtensionContext, plans: PlanSession): string[] {
    const pickedUp = plans.pickUp({ fromWidget: ctx.isProjectTrusted() && !otherTools().includes("LoadTodoList") });
    if (pickedUp) return [`Picked up ${planName(pickedUp)}.`];
    const waiting = plans.waiting();
    return waiting ? [`An earlier session left ${planName(waiting)}: ${extension.names.command("/tasks")} resume`] : [];
  }

  extension.onStart((event, ctx) => {
    session?.close();
    session = open(ctx);
    if (event.reason === "fork") session.switchTo(branchState(ctx));
    else session.reopen(branchState(ctx));
    return { lines: isNewSession(event, ctx) ? greet(ctx, session) : [] };
  });

  pi.on("session_tree", (_, ctx) => extension.guarded(ctx, () => session?.switchTo(branchState(ctx))));
  pi.on("tool_execution_end", ({ toolName }) => (isWork(toolName) ? session?.noteWork() : undefined));
  pi.on("session_shutdown", () => session?.close());

  registerShortcuts(extension, (change) => session?.arrange(change));
  return installReminders(extension, () => session);
}
