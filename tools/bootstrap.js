// Runs a command with everything it needs in place: a Node that pi accepts, the dependencies and a build.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const [command, ...args] = process.argv.slice(2);
const env = { ...process.env, DOCKET_SYSTEM_NODE: process.execPath, NX_NO_CLOUD: "true" };
const shell = process.platform === "win32";

const putOnPath = (dir) => (env.PATH = dir + delimiter + env.PATH);
const isInstalled = (program, flag) => spawnSync(program, [flag], { env, shell }).status === 0;

function run(program, programArgs, stdio = ["ignore", 2, 2]) {
  const { status, error } = spawnSync(program, programArgs, { cwd: root, env, shell, stdio });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function takeFromCondaForge(program, spec, need) {
  const prefix = join(root, ".cache", program);
  if (!existsSync(join(prefix, "bin", program))) {
    if (!isInstalled("micromamba", "--version")) {
      console.error(`${need} Install it, or install micromamba and this script will fetch it from conda-forge.`);
      process.exit(1);
    }
    console.error(`${need} Fetching it into ${prefix}.`);
    run("micromamba", ["create", "--yes", "--quiet", "-p", prefix, "--override-channels", "-c", "conda-forge", spec]);
  }
  putOnPath(join(prefix, "bin"));
}

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 22 || (major === 22 && minor < 19)) {
  takeFromCondaForge("node", "nodejs=24", `pi needs Node 22.19 or newer, and this is ${process.version}.`);
}
if (command === "nx" && !isInstalled("tmux", "-V")) takeFromCondaForge("tmux", "tmux", "The terminal tests need tmux.");

const modified = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) run("npm", ["ci", "--include=dev"]);
else run("node", ["tools/build/bundle.js"]);

putOnPath(join(root, "node_modules", ".bin"));
run(command, args, "inherit");
