import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, createWorld, planCall, play, ROOT, stepsOf, updatesIn } from "../src";

const { write, update } = planCall;

async function start() {
  const world = await createWorld();
  const pi = await world.startPi();
  const say = async (line) => (await pi.command(line)).notifications.map(({ message }) => message).join("\n");
  return { world, pi, say, path: join(world.sandbox.cwd, "my tasks.md") };
}

test("/tasks lists by group and /todos by status, in RPC, print and JSON modes", async () => {
  const { world, pi, say } = await start();
  expect(await say("/tasks")).toContain("No plan");
  await play(
    world,
    pi,
    write(
      { title: "Dig", group: "Bed" },
      { title: "Sow", group: "Bed", blockedBy: [1] },
      { title: "Buy", group: "Shop", owner: "ana" },
    ),
    update({ id: 1, status: "in_progress" }),
  );
  const byGroup =
    "Plan: 0/3 done\nBed 0/2\n  ⏵ Dig [1]\n  ⊘ Sow [2] · blocked by 1\nShop 0/1\n  ○ Buy [3] · @ana\nReady: 3";
  expect(await say("/tasks")).toBe(byGroup);
  expect(await say("/todos")).toMatch(/In progress \(1\)\n.*Dig.*\nReady \(1\)\n.*Buy.*\nBlocked \(1\)\n.*Sow/);
  await pi.stop();
  for (const mode of [["-p"], ["--mode", "json"]])
    expect((await world.runPi(["--continue", ...mode, "/tasks"])).stderr).toBe(`${byGroup}\n`);
  expect((await world.runPi(["--continue", "-p", "/tasks clear"])).stderr).toContain("run /tasks clear --yes");
});

test("the person's tick needs no evidence but respects blockers, and mistakes are named", async () => {
  const { world, pi, say } = await start();
  await play(world, pi, write("Dig", { title: "Sow", blockedBy: [1] }));
  expect(await say("/tasks done 2")).toContain("2 is blocked by 1");
  expect(await say("/tasks done 1 9")).toBe('The plan has no step "9". Unfinished: 1, 2.');
  expect(await say("/tasks load")).toBe("load needs the checklist's file. Run: /tasks help load");
  expect(await say("/tasks dome 1")).toContain("Did you mean done?");
  expect(await say("/tasks save")).toContain("not loaded from a file");
  expect(await say("/tasks load nowhere.md")).toMatch(/Could not read .*nowhere.md: no such file/);
  expect(await say("/tasks load .")).toContain("is not a file");
  expect(await say("/tasks done #1")).toBe("Done: 1 (1/2). Now ready: 2.");
  expect(await say("/tasks carry")).toMatch(/Carried 1 step to the backlog: \[td-\w+\] Sow/);
  expect(await stepsOf(world, pi)).toEqual(["1 Dig done"]);
});

test("/tasks save changes only the ticks, in any encoding, and refuses a file whose steps changed", async () => {
  const { say, path } = await start();
  const text = (mark) => `\ufeff---\r\ntitle: 図\r\n---\r\n\r\n* [${mark}] Café [ ]  \r\n\t- [-] Odd\n1. [X] Old`;
  const encodings = [
    (s) => Buffer.from(s),
    (s) => Buffer.from(s, "utf16le"),
    (s) => Buffer.from(s, "utf16le").swap16(),
  ];
  for (const encode of encodings) {
    writeFileSync(path, encode(text(" ")));
    chmodSync(path, 0o664);
    await say("/tasks clear --yes");
    expect(await say("/tasks load my tasks.md")).toMatch(
      /^Loaded the plan "図" \(1\/3 done\)\.\nLoaded as open: 1 step/,
    );
    await say("/tasks done cafe");
    expect(await say("/tasks save")).toContain("Saved 1 tick");
    expect(readFileSync(path)).toEqual(encode(text("x")));
    expect(statSync(path).mode & 0o777).toBe(0o664);
  }

  const unmarked = Buffer.from("- [ ] Plain", "utf16le");
  writeFileSync(path, unmarked);
  expect(await say("/tasks save")).toContain("Save it as UTF-8");
  expect(readFileSync(path)).toEqual(unmarked);

  const changed = `${text("x")}\n- [ ] New`;
  writeFileSync(path, changed);
  await say("/tasks done odd");
  expect(await say("/tasks save")).toContain("have changed");
  expect(readFileSync(path, "utf8")).toBe(changed);
  await say("/tasks load");
  await say("/tasks save");
  expect(readFileSync(path, "utf8")).toBe(changed.replace("[-]", "[x]"));
});

test("beside an extension that has plan and /todos, ours take other names", async () => {
  const world = await createWorld();
  const rival = join(world.sandbox.root, "rival.ts");
  writeFileSync(
    rival,
    `export default (pi) => {
      pi.registerTool({ name: "plan", label: "", description: "", parameters: { type: "object" }, execute() {} });
      pi.registerCommand("todos", { handler() {} });
    };`,
  );
  for (const extensions of [
    [ROOT, rival],
    [rival, ROOT],
  ]) {
    const pi = await world.startPi({ extensions });
    expect(pi.notifications[0].message).toContain("plan is docket_plan, /todos is /docket-todos");
    await play(world, pi, call("docket_plan", { action: "write", steps: ["Dig"] }));
    expect((await pi.command("/docket-todos")).notifications[0].message).toContain("○ Dig");
  }
});

test("a numbered checklist is listed and ticked by its own numbers", async () => {
  const { world, pi, say, path } = await start();
  writeFileSync(path, "# Tasks\n## Phase 1: Setup\n- [ ] T001 Create it\n- [ ] T002 [P] Lint it\n");
  await say(`/tasks load ${path}`);
  expect(await say("/tasks done t001")).toBe("Done: T001 (1/2).\nThe checklist lacks 1 tick: /tasks save");
  expect(await say("/tasks")).toContain("○ T002 [P] Lint it [T002]\nReady: T002");
  await pi.prompt("go");
  expect(updatesIn(world.model.requests[0])[0]).toContain(`Loaded from ${path}, which updates do not change.`);
  await say("/tasks save");
  expect(await say("/tasks")).not.toContain("lacks");
  expect(await say("/tasks carry T002 t002")).toMatch(/^Carried 1 step /);
});

test("an undone carry is back on the plan, and carrying again names a todo that was cancelled since", async () => {
  const { say, path } = await start();
  writeFileSync(path, "# Spring\n- [ ] Dig\n");
  for (const line of [`/tasks load ${path}`, "/tasks carry", "/todo undo"]) await say(line);
  expect(await say("/tasks")).toContain("○ Dig");
  const [, parent] = /parts of \[(\S+)\] Spring/.exec(await say("/tasks carry"));
  for (const line of [`/todo rm ${parent}`, `/tasks load ${path}`]) await say(line);
  expect(await say("/tasks carry")).toMatch(
    /\nWarning: closed in the backlog, until restored: td-\w+ \(cancelled\)\.$/,
  );
});
