// pi maps these imports to its own copies only in a file that it compiles itself. The bundle gets them from here,
// so that pi loads it as it is, which is several times faster.
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const root = fileURLToPath(new URL("../..", import.meta.url));
const has = (path: string) => existsSync(join(root, path));
const BUILD_SCRIPT = "tools/build/bundle.js";

/** A clone that was installed with scripts switched off has its dependencies, but no bundle yet. */
async function buildIfNeeded() {
  if (has("dist/pi/extension.js") || !has(BUILD_SCRIPT)) return;
  // In pi's single-file release, which runs on Bun, `execPath` is pi itself.
  const node = process.versions.bun ? "node" : process.execPath;
  await promisify(execFile)(node, [join(root, BUILD_SCRIPT)], { timeout: 120_000 });
}

function remedy() {
  if (!has(BUILD_SCRIPT)) return "Run `pi list` for its source, then `pi remove <source>` and `pi install <source>`.";
  const install = has("node_modules/.pnpm") ? "pnpm install" : "npm install";
  return `In ${root}, run \`${install}\` and \`node ${BUILD_SCRIPT}\`, then restart pi.`;
}

/** A failed build's message is all that it printed, in which one line names the cause. */
function causeOf(error: unknown) {
  const lines = String(error instanceof Error ? error.message : error).split("\n");
  return (lines.find((line) => /^\W*\w*error\b/i.test(line)) ?? lines[0])?.trim();
}

/** pi exits when an extension throws while it loads, so this never does. */
export default async function docket(pi: agent.ExtensionAPI) {
  try {
    await buildIfNeeded();
    const { activate } = await import("../../dist/pi/extension.js");
    activate(pi, { agent, tui });
  } catch (error) {
    const message = `Docket did not load. Your todos are untouched. ${remedy()}\nCause: ${causeOf(error)}`;
    pi.on("session_start", (_event, { hasUI, ui }) => (hasUI ? ui.notify(message, "error") : console.error(message)));
  }
}
