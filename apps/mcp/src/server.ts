import {
  CLIENT_INFO_META_KEY,
  type Implementation,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { HostedAgent, Tool } from "@pi-docket/actions";
import { quoted } from "@pi-docket/domain";

/** Set by the build. */
declare const VERSION: string;

const definitionOf = ({ name, description, parameters }: Tool) => ({
  name,
  description,
  inputSchema: { ...parameters } as { type: "object" },
  // Without this, Claude Code hides a tool until the model searches for it.
  _meta: { "anthropic/alwaysLoad": true },
});

/** `codex-mcp-client` is `codex`, and `Claude Code` is `claude-code`. */
function kindOf(client?: Implementation): string {
  const words = client?.name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => word !== "mcp" && word !== "client").join("-") || "mcp";
}

/** The SDK's low-level server, because `McpServer` would refuse the arguments that the tools can repair. */
export function createServer(agent: HostedAgent, instructions: string): Server {
  const server = new Server({ name: "docket", version: VERSION }, { capabilities: { tools: {} }, instructions });

  /** From revision 2026-07-28 on, a client names itself in each request, and before that in the handshake. */
  function join({ mcpReq }: ServerContext): void {
    const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
    agent.join(kindOf((envelope[CLIENT_INFO_META_KEY] as Implementation | undefined) ?? server.getClientVersion()));
  }

  server.setRequestHandler("tools/list", (_, context) => {
    // The client's start is waiting for this list, so it goes out first.
    setImmediate(join, context);
    return { tools: agent.tools.map(definitionOf) };
  });

  server.setRequestHandler("tools/call", async ({ params }, context) => {
    // The specification makes this a protocol error, and every other failure a result.
    if (!agent.tools.some(({ name }) => name === params.name))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${quoted(params.name)}.`);
    join(context);
    const { text, isError } = await agent.call(params.name, params.arguments, context.mcpReq.signal);
    // Text only: given structured content too, Claude Code and Codex show the model nothing else.
    return { content: [{ type: "text", text }], isError };
  });

  return server;
}
