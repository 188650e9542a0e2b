import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { listSome, quoted, TodoError } from "@pi-docket/domain";
import { todoToolText, withoutClosingTags } from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";
import { telling } from "../briefing";
import type { Extension } from "../extension";
import { toolRows } from "../tool-rows";
import { failure, structured } from "../tool-schema";
import { ACTIONS } from "./actions";
import { modelBacklog } from "./backlogs";
import { TOPIC } from "./open-block";
import { parameters, type Parameters, repairArguments, unknownNames } from "./parameters";

const ignoredLine = (names: string[]) =>
  names.length
    ? withoutClosingTags(`\nWarning: ignored, as the tool has no such parameter: ${listSome(names, 10, quoted)}.`)
    : "";

/** A missing id that looks like a step's: `2`, `T012`, `2.1` or `group:item`. */
function withPlanHint(error: unknown, { id = "" }: Parameters, planTool: string): unknown {
  const isStep = error instanceof TodoError && error.code === "NOT_FOUND" && /^[#T]?[\d.]{1,4}$|^\S+:\S+$/.test(id);
  return isStep ? new TodoError(error.code, `No todo has the id ${quoted(id)}. For a step, call ${planTool}.`) : error;
}

export function todoTool(extension: Extension): ToolDefinition<typeof parameters> {
  const name = extension.toolName("todo");
  const planTool = extension.toolName("plan");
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
        return repairArguments(args, planTool);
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
          content: [{ type: "text", text: text + ignoredLine(unknownNames(args)) }],
          details: changed ? telling(TOPIC, backlog.toldAbout(changed)) : {},
          structuredContent: structured(data),
        };
      } catch (error) {
        throw failure(withPlanHint(error, args, planTool), program);
      }
    },
  };
}
