// Every verb and tool action at each size, to show what grows with the store.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, scratch } from "@pi-docket/e2e";
import { openBacklog } from "../../dist/index.js";
import { EVERYDAY, usedStore, verbTrials } from "./cli.js";
import { makeChecklist } from "./data.js";
import { count, docket, medians, node, printBySize, timed } from "./measure.js";
import { worldWith } from "./pi-start.js";

export const SIZES = [
  [50, 0],
  [1000, 10_000],
  [10_000, 100_000],
];
export const SIZE_NAMES = SIZES.map(([live, archived]) => `${count(live)} live, ${count(archived)} archived`);
const ROUNDS = 5;

/** Ways to make the state that a verb needs, outside its timing. */
function preparing({ dir, project }) {
  const backlog = openBacklog({ dir });
  const fresh = (fields) => backlog.add({ title: "Check the new retry limit", project, ...fields }).id;
  let names = [project, "renamed-service"];
  return {
    fresh,
    archived() {
      const id = fresh({ status: "done" });
      backlog.clear();
      return id;
    },
    rename() {
      names = names.toReversed();
      return names.toReversed();
    },
  };
}

const after = (prepare, args) => () => {
  prepare();
  return args;
};

function verbsFor(store) {
  const { fresh, archived, rename } = preparing(store);
  const bare = (...verbs) => Object.fromEntries(verbs.map((verb) => [verb, () => verb.split(" ")]));
  return {
    ...EVERYDAY,
    done: () => ["done", fresh()],
    start: () => ["start", fresh()],
    park: () => ["park", fresh()],
    rm: () => ["rm", fresh()],
    "add --parent": () => ["add", "A part", "--parent", fresh()],
    "add --due 'jan 15'": () => ["add", "Dated", "--due", "jan 15"],
    undo: after(fresh, ["undo"]),
    restore: () => ["restore", archived()],
    prune: after(() => fresh({ status: "done" }), ["prune", "--all"]),
    clean: after(() => fresh({ status: "done" }), ["clean"]),
    "projects rename": () => ["projects", "rename", ...rename()],
    ...bare(
      "list --global",
      "agents",
      "all",
      "finished",
      "archive",
      "archive --all",
      "history",
      "health",
      "projects",
      "config",
      "prune --hard",
      "doctor",
      "export",
      "path",
    ),
  };
}

export async function verbs() {
  const results = [];
  for (const size of SIZES) {
    const store = usedStore(...size);
    const file = join(scratch(), "todos.json");
    writeFileSync(file, docket(store.dir, ["export"]));
    const trials = {
      "`node -e 0`": timed(() => node(["-e", "0"])),
      ...verbTrials(verbsFor(store), store),
      "import, into an empty store": timed((dir) => docket(dir, ["import", file]), scratch),
    };
    results.push(await medians(trials, ROUNDS));
  }
  printBySize("Every verb, from a fresh process (ms)", SIZE_NAMES, results);
}

/** Trials that give the time from pi's start of a tool call to its end, as pi reports it. */
async function callTrials(world, tool, calls) {
  const pi = await world.startPi({ args: ["--no-session"] });
  const trial = (argsFor) => async () => {
    world.model.push(call(tool, argsFor()));
    const { events, toolResults } = await pi.prompt("go");
    if (toolResults[0].isError) throw new Error(toolResults[0].text);
    return events.find(({ type }) => type === "tool_execution_end").durationMs;
  };
  return Object.fromEntries(Object.entries(calls).map(([name, argsFor]) => [name, trial(argsFor)]));
}

function actionsFor(world) {
  const { fresh, archived, rename } = preparing(world);
  const on = (action, fields) => () => ({ action, id: fresh(), ...fields });
  return {
    list: () => ({ action: "list" }),
    "list, searching everything": () => ({ action: "list", text: "flaky login", all: true }),
    get: on("get"),
    add: () => ({ action: "add", title: "Check the new retry limit" }),
    undo: () => ({ action: "undo" }),
    update: on("update", { priority: "high" }),
    note: on("note", { text: "Tried again" }),
    park: on("park"),
    delete: on("delete"),
    prune: () => ({ action: "prune", all: true }),
    complete: on("complete"),
    clear: () => ({ action: "clear" }),
    next: () => ({ action: "next" }),
    restore: () => ({ action: "restore", id: archived() }),
    health: () => ({ action: "health" }),
    projects: () => ({ action: "projects" }),
    "add, ten ordered parts": () => ({ action: "add", title: "Epic", items: [..."abcdefghij"], ordered: true }),
    history: () => ({ action: "history" }),
    project_rename() {
      const [oldName, newName] = rename();
      return { action: "project_rename", oldName, newName };
    },
  };
}

export async function tool() {
  const results = [];
  for (const size of SIZES) {
    const world = await worldWith(...size);
    results.push(await medians(await callTrials(world, "todo", actionsFor(world)), ROUNDS));
  }
  printBySize("Every `todo` action, in pi (ms)", SIZE_NAMES, results);
}

export async function plan() {
  const sizes = [50, 250, 2000];
  const results = [];
  for (const size of sizes) {
    const chain = Array.from({ length: size }, (_, id) => ({
      id: `s${id}`,
      title: `Step ${id}`,
      blockedBy: id ? [`s${id - 1}`] : [],
    }));
    const calls = {
      "load Markdown": () => ({ action: "load", markdown: makeChecklist(size) }),
      clear: () => ({ action: "clear" }),
      "write a chain": () => ({ action: "write", steps: chain }),
      update: () => ({ action: "update", steps: [{ id: "s0", status: "done", evidence: "12 tests passed" }] }),
      read: () => ({ action: "read" }),
      carry: () => ({ action: "carry" }),
    };
    results.push(await medians(await callTrials(await worldWith(50), "plan", calls), ROUNDS));
  }
  printBySize(
    "Every `plan` action, in pi (ms)",
    sizes.map((size) => `${count(size)} steps`),
    results,
  );
}
