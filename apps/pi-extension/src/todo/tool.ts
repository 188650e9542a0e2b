import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { todoToolText } from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";
import { telling } from "../briefing";
import type { Extension } from "../extension";
import { toolRows } from "../tool-rows";
import { failure, structured } from "../tool-schema";
import { ACTIONS } from "./actions";
import { modelBacklog } from "./backlogs";
import { TOPIC } from "./open-block";
import { parameters, type Parameters, repairArguments } from "./parameters";

export function todoTool(extension: Extension): ToolDefinition<typeof parameters> {
  const name = extension.toolName("todo");
  const program = `/${extension.commandName("todo")}`;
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
        throw failure(error, program);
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
          structuredContent: structured(data),
        };
      } catch (error) {
        throw failure(error, program);
      }
    },
  };
}
