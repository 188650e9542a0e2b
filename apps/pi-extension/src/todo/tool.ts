import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { TodoError } from "@pi-docket/domain";
import { ignoredLine, notATodoText, todoToolText } from "@pi-docket/prompt";
import { telling } from "../briefing";
import { defineTool } from "../define-tool";
import type { Extension } from "../extension";
import { ACTIONS } from "./actions";
import { modelBacklog } from "./backlogs";
import { TOPIC } from "./open-block";
import { parameters, type Parameters, repairArguments, unknownNames } from "./parameters";

/** A missing id that looks like a step's: `2`, `T012`, `2.1` or `group:item`. */
function withPlanHint(error: unknown, { id = "" }: Parameters, planTool: string): unknown {
  const isStep = error instanceof TodoError && error.code === "NOT_FOUND" && /^[#T]?[\d.]{1,4}$|^\S+:\S+$/.test(id);
  return isStep ? new TodoError(error.code, notATodoText(id, planTool)) : error;
}

export function todoTool(extension: Extension): ToolDefinition {
  const [name, planTool] = [extension.names.tool("todo"), extension.names.tool("plan")];
  return defineTool(extension, {
    name,
    label: "Todo",
    ...todoToolText(name),
    parameters,
    prepareArguments: (args) => repairArguments(args, planTool),
    async run(args, ctx, signal) {
      const backlog = modelBacklog(ctx);
      const confirm = ctx.hasUI ? (title: string, body: string) => ctx.ui.confirm(title, body, { signal }) : undefined;
      try {
        const request = { backlog, args, program: extension.program, confirm };
        const { text, data, changed } = await ACTIONS[args.action](request);
        // The change is made, so a failure to read it back must not be reported as the call's.
        const told = changed && (await extension.guarded(ctx, () => backlog.toldAbout(changed)));
        const details = told ? telling(TOPIC, told) : {};
        return { text: text + ignoredLine(unknownNames(args)), details, data };
      } catch (error) {
        throw withPlanHint(error, args, planTool);
      }
    },
  });
}
