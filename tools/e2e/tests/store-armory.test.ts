// Stores that armory-todo wrote, and the ways in which it lost todos.
import { cpSync, existsSync, lstatSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { armoryStore, filesHolding, filesIn, fixture, readJson, runDocket, runScript, scratch } from "../src";

const EXPECTED = readJson(fixture("armory/expected.json"));
const V3 = readJson(fixture("armory/v3/todo.json")).todos;
const V1 = readJson(fixture("armory/v1/todo.json")).todos;
const byId = (todos) => todos.toSorted((a, b) => a.id.localeCompare(b.id));
const idsOf = (todos) => todos.map(({ id }) => id).sort();

/** The value of an expression, in a process whose `backlog` stands at the fixtures' instant. */
async function evaluate(dir, expression, options = {}) {
  const { stdout, stderr } = await runScript(
    `const backlog = docket.openBacklog({ clock: () => new Date("${EXPECTED.now}") });
     console.log(JSON.stringify(${expression}));`,
    { dir, ...options },
  );
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

function rewrite(dir, name, change) {
  writeFileSync(join(dir, name), change(readFileSync(join(dir, name), "utf8")));
}

test("version 3 opens whole, and reading it changes none of its files", async () => {
  const dir = armoryStore("v3");
  const before = filesIn(dir);
  const [todos, archived] = await evaluate(dir, `[docket.loadStore().todos, backlog.list({ archived: true }).todos]`);
  expect([todos, byId(archived)]).toEqual([V3, byId(readJson(dir, "todo-archive.json").todos)]);
  expect(filesIn(dir)).toMatchObject(before);
});

test("after a write, its own records are byte for byte as they were, so that armory-todo can take them back", async () => {
  const dir = armoryStore("v3");
  const records = filesIn(dir)["todo.json"].match(/"todos".*\}(?=\n {2}\])/s)[0];
  const added = await evaluate(dir, `docket.addTodo({ title: "New" })`);
  expect(filesIn(dir)["todo.json"]).toContain(records);
  expect(Object.keys(added)).toEqual(Object.keys(V3[0]));
});

test("the version 1 file is adopted from the home folder, but not into a TODO_DIR", async () => {
  const home = scratch();
  cpSync(fixture("armory/v1"), join(home, ".pi/agent"), { recursive: true });
  const load = (TODO_DIR) => evaluate(home, `docket.loadStore().todos`, { env: { TODO_DIR } });
  expect(await load(join(home, ".pi/agent/todo"))).toEqual([]);
  const loads = await Promise.all([load(), load(), load()]);
  expect(loads.map(idsOf)).toEqual(Array(3).fill(idsOf(V1)));
  expect(existsSync(join(home, ".pi/agent/todo.json"))).toBe(false);
});

test("a version 1 file that armory-todo set aside as corrupt is found by doctor, and brought back", async () => {
  const dir = scratch();
  cpSync(fixture("armory/v1/todo.json"), join(dir, "todo.json.bad-1760000000000"));
  expect((await runDocket(["doctor"], { dir })).stdout).toContain("doctor --repair");
  expect((await runDocket(["doctor", "--repair"], { dir })).code).toBe(0);
  expect(idsOf(readJson(dir, "todo.json").todos)).toEqual(idsOf(V1));
});

test.each([0, 0.3, 0.99])("a todo.json cut to %s of its length comes back with every todo", async (share) => {
  const dir = armoryStore("v3");
  rewrite(dir, "todo.json", (text) => text.slice(0, text.length * share));
  const { code, stdout, stderr } = await runDocket(["all", "--json"], { dir });
  expect([code, idsOf(JSON.parse(stdout).todos)]).toEqual([0, idsOf(V3)]);
  expect(stderr).toContain("todo.json cannot be read");
  expect((await runDocket(["doctor"], { dir })).stderr).toMatch(/todo\.json was damaged.*todo\.json\.bad-\d+/);
  expect(idsOf(readJson(dir, "todo.json.bak").todos)).toEqual(idsOf(V3));
});

test("once Docket has written, a truncated todo.json comes back exactly", async () => {
  const dir = armoryStore("v3");
  const todos = await evaluate(dir, `(docket.addTodo({ title: "New" }), docket.loadStore().todos)`);
  rewrite(dir, "todo.json", (text) => text.slice(0, 500));
  expect(await evaluate(dir, `docket.loadStore().todos`)).toEqual(todos);
});

test("a byte-order mark loses nothing", async () => {
  const dir = armoryStore("v3");
  rewrite(dir, "todo.json", (text) => `\ufeff${text}`);
  expect(await runDocket(["add", "New"], { dir })).toMatchObject({ code: 0, stderr: "" });
  expect(readJson(dir, "todo.json").todos.slice(0, -1)).toEqual(V3);
});

test("a newer version is refused, and neither it nor the backup is touched", async () => {
  const dir = armoryStore("v3");
  rewrite(dir, "todo.json", (text) => text.replace('"version": 3', '"version": 4'));
  const before = filesIn(dir);
  for (const args of [["list"], ["add", "New"], ["doctor", "--repair"]])
    expect(await runDocket(args, { dir })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/version.*4.*Upgrade/),
    });
  expect(filesIn(dir)).toEqual({ ...before, "todo.lock": "", ".todo-guard": "" });
});

test.each([
  ["no config", undefined, 1],
  ["a partial config that turns reaping off", '{"reap":{"policy":{}}}', 0],
  ["a mistyped config", '{"reap":{"polcy":{}}}', 0],
])("with %s, a start reaps as the person meant", async (_, config, reaped) => {
  const dir = scratch();
  if (config) writeFileSync(join(dir, "todo.config.json"), config);
  const addLongAgo = `docket.openBacklog({ clock: () => new Date(0) }).add({ title: "Run", source: "armory-fleet" })`;
  expect(await evaluate(dir, `(${addLongAgo}, backlog.startUp().reaped.length)`)).toBe(reaped);
  expect(filesIn(dir)["todo.config.json"]).toBe(config);
});

test("pruning raises no alarm, leaves no snapshots and does not grow armory-todo's log", async () => {
  const dir = armoryStore("v3");
  const before = filesIn(dir);
  expect(await evaluate(dir, `[backlog.prune({ all: true }).length > 0, backlog.startUp().notices]`)).toEqual([
    true,
    [],
  ]);
  expect(await evaluate(dir, `backlog.startUp().notices`)).toEqual([]);
  const after = filesIn(dir);
  expect(Object.keys(after).filter((name) => !(name in before) && /-\d/.test(name))).toEqual([]);
  expect(after["todo-audit.log"]).toBe(before["todo-audit.log"]);
});

test("a linked todo.json stays a link", async () => {
  const dir = armoryStore("v3");
  const target = join(scratch(), "todo.json");
  renameSync(join(dir, "todo.json"), target);
  symlinkSync(target, join(dir, "todo.json"));
  await runDocket(["add", "New"], { dir });
  expect(lstatSync(join(dir, "todo.json")).isSymbolicLink()).toBe(true);
  expect(readJson(target).todos).toHaveLength(V3.length + 1);
});

test("hard prune leaves the text in no file, armory-todo's backups included, and no repair brings it back", async () => {
  const dir = armoryStore("v3");
  const titles = readJson(dir, "todo-archive.json").todos.map(({ title }) => title);
  expect(filesHolding(dir, titles[0]).length).toBeGreaterThan(2);
  const { todos, unclean } = await evaluate(dir, `backlog.hardPrune(backlog.previewHardPrune({ all: true }))`);
  expect([todos.length, unclean]).toEqual([titles.length, []]);
  rewrite(dir, "todo-archive.json", () => "");
  expect(await evaluate(dir, `backlog.doctor({ repair: true })`)).toMatchObject({ live: V3.length, archived: 0 });
  expect(titles.flatMap((title) => filesHolding(dir, title))).toEqual([]);
});
