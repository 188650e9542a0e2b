import type { AgentToolResult, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Host, Tool, ToolAnswer, ToolCall } from "@pi-docket/actions";
import { failureText } from "@pi-docket/prompt";
import { telling } from "./briefing";
import type { Extension } from "./extension";
import { modelBacklog } from "./todo/backlogs";
import { toolRows } from "./tool-rows";

interface Options extends Pick<ToolDefinition, "label" | "executionMode"> {
  /** Under which the result records what it told the model. */
  topic: string;
}

function hostOf(extension: Extension, ctx: ExtensionContext, signal?: AbortSignal): Host {
  const confirm = (title: string, body: string) => ctx.ui.confirm(title, body, { signal });
  return { program: extension.program, cwd: ctx.cwd, signal, ...(ctx.hasUI && { confirm }) };
}

function resultOf({ text, data, details, told }: ToolAnswer, topic: string): AgentToolResult<unknown> {
  return {
    content: [{ type: "text", text }],
    details: { ...details, ...(told !== undefined && telling(topic, told)) },
    structuredContent: JSON.parse(JSON.stringify(data)) as AgentToolResult<unknown>["structuredContent"],
  };
}

/** One of Docket's tools as pi takes it, with its rows in the transcript and failures that say what they are. */
export function defineTool(extension: Extension, tool: Tool, { topic, ...options }: Options): ToolDefinition {
  const { read, run, ...definition } = tool;
  const failure = (error: unknown) => new Error(failureText(error, extension.program), { cause: error });
  return {
    ...definition,
    ...options,
    ...toolRows(extension.modules, tool.name),
    outputSchema: { type: "object", additionalProperties: true },
    prepareArguments(args) {
      try {
        return read(args);
      } catch (error) {
        throw failure(error);
      }
    },
    async execute(_id, call, signal, _onUpdate, ctx) {
      try {
        const caller = { backlog: modelBacklog(ctx), host: hostOf(extension, ctx, signal) };
        return resultOf(await run(caller, call as ToolCall), topic);
      } catch (error) {
        throw failure(error);
      }
    },
  };
}
