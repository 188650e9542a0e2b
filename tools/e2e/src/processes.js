import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { onCleanUp } from "./cleanup.js";
import { CLI, FILE_STEPS, LIBRARY } from "./paths.js";

/**
 * Runs Node on the store in `dir`, and resolves to { code, signal, stdout, stderr }. Only PATH is inherited.
 * The promise has the process as its `child`.
 */
export function runNode(args, { dir, cwd = "/", env, input = "", node = process.execPath, ...options }) {
  const child = spawn(node, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: dir, TODO_DIR: dir, ...env },
    ...options,
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => {}).end(input);
  onCleanUp(() => child.kill("SIGKILL"));
  const closed = new Promise((resolve) => child.on("close", (code, signal) => resolve({ code, signal, ...output })));
  return Object.assign(closed, { child });
}

/** Runs the built `docket`. */
export const runDocket = (args, { nodeArgs = [], ...options }) => runNode([...nodeArgs, CLI, ...args], options);

/** Runs a script that has the built library as `docket`. */
export const runScript = (source, { nodeArgs = [], ...options }) =>
  runNode(
    [...nodeArgs, "--input-type=module", "-e", `import * as docket from "${pathToFileURL(LIBRARY)}";\n${source}`],
    options,
  );

/** Starts to add the todo "Holder", and stops while it has the store's lock. `resume` and `kill` resolve at its end. */
export async function stoppedWriter(dir) {
  const writer = runScript(
    `globalThis.onFileStep = (call) => {
       if (call !== "rename") return;
       globalThis.onFileStep = () => {};
       console.log("stopping");
       process.kill(process.pid, "SIGSTOP");
     };
     docket.addTodo({ title: "Holder", priority: "low" });`,
    { dir, nodeArgs: ["--require", FILE_STEPS] },
  );
  await once(writer.child.stdout, "data");
  function signal(name) {
    writer.child.kill(name);
    return writer;
  }
  return { resume: () => signal("SIGCONT"), kill: () => signal("SIGKILL") };
}
