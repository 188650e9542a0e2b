// Prints the benchmark's tables as Markdown. Name sections to run only those.
import { cpus, type } from "node:os";
import { cleanUp } from "@pi-docket/e2e";
import { cli } from "./cli.js";
import { library } from "./library.js";
import { mcp } from "./mcp.js";
import { panel } from "./panel.js";
import { peers } from "./peers.js";
import { piStart } from "./pi-start.js";
import { sync } from "./sync.js";
import { plan, tool, verbs } from "./wide.js";
import { writers } from "./writers.js";

const SECTIONS = { library, writers, cli, start: piStart, peers, mcp, verbs, tool, plan, panel, sync };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
if (chosen.some((name) => !SECTIONS[name])) throw new Error(`The sections are: ${Object.keys(SECTIONS).join(", ")}.`);

console.log(`Node ${process.version}, ${type()}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of chosen) await SECTIONS[name]().finally(cleanUp);
