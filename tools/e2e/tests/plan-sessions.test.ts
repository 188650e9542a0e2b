import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, createWorld, fixture, planCall, play, ROOT, stepsOf, updatesIn, repository } from "../src";

const { write, update, finish, load, read } = planCall;
const carry = call("plan", { action: "carry" });
const withControls = { extensions: [ROOT, fixture("extensions/session-controls.ts")] };
const SPRING = { markdown: "# Spring\n## Sow\n- [ ] Peas\n- [ ] Beans" };
const noticesOf = (pi) => pi.notifications.flatMap(({ message }) => message.match(/.*plan.*/g) ?? []).join("\n");
const todosIn = async ({ docket }) => JSON.parse((await docket("list", "--json")).stdout).todos;

test("each branch has its own plan, across reload, resume, fork and tree", async () => {
  const world = await createWorld();
  let pi = await world.startPi(withControls);
  await play(world, pi, update({ title: "A" }));
  await pi.stop();
  pi = await world.startPi({ ...withControls, args: ["--continue"] });
  world.model.push(update({ title: "B" }), "ok");
  await pi.prompt("the second");
  await pi.command("/restart");
  await pi.send("clone");
  expect(await stepsOf(world, pi)).toEqual(["1 A open", "2 B open"]);
  await pi.command("/back-to the second");
  expect(pi.widgets.get("docket-plan")).toEqual(["▾ Plan ────────── 0/1", "  ○ 1 A"]);
  expect(await stepsOf(world, pi)).toEqual(["1 A open"]);
  expect(world.model.requests.flatMap(updatesIn)).toEqual([]);
  expect(pi.errors).toEqual([]);
});

test("after a compaction the next request has the open work with ids, and read has all 43 steps", async () => {
  const world = await createWorld({ settings: { compaction: { keepRecentTokens: 1 } } });
  const pi = await world.startPi();
  const numbers = Array.from({ length: 43 }, (_, index) => index + 1);
  await play(world, pi, write(...numbers.map((number) => `Job ${number}`)), finish(...numbers.slice(0, 10)));
  await pi.prompt("two");
  await pi.send("compact");
  await pi.prompt("three");
  const [message] = updatesIn(world.model.requests.at(-1));
  expect(message).toMatch(/10\/43 done\.\n- \[11\] \(open\) Job 11\n.*13 more unfinished/s);
  const [{ text }] = await play(world, pi, read());
  expect(text.match(/Job \d+/g)).toHaveLength(43);
  expect(updatesIn(world.model.requests.at(-1))).toHaveLength(1);
});

test("a list that another extension left in the session becomes the plan", async () => {
  const world = await createWorld();
  let pi = await world.startPi({ extensions: [] });
  await pi.prompt("hello");
  const { sessionFile } = await pi.send("get_state");
  await pi.stop();
  const last = JSON.parse(readFileSync(sessionFile, "utf8").trim().split("\n").at(-1));
  const data = { tasks: [{ id: 1, subject: "Sort seeds", status: "pending" }], nextId: 2 };
  const entry = {
    type: "custom",
    customType: "task-state",
    id: "0000aaaa",
    parentId: last.id,
    timestamp: last.timestamp,
    data,
  };
  appendFileSync(sessionFile, `${JSON.stringify(entry)}\n`);
  pi = await world.startPi({ args: ["--continue"] });
  await play(world, pi, update({ title: "Label trays" }));
  expect(updatesIn(world.model.requests.at(-1))).toEqual([expect.stringContaining("[1] (open) Sort seeds")]);
  expect(await stepsOf(world, pi)).toEqual(["1 Sort seeds open", "2 Label trays open"]);
});

test("todo-widget's plan is picked up once, and its file is left alone", async () => {
  const world = await createWorld();
  const path = join(world.sandbox.cwd, ".pi/todo-widget-state.json");
  const state = JSON.stringify({
    projectTitle: "Spring",
    groups: [{ title: "Sow", tasks: [{ id: "sow:peas", title: "Peas" }] }],
  });
  mkdirSync(join(path, ".."));
  writeFileSync(path, state);
  const pi = await world.startPi();
  expect(await stepsOf(world, pi)).toEqual(["sow:peas Peas open"]);
  await pi.command("/tasks clear --yes");
  await pi.send("new_session");
  expect(await stepsOf(world, pi)).toEqual([]);
  expect(readFileSync(path, "utf8")).toBe(state);
});

describe("in a working tree", () => {
  test("a titled plan returns once its session has ended, even by a kill, and not after it is finished", async () => {
    const world = await createWorld();
    const subfolder = join(world.sandbox.cwd, "src");
    repository(world.sandbox.cwd);
    mkdirSync(subfolder);
    const first = await world.startPi();
    await play(world, first, load(SPRING), finish("sow:peas"));
    await first.command("/tasks collapse");

    const beside = await world.startPi();
    await play(world, beside, write("Other work"));
    expect(noticesOf(beside)).toBe("");
    process.kill(first.pid, "SIGKILL");
    await first.stop();
    expect(noticesOf(await world.startPi({ cwd: world.sandbox.tmp }))).toBe("");

    const next = await world.startPi({ cwd: subfolder });
    expect(noticesOf(next)).toBe('Picked up the plan "Spring" (1/2 done).');
    expect(next.widgets.get("docket-plan")[1]).toBe("  ▸ Sow 1/2");
    await play(world, next, finish("sow:beans"));
    expect(updatesIn(world.model.requests.at(-1))).toEqual([expect.stringMatching(/earlier session.*\[sow:beans\]/s)]);
    await next.send("new_session");
    expect(await stepsOf(world, next)).toEqual([]);
    expect(await stepsOf(world, beside)).toEqual(["1 Other work open"]);
  });

  test("a plan that a fork finished does not return from the session that it was forked from", async () => {
    const world = await createWorld();
    const pi = await world.startPi();
    await play(world, pi, load(SPRING));
    await pi.send("clone");
    await pi.command("/tasks done sow:peas sow:beans");
    await pi.send("new_session");
    expect(await stepsOf(world, pi)).toEqual([]);
  });

  test("an untitled plan is offered, and may be resumed or discarded", async () => {
    const world = await createWorld();
    const pi = await world.startPi();
    await play(world, pi, write("Dig"));
    await pi.send("new_session");
    expect(noticesOf(pi)).toBe('An earlier session left a plan (0/1 done, next "Dig"): /tasks resume');
    expect(await stepsOf(world, pi)).toEqual([]);
    await pi.command("/tasks resume");
    expect(await stepsOf(world, pi)).toEqual(["1 Dig open"]);
    await pi.send("new_session");
    await pi.command("/tasks clear --yes");
    expect((await pi.command("/tasks resume")).notifications[0].message).toContain("No ended session");
  });

  test("a subagent in the same process leaves the parent's plan and widget alone", async () => {
    const world = await createWorld();
    const pi = await world.startPi({ extensions: [ROOT, fixture("extensions/subagent.ts")] });
    await play(world, pi, load(SPRING));
    const ownLines = () => pi.widgets.get("docket-plan").filter((line) => !line.startsWith("↳"));
    const widget = ownLines();
    world.model.push(update({ title: "The child's" }), "ok");
    await pi.command("/subagent help out");
    expect(world.model.requests.at(-1).messages.at(-1).content).toBe("Plan: 0/1 done.\n- [1] (open) The child's");
    expect(ownLines()).toEqual(widget);
    expect(await stepsOf(world, pi)).toEqual(["sow:peas Peas open", "sow:beans Beans open"]);
  });

  test("the plan works when the store cannot keep it, and says so once", async () => {
    const world = await createWorld();
    mkdirSync(world.sandbox.store, { recursive: true });
    writeFileSync(join(world.sandbox.store, "plans"), "in the way");
    const pi = await world.startPi();
    await play(world, pi, write("A"), update({ title: "B" }));
    expect(await stepsOf(world, pi)).toEqual(["1 A open", "2 B open"]);
    expect(noticesOf(pi)).toMatch(/^Docket: Could not create .*plans.*$/);
  });
});

describe("carry", () => {
  test("turns unfinished steps into todos with their blockers, once on any branch", async () => {
    const world = await createWorld();
    const pi = await world.startPi(withControls);
    await play(world, pi, write("A", "B", { title: "C", blockedBy: [1, 2] }), finish(1));
    world.model.push(carry, "ok");
    await pi.prompt("carry it");
    expect(await stepsOf(world, pi)).toEqual(["1 A done"]);
    const todos = await todosIn(world);
    expect(todos.map(({ title, blockedBy }) => [title, blockedBy]).sort()).toEqual([
      ["B", undefined],
      ["C", [todos.find(({ title }) => title === "B").id]],
    ]);

    await pi.command("/back-to carry it");
    const [again] = await play(world, pi, carry);
    expect(again.text).toContain("2 of them had been carried before");
    expect(await todosIn(world)).toEqual(todos);
  });

  test("changes nothing when the project's cap refuses it", async () => {
    const world = await createWorld();
    repository(world.sandbox.cwd);
    await world.docket("add", "Already there");
    await world.docket("projects", "cap", "project", "2");
    const pi = await world.startPi();
    const [, refused] = await play(world, pi, write("A", "B"), carry);
    expect(refused).toMatchObject({ isError: true, text: expect.stringContaining("project") });
    expect(await stepsOf(world, pi)).toEqual(["1 A open", "2 B open"]);
    expect(await todosIn(world)).toHaveLength(1);
  });
});
