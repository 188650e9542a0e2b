import { CLI, connectTo, scratch } from "@pi-docket/e2e";
import { usedStore } from "./cli.js";
import { medians, printRatios, printTable } from "./measure.js";
import { backlogMdProject } from "./peers.js";

const TITLE = "Check the new retry limit";

async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** From the spawn until the SDK's client has the list of tools. */
const starting = (server) => async () => {
  let connection;
  const time = await millisecondsOf(async () => {
    connection = await connectTo(server);
    await connection.client.listTools();
  });
  await connection.client.close();
  return time;
};

const calling = (connection, tool, args) => () =>
  millisecondsOf(async () => {
    const { text, isError } = await connection.call(tool, args);
    if (isError) throw new Error(text);
  });

const sizeOfTools = async ({ client }) =>
  (await client.listTools()).tools
    .map(({ name, description, inputSchema }) => JSON.stringify({ name, description, inputSchema }).length)
    .reduce((sum, length) => sum + length);

export async function mcp() {
  const { dir, todos } = usedStore(1000);
  const project = backlogMdProject(todos);
  if (!project) return console.log("\nThe MCP rows need Backlog.md: see docs/performance.md.");
  const ours = { command: process.execPath, args: [CLI, "mcp"], cwd: scratch(), env: { HOME: dir, TODO_DIR: dir } };
  const theirs = { command: project.program, args: ["mcp", "start"], cwd: project.cwd, env: { HOME: project.cwd } };

  const start = await medians({ ours: starting(ours), theirs: starting(theirs) }, 15);
  const docket = await connectTo(ours);
  const peer = await connectTo(theirs);
  const list = await medians(
    { ours: calling(docket, "todo", { action: "list" }), theirs: calling(peer, "task_list", { limit: 20 }) },
    31,
  );
  const add = await medians(
    {
      ours: calling(docket, "todo", { action: "add", title: TITLE }),
      theirs: calling(peer, "task_create", { title: TITLE }),
    },
    31,
  );
  printRatios("MCP, beside Backlog.md's server (ms)", [
    ["spawn to tool list, 1,000 live", start.ours, start.theirs, 0.6],
    ["list, 1,000 live", list.ours, list.theirs, 0.05],
    ["add, 1,000 live", add.ours, add.theirs, 0.05],
  ]);
  printTable(
    "MCP tool definitions (characters)",
    ["Docket", "Backlog.md"],
    [[await sizeOfTools(docket), await sizeOfTools(peer)]].map((row) => row.map(String)),
  );
}
