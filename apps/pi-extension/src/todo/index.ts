import { todoTool } from "@pi-docket/actions";
import { startNotice } from "@pi-docket/commands";
import type { Told } from "@pi-docket/prompt";
import type { Informant } from "../briefing";
import { defineTool } from "../define-tool";
import type { Extension } from "../extension";
import type { CurrentPlan } from "../plan/open-plan";
import { PLAN_TOPIC } from "../plan/reminders";
import { registerTodoCommand } from "../slash-commands";
import { modelBacklog } from "./backlogs";
import { installBlock } from "./open-block";

/** The `todo` tool, `/todo`, the block, and the backlog's part in a session's start. */
export function installBacklog(extension: Extension, plan: CurrentPlan): Informant<Told> {
  const { pi } = extension;

  extension.onStart((_, ctx) => {
    const tool = todoTool({
      name: extension.names.tool("todo"),
      planTool: extension.names.tool("plan"),
      session: plan(),
    });
    pi.registerTool(defineTool(extension, tool, { label: "Todo", topic: PLAN_TOPIC }));
    registerTodoCommand(extension, ctx);
    return undefined;
  });

  extension.onStart(async (_, ctx) => {
    const backlog = modelBacklog(ctx);
    const startUp = await backlog.whenFree(backlog.startUp);
    return {
      lines: startNotice(startUp, backlog.config(), extension.program),
      isWarning: startUp.notices.length > 0,
    };
  });

  return installBlock(extension);
}
