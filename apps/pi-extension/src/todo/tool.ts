import type { AgentToolResult, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { explain } from "@pi-docket/domain";
import { todoToolText, withoutClosingTags } from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";
import { telling } from "../briefing";
import type { Extension } from "../extension";
import { toolRows } from "../tool-rows";
import { FAILED } from "../tool-schema";
import { ACTIONS } from "./actions";
import { modelBacklog } from "./backlogs";
import { TOPIC } from "./open-block";
import { parameters, type Parameters, repairArguments } from "./parameters";

export function todoTool(extension: Extension): ToolDefinition<typeof parameters> {
  const name = extension.toolName("todo");
  const program = `/${extension.commandName("todo")}`;
  const failure = (error: unknown) =>
    new Error(withoutClosingTags(`${FAILED} ${explain(error, program)}`), { cause: error });
  return {
    name,
    label: "Todo",
    ...todoToolText(name),
    ...toolRows(extension.host, name),
    parameters,
    outputSchema: Type.Object({}, { additionalProperties: true }),
    prepareArguments(args) {
      try {
        return repairArguments(args);
      } catch (error) {
        throw failure(error);
      }
    },
    async execute(_id, repaired, signal, _onUpdate, ctx) {
      const args = repaired as Parameters;
      try {
        const backlog = modelBacklog(ctx);
        const confirm = ctx.hasUI
          ? (title: string, body: string) => ctx.ui.confirm(title, body, { signal })
          : undefined;
        const { text, data, changed } = await ACTIONS[args.action]({ backlog, args, program, confirm });
        return {
          content: [{ type: "text", text }],
          details: changed ? telling(TOPIC, backlog.toldAbout(changed)) : {},
          structuredContent: JSON.parse(JSON.stringify(data)) as AgentToolResult<unknown>["structuredContent"],
        };
      } catch (error) {
        throw failure(error);
      }
    },
  };
}
