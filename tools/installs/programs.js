import { execFile, spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

/** npm tells its scripts which project it is in. A command in another folder must not inherit that. */
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_(local_prefix|workspace))/.test(name),
  ),
);

/** Resolves to the program's output, or rejects with all that it printed. */
export async function run([program, ...args], cwd, env) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env: { ...inherited, ...env }, maxBuffer: 1 << 26 }))
      .stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout ?? ""}`, { cause: error });
  }
}

const isNode20 = (path) => spawnSync(path, ["--version"], { encoding: "utf8" }).stdout?.startsWith("v20.");

/** The oldest Node that the library and the CLI support, if `PATH` has it anywhere. */
export const NODE_20 = process.env.PATH.split(delimiter)
  .map((dir) => join(dir, "node"))
  .find(isNode20);

export const NODES = NODE_20 ? [process.execPath, NODE_20] : [process.execPath];
