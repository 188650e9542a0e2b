import { onCleanUp } from "./cleanup.js";
import { runPi, startPi } from "./pi.js";
import { runDocket } from "./processes.js";
import { createSandbox } from "./sandbox.js";
import { startModel } from "./scripted-model.js";
import { openPi } from "./terminal.js";

/** One person's machine: a scripted model, a home with its store, and ways to run pi and `docket` there. */
export async function createWorld(sandboxOptions = {}) {
  const model = await startModel();
  onCleanUp(model.close);
  const sandbox = createSandbox({ model, ...sandboxOptions });
  return {
    model,
    sandbox,
    /** Starts pi in RPC mode. */
    async startPi(options) {
      const pi = await startPi({ sandbox, ...options });
      onCleanUp(pi.stop);
      return pi;
    },
    /** Starts pi in a terminal. */
    openPi: (options) => openPi({ sandbox, ...options }),
    runPi: (args, options) => runPi({ sandbox, args, ...options }),
    docket: (...args) => runDocket(args, { dir: sandbox.store, cwd: sandbox.cwd }),
  };
}
