import type { AgentToolResult, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { failureText } from "@pi-docket/prompt";
import type { Extension } from "./extension";
import { toolRows } from "./tool-rows";

interface Result {
  text: string;
  /** Stored in the session. */
  details: object;
  /** For scripts. */
  data: object;
}

interface Tool<Args> extends Omit<ToolDefinition, "execute"> {
  /** The arguments in the declared shape. Throws what cannot be repaired. */
  prepareArguments(args: unknown): Args;
  run(args: Args, ctx: ExtensionContext, signal?: AbortSignal): Promise<Result>;
}

/** What both tools share: their rows in the transcript, structured results, and failures that say what they are. */
export function defineTool<Args>(extension: Extension, { run, ...tool }: Tool<Args>): ToolDefinition {
  const failure = (error: unknown) => new Error(failureText(error, extension.program), { cause: error });
  return {
    ...tool,
    ...toolRows(extension.host, tool.name),
    outputSchema: { type: "object", additionalProperties: true },
    prepareArguments(args) {
      try {
        return tool.prepareArguments(args);
      } catch (error) {
        throw failure(error);
      }
    },
    async execute(_id, args, signal, _onUpdate, ctx) {
      try {
        const { text, details, data } = await run(args as Args, ctx, signal);
        const structuredContent = JSON.parse(JSON.stringify(data)) as AgentToolResult<unknown>["structuredContent"];
        return { content: [{ type: "text", text }], details, structuredContent };
      } catch (error) {
        throw failure(error);
      }
    },
  };
}
