// An MCP agent beside real pi, and beside another machine.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import {
  bareRemote,
  call,
  connectMcp,
  createWorld,
  historyOf,
  planCall,
  play,
  readJson,
  repository,
  runDocket,
  scratch,
  stepsOf,
} from "../src";

async function worldWithTodo() {
  const world = await createWorld();
  const { store: dir, cwd } = world.sandbox;
  repository(cwd, { branch: "fix-login" });
  const json = async (...args) => JSON.parse((await world.docket(...args, "--json")).stdout);
  const { id } = await json("add", "Fix the login");
  return { world, id, json, connect: (options) => connectMcp({ dir, cwd, name: "claude-code", ...options }) };
}

/** Resolves to the first truthy value that `look` gives. */
async function eventually(look) {
  for (;;) {
    const found = await look();
    if (found) return found;
    await pause(100);
  }
}

test("pi's plan passes to an MCP agent with its todo, and back after that is killed", async () => {
  const { world, id, json, connect } = await worldWithTodo();
  const first = await world.startPi();
  await play(
    world,
    first,
    call("todo", { action: "start", id }),
    planCall.write("Find", "Mend", "Test"),
    planCall.finish("1"),
  );
  await first.stop();

  const agent = await connect({ revision: "2026-07-28" });
  const started = await agent.call("todo", { action: "start", id });
  expect(started.text).toMatch(/Mend.*Test.*pi@fix-login/s);
  expect((await agent.call("plan", { action: "read", steps: ["1"] })).text).toContain("npm test: 12 pass");
  await agent.call("plan", { action: "update", id: "2", status: "done", evidence: "curl: 200 OK" });
  expect((await json("agents")).agents).toMatchObject([
    { name: "claude-code@fix-login", branch: "fix-login", plan: { done: 2, total: 3 } },
  ]);
  await agent.kill("SIGKILL");
  expect((await json("agents")).agents).toEqual([]);

  const second = await world.startPi();
  const [taken, read] = await play(world, second, call("todo", { action: "next" }), planCall.read({ steps: ["2"] }));
  expect(taken.text).toContain("claude-code@fix-login");
  expect(read.text).toContain("curl: 200 OK");
  expect(read.text).not.toContain("unverified");
  expect(await stepsOf(world, second)).toEqual(["1 Find done", "2 Mend done", "3 Test open"]);
});

test("a titled plan with no todo waits in its working tree until an agent reads its plan", async () => {
  const { world, connect } = await worldWithTodo();
  const pi = await world.startPi();
  await play(world, pi, planCall.load({ markdown: "# Spring\n- [ ] Peas" }));
  await pi.stop();
  const [bystander, reader] = [await connect(), await connect()];
  await bystander.call("todo", { action: "list" });
  expect((await reader.call("plan", { action: "read" })).text).toMatch(/^An earlier session left this plan.*Peas/s);
  expect((await reader.call("plan", { action: "read" })).text).not.toContain("An earlier session");
  expect((await bystander.call("plan", { action: "read" })).text).not.toContain("Peas");
});

test("an agent is listed once it has asked for the tools, and pi's shell gets the block for a reader with them", async () => {
  const { world, json, connect } = await worldWithTodo();
  const { client } = await connect();
  await client.listTools();
  await client.ping();
  expect((await json("agents")).agents).toMatchObject([{ name: "claude-code@fix-login", project: "project" }]);

  const { store: dir, cwd } = world.sandbox;
  const { sessionId } = await (await world.startPi()).send("get_state");
  const { stdout } = await runDocket(["context"], { dir, cwd, env: { PI_SESSION_ID: sessionId } });
  expect(stdout).toMatch(/Fix the login \(project\)\n$/);
});

test("a connection syncs by itself, and keeps sync's news for the person", async () => {
  const remote = bareRemote();
  const [here, there] = [scratch(), scratch()];
  const docket = async (dir, ...args) => (await runDocket(args, { dir })).stdout;
  await docket(there, "config", "set", "sync.auto", "false");
  const { id } = JSON.parse(await docket(there, "add", "From the laptop", "--json"));
  await docket(here, "config", "set", "sync.auto", "false");
  for (const dir of [there, here]) await docket(dir, "sync", "init", remote);
  await docket(there, "edit", id, "--title", "Renamed there");
  await docket(there, "sync");
  await docket(here, "edit", id, "--title", "Renamed here");
  const config = join(here, "todo.config.json");
  writeFileSync(config, JSON.stringify({ ...readJson(here, "todo.config.json"), sync: { auto: true } }));

  const agent = await connectMcp({ dir: here });
  const text = await eventually(async () =>
    /Tell the user.*/.exec((await agent.call("plan", { action: "read" })).text),
  );
  expect(text[0]).toBe("Tell the user: Sync has something to report. Run: docket sync status");
  await agent.call("todo", { action: "add", title: "Added last" });
  await agent.kill("SIGTERM");
  expect(historyOf(remote)).toContain("Added last");
  expect(await docket(here, "sync", "status")).toContain("two machines changed");
});
