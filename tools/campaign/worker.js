// Makes the calls that it is sent on the built library, and suffers the fault that comes with each.
import { pathToFileURL } from "node:url";
import { LIBRARY } from "@pi-docket/e2e";

const { openBacklog } = await import(pathToFileURL(LIBRARY));
const backlog = openBacklog({ actor: process.argv[2] });

const CALLS = {
  ...backlog,
  destroy: (box, tag) => backlog.hardPrune(backlog.previewHardPrune({ box, all: true, tags: [tag] })),
  observe: (word) => ({
    todos: backlog.search(word, { limit: Infinity }).todos,
    capped: backlog.projects().rows.filter(({ name, maxOpen }) => name.startsWith(word) && maxOpen !== null),
  }),
};

/** What happens at a file step, when the fault is due in `left` more. */
function suffer({ kind, code }, left, call) {
  if (kind === "kill" && left === 0) process.kill(process.pid, "SIGKILL");
  if (kind === "fail" && left === 0) throw globalThis.systemError(code);
  if (kind === "full" && left <= 0 && call !== "rm") throw globalThis.systemError("ENOSPC");
}

process.on("message", async ({ call: [name, ...args], fault }) => {
  let left = fault?.step;
  globalThis.onFileStep = fault && ((call) => suffer(fault, left--, call));
  try {
    process.send({ result: await CALLS[name](...args) });
  } catch ({ code, message, stack }) {
    process.send({ error: { code, message, stack } });
  }
});
