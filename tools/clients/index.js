// Runs real MCP clients against a scripted model, each set up as docs/mcp.md says. Name clients to run only those.
// They are installed in .cache/clients: remove that folder to try their latest releases.
// A client that asks whether you trust its scratch folder is left there.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cleanUp, ROOT } from "@pi-docket/e2e";
import { CLIENTS } from "./clients.js";
import { tryHook, tryServer } from "./trials.js";

const PREFIX = join(ROOT, ".cache/clients");

const { positionals } = parseArgs({ allowPositionals: true });
const chosen = positionals.length > 0 ? positionals : Object.keys(CLIENTS);
if (chosen.some((name) => !CLIENTS[name])) throw new Error(`The clients are: ${Object.keys(CLIENTS).join(", ")}.`);

/** Gives its version. */
function install(name) {
  const manifest = join(PREFIX, "node_modules", name, "package.json");
  if (!existsSync(manifest)) execFileSync("npm", ["install", "--prefix", PREFIX, name], { stdio: "inherit" });
  return JSON.parse(readFileSync(manifest, "utf8")).version;
}

async function outcomeOf(trial, client) {
  try {
    return `ok, ${await trial(client, join(PREFIX, "node_modules/.bin"))}`;
  } catch (error) {
    if (client.asksForTrust?.test(error.message)) return "left, since it asks for your trust in the folder";
    process.exitCode = 1;
    return `FAILED. ${error.message}`;
  } finally {
    await cleanUp();
  }
}

for (const client of chosen.map((name) => CLIENTS[name])) {
  const title = `${client.name} ${install(client.package)}`;
  console.log(`${title}, the server: ${await outcomeOf(tryServer, client)}`);
  if (client.takesHook) console.log(`${title}, the hook: ${await outcomeOf(tryHook, client)}`);
}
