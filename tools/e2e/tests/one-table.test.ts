import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { call, createWorld, readJson, writeTodos } from "../src";

const [A, B, C] = ["td-aaaa1111", "td-bbbb2222", "td-cccc3333"];

/** Each action of the tool, and the command that is the same. */
const STEPS = [
  [
    { action: "add", title: "New", priority: "high", due: "2031-01-15", parent: C, source: "test" },
    `add New --priority high --due 2031-01-15 --parent ${C} --source test`,
  ],
  [{ action: "update", ids: [A, B], addTags: ["x"], project: "api" }, `edit ${A} ${B} --add-tag x --project api`],
  [{ action: "update", id: B, blockedBy: [A] }, `edit ${B} --blocked-by ${A}`],
  [{ action: "start", id: A }, `start ${A}`],
  [{ action: "stop", id: A }, `stop ${A}`],
  [{ action: "next", project: "api" }, "next --project api"],
  [{ action: "note", id: A, text: "Halfway" }, `note ${A} Halfway`],
  [{ action: "complete", id: A, evidence: "exit=0" }, `done ${A} --evidence exit=0`],
  [{ action: "park", id: B, until: "2031-02-01" }, `park ${B} --until 2031-02-01`],
  [{ action: "restore", id: B }, `restore ${B}`],
  [{ action: "delete", id: C }, `rm ${C}`],
  [{ action: "undo" }, "undo"],
  [{ action: "project_rename", oldName: "api", newName: "web" }, "projects rename api web"],
  [{ action: "clear", status: "open", dryRun: true }, "clean --status open --dry-run"],
  [{ action: "prune", all: true }, "prune --all"],
  [{ action: "delete", id: B }, `rm ${B}`],
  [{ action: "clear", status: "cancelled" }, "clean --status cancelled"],
  [{ action: "list" }, "list"],
  [{ action: "get", id: A }, `show ${A}`],
  [{ action: "search", text: "new" }, "search new"],
  [{ action: "finished" }, "finished"],
  [{ action: "history" }, "history"],
  [{ action: "health" }, "health"],
  [{ action: "projects" }, "projects"],
];

/** The store without what differs between two runs: times, who acted, and the new todo's id. */
function stateOf(store) {
  const todosIn = (file) => (existsSync(join(store, file)) ? readJson(store, file).todos : []);
  const plain = ({ id, notes, createdAt, updatedAt, closedAt, owner, ownerName, claimedAt, ...todo }) => ({
    ...todo,
    id: [A, B, C].includes(id) ? id : "new",
    notes: notes.replace(/^\[.*?\] /gm, ""),
    isClosed: closedAt !== null,
    isClaimed: owner !== undefined,
  });
  return ["todo.json", "todo-archive.json"].map((file) => todosIn(file).map(plain));
}

async function statesBy(start) {
  const world = await createWorld();
  mkdirSync(world.sandbox.store, { recursive: true });
  writeTodos(
    world.sandbox.store,
    [A, B, C].map((id) => ({ id })),
  );
  const run = await start(world);
  const states = [];
  for (const [args, line] of STEPS) {
    await run(args, line);
    states.push(stateOf(world.sandbox.store));
  }
  return { states, world };
}

test("each action leaves the same store through the tool, /todo and docket", async () => {
  const byTool = await statesBy(async ({ model, startPi }) => {
    const pi = await startPi();
    return async (args) => {
      model.push(call("todo", args), "ok");
      expect((await pi.prompt("go")).toolResults).toMatchObject([{ isError: false }]);
    };
  });
  const bySlash = await statesBy(async ({ startPi }) => {
    const pi = await startPi();
    return async (_, line) =>
      expect((await pi.command(`/todo ${line}`)).notifications).toMatchObject([{ type: "info" }]);
  });
  const byShell = await statesBy(({ docket }) => async (_, line) => {
    expect(await docket(...line.split(" "))).toMatchObject({ code: 0, stderr: "" });
  });

  expect(bySlash.states).toEqual(byTool.states);
  expect(byShell.states).toEqual(byTool.states);
  expect(byTool.states.at(-1).map((todos) => todos.map(({ id }) => id))).toEqual([
    [C, "new"],
    [A, B],
  ]);
  const tool = byTool.world.model.requests[0].tools.find((each) => each.function.name === "todo").function;
  expect(new Set(STEPS.map(([{ action }]) => action))).toEqual(new Set(tool.parameters.properties.action.enum));
});
