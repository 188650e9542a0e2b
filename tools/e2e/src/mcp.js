import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onCleanUp } from "./cleanup.js";
import { CLI } from "./paths.js";

/** The SDK's own client, connected to a server that it starts. `revision` is a date, and by default that of 2025. */
export async function connectTo(server, { name = "tester", revision = "2025-11-25" } = {}) {
  const mode = revision < "2026" ? "legacy" : { pin: revision };
  const client = new Client({ name, version: "1.0.0" }, { versionNegotiation: { mode } });
  const transport = new StdioClientTransport({ stderr: "pipe", ...server });
  const problems = [];
  client.onerror = (error) => problems.push(error.message);
  transport.stderr.on("data", (bytes) => problems.push(bytes.toString()));
  const closed = new Promise((resolve) => (client.onclose = resolve));
  onCleanUp(() => client.close());
  await client.connect(transport);
  return {
    client,
    /** What the server wrote to standard error, and what the client could not understand. */
    problems,
    /** Resolves to { text, isError }. */
    async call(name, args, options) {
      const { content, isError = false } = await client.callTool({ name, arguments: args }, options);
      return { text: content.map(({ text }) => text).join("\n"), isError };
    },
    kill(signal) {
      process.kill(transport.pid, signal);
      return closed;
    },
  };
}

/** Connects to the built `docket mcp`, on the store in `dir`. */
export const connectMcp = ({ dir, cwd = "/", node = process.execPath, ...options }) =>
  connectTo({ command: node, args: [CLI, "mcp"], cwd, env: { HOME: dir, TODO_DIR: dir } }, options);
