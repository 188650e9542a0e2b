import { join } from "node:path";
import {
  bareRemote,
  call,
  createWorld,
  readJson,
  repository,
  runDocket,
  runScript,
  scratch,
  stoppedWriter,
} from "../src";

/** The panel in a terminal, on an epic with parts and three other todos. */
async function start() {
  const world = await createWorld();
  const dir = world.sandbox.store;
  await runScript(
    `const backlog = docket.openBacklog();
    const parts = [{ title: "Design" }, { title: "Build" }, { title: "Ship" }];
    const [, design, build] = backlog.addMany(parts, { under: { title: "Epic", priority: "critical", project: "api" } });
    backlog.complete(design.id);
    backlog.add({ title: "Wiring", parent: build.id });
    backlog.add({ title: "Guide", project: "docs", tags: ["debt", "prose"] });
    backlog.add({ title: "Flags", project: "api", tags: ["debt"] });
    backlog.add({ title: "Room" });`,
    { dir },
  );
  const terminal = await world.openPi();
  await terminal.submit("/todo");
  const cursorAt = (text) => terminal.waitFor(new RegExp(`│ › .*${text}`));
  await cursorAt("Epic");
  const stored = (title) => readJson(dir, "todo.json").todos.find((todo) => todo.title === title);
  return { ...world, ...terminal, dir, cursorAt, stored };
}

test("parts are shown under their parent, folded, unfolded and added", async () => {
  const { press, type, waitFor, waitForNo, cursorAt, stored } = await start();
  await waitFor(/› ○ Epic ▾ 1\/3.*\n│ {5}○ Build ▾ 0\/1.*\n│ {7}○ Wiring.*\n│ {5}○ Ship/);
  await press("Down", "Down", "Left", "Left");
  expect(await cursorAt("Build ▸ 0/1")).not.toContain("Wiring");
  await press("Down", "S-Left");
  expect(await cursorAt("Epic ▸ 1/3")).not.toContain("Ship");
  type("wir");
  await cursorAt("Wiring");
  await press("Escape");
  await waitForNo("Wiring");
  await press("Right", "Enter", "a");
  type("Announce\r");
  await waitFor(/› ○ Epic ▾ 1\/4[^]*│ {5}○ Announce[^]*Added "Announce" to "Epic"/);
  expect(stored("Announce")).toMatchObject({ parent: stored("Epic").id, project: "api" });
  await press("Right");
  await waitFor(/parts +1\/4 done[^]*○ Build[^]*✓ Design/);
});

test("several todos are changed together, and one undo takes it back", async () => {
  const { docket, press, type, waitFor, stored } = await start();
  type("#debt");
  await press("C-a", "Enter", "t", "C-u");
  type("q1, #ops\r");
  await waitFor("Updated 2 todos · tags +q1 +ops -debt");
  expect(stored("Guide").tags).toEqual(["prose", "q1", "ops"]);
  expect(stored("Flags").tags).toEqual(["q1", "ops"]);

  await press("Escape", "End", "Up", "Up", "Space", "Space", "Space");
  await waitFor("3 selected");
  await docket("done", stored("Room").id);
  await waitFor("2 selected");
  await press("Enter", "l");
  type("2099-01-15\r");
  expect(await waitFor("Parked 2 todos · until Thu 2099-01-15")).not.toContain("selected");
  const statuses = () => ["Guide", "Flags", "Room"].map((title) => stored(title).status);
  expect(statuses()).toEqual(["parked", "parked", "done"]);
  await press("C-z");
  await waitFor("Undid park: 2 todos");
  expect(statuses()).toEqual(["open", "open", "done"]);
});

test("a refusal changes none of the selected todos, and keeps them selected", async () => {
  const { press, waitFor, stored } = await start();
  await press("Space", "End", "Space", "Enter", "c");
  expect(await waitFor("unfinished parts")).toContain("2 selected");
  expect(stored("Room").status).toBe("open");
  await press("Escape");
  expect(await waitFor("esc close")).not.toContain("selected");
});

test("blockers and a parent are picked from a list, and a loop is refused there", async () => {
  const { press, type, waitFor, cursorAt, stored } = await start();
  await press("End", "Enter", "b");
  type("#debt");
  await press("C-a", "Enter");
  await cursorAt("⊘ Room");
  expect(stored("Room").blockedBy).toEqual([stored("Guide").id, stored("Flags").id]);
  await press("Enter", "b", "Down", "Enter");
  await waitFor('no longer blocked by "Guide"');
  expect(stored("Room").blockedBy).toEqual([stored("Flags").id]);

  await press("Enter", "b", "a");
  type("guide\r");
  await waitFor('Updated "Room" · blocked by "Guide"');
  await press("Enter", "b", "x");
  await cursorAt("○ Room");
  expect(stored("Room").blockedBy).toBeUndefined();

  await press("Home", "Enter", "o");
  type("wiring\r");
  expect(await waitFor(/loop|cycle/)).toContain("Pick the parent");
  await press("Escape");
  type(`${stored("Guide").id}\r`);
  await waitFor('part of "Guide"');
  expect(stored("Epic").parent).toBe(stored("Guide").id);
  await press("Down", "Enter", "o", "x");
  await waitFor("no longer a part");
  expect(stored("Epic").parent).toBeUndefined();
});

test("the filter finds a project and a priority, and takes a space between words", async () => {
  const { press, type, waitFor } = await start();
  type("critical");
  await waitFor(/1 of 1 [^]*Epic/);
  await press("Escape");
  type("api debt");
  expect(await waitFor(/api debt +1 of 1 [^]*Flags/)).not.toContain("selected");
});

test("an agent appears with its branch, todo and step, moves on, and leaves its steps with the todo", async () => {
  const { sandbox, model, startPi, press, waitFor, stored } = await start();
  await press("BTab", "BTab", "BTab");
  await waitFor(/1 live agent[^]*this session/);
  const cwd = repository(join(sandbox.root, "site"), { branch: "fix-login" });
  const agent = await startPi({ cwd });
  const steps = [{ title: "Outline", status: "in_progress" }, { title: "Write" }];
  model.push(
    call("todo", { action: "start", id: stored("Guide").id }),
    call("plan", { action: "write", steps }),
    "Go on?",
  );
  await agent.prompt("go");
  await waitFor(/Agents 2[^]*pi@fix-login +site · branch fix-login.*\n.*⏵ Guide.*\n.*0\/2 steps · Outline/);

  const progress = [
    { id: "1", status: "done", evidence: "outline.md has five headings" },
    { id: "2", status: "in_progress" },
  ];
  model.push(call("plan", { action: "update", steps: progress }), "Go on?");
  await agent.prompt("yes");
  await waitFor("1/2 steps · Write");
  await press("Home", "Enter");
  const detail = await waitFor(/steps +1\/2 done.*\n.*✓ Outline · outline.md has five.*\n.*⏵ Write/);
  expect(detail).toMatch(/branch +fix-login[^]*worktree +\S*site/);
  await agent.stop();
  expect(await waitFor("Agents 1")).toContain("✓ Outline");
});

test("while another process holds the lock, the panel answers, and Escape ends its wait", async () => {
  const { dir, press, resize, waitFor, cursorAt, stored } = await start();
  const holder = await stoppedWriter(dir);

  await press("End", "Enter", "d");
  await waitFor("Waiting for another process");
  resize(100, 24);
  await waitFor(/╰─{98}╯/);
  await press("Escape");
  await waitFor("Stopped waiting");
  await press("Up");
  await cursorAt("Flags");

  await press("Enter", "c");
  await waitFor("Waiting for another process");
  await holder.resume();
  await waitFor('Completed "Flags"');
  expect(["Room", "Flags", "Holder"].map((title) => stored(title).status)).toEqual(["open", "done", "open"]);
});

test("with sync, Start pushes its claim, and is refused a todo that another machine has finished", async () => {
  const { docket, press, waitFor, stored } = await start();
  const remote = bareRemote();
  const dir = scratch();
  const elsewhere = (...args) => runDocket(args, { dir });
  for (const machine of [docket, elsewhere]) {
    await machine("config", "set", "sync.auto", "false");
    await machine("sync", "init", remote);
  }
  await press("End", "Enter", "s");
  await waitFor('Started "Room"');
  await elsewhere("done", stored("Flags").id);
  await elsewhere("sync");
  expect((await elsewhere("show", stored("Room").id)).stdout).toContain("in_progress");

  await press("End", "Enter", "s");
  await waitFor(`${stored("Flags").id} is done`);
  expect(stored("Flags").status).toBe("done");
});
