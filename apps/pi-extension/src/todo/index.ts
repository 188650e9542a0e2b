import { startNotice } from "@pi-docket/commands";
import type { Told } from "@pi-docket/prompt";
import type { Informant } from "../briefing";
import type { Extension } from "../extension";
import { modelBacklog } from "./backlogs";
import { registerTodoCommand } from "./command";
import { installBlock } from "./open-block";
import { todoTool } from "./tool";

/** The `todo` tool, `/todo`, the block, and the backlog's part in a session's start. */
export function installBacklog(extension: Extension): Informant<Told> {
  const { pi } = extension;

  extension.onStart(() => {
    pi.registerTool(todoTool(extension));
    registerTodoCommand(extension);
    return undefined;
  });

  extension.onStart((_, ctx) => {
    const backlog = modelBacklog(ctx);
    const startUp = backlog.startUp();
    return {
      lines: startNotice(startUp, backlog.config(), extension.program),
      isWarning: startUp.notices.length > 0,
    };
  });

  return installBlock(extension);
}
