import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { HostedAgent } from "@pi-docket/actions";
import { explain, printable } from "@pi-docket/domain";
import { createServer } from "./server";

const report = (error: unknown) => console.error(`docket: ${printable(explain(error))}`);

function serve(): void {
  if (process.stdin.isTTY) console.error("docket: Waiting for an MCP client, which should start this command itself.");
  const agent = new HostedAgent();
  // A client may ask a short-lived copy of this process for the instructions, just before it starts this one.
  const instructions = agent.instructions({ newsSince: new Date(performance.timeOrigin) });

  let ending: Promise<void> | undefined;
  function end(): void {
    ending ??= agent
      .leave()
      .catch(report)
      .finally(() => process.exit());
  }

  const transport = new StdioServerTransport();
  serveStdio(() => createServer(agent, instructions), { transport, onerror: report });
  const closeServer = transport.onclose;
  transport.onclose = () => {
    closeServer?.();
    end();
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, end);
}

try {
  serve();
} catch (error) {
  report(error);
  process.exitCode = 1;
}
