// Sync through the built command, the library and real pi.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import {
  bareRemote,
  call,
  CLI,
  connectMcp,
  conversationOf,
  createWorld,
  filesHolding,
  historyOf,
  httpRemote,
} from "../src";
import {
  processesWith,
  repository,
  ROOT,
  runDocket,
  runNode,
  runScript,
  scratch,
  script,
  systemOf,
  tipOf,
} from "../src";

async function until(isTrue) {
  for (let tries = 0; tries < 1200 && !(await isTrue()); tries++) await pause(50);
  expect(await isTrue()).toBeTruthy();
}

/** A store, and `docket` on it. */
function machine({ dir = scratch(), ...options } = {}) {
  return Object.assign((...args) => runDocket(args, { dir, ...options }), { dir });
}

async function joined(url, ...titles) {
  const docket = machine();
  await docket("config", "set", "sync.auto", "false");
  for (const title of titles) await docket("add", title);
  expect(await docket("sync", "init", url)).toMatchObject({ code: 0 });
  return docket;
}

test("a command that changes something syncs in the background, and offline says so once", async () => {
  const server = await httpRemote();
  const docket = machine();
  const init = await docket("sync", "init", server.url);
  expect(init).toMatchObject({ code: 0, stderr: expect.stringContaining("Fetching") });
  await docket("add", "Renew the domain");
  await until(() => historyOf(server.path).includes("Renew the domain"));

  server.mode = "read-only";
  await docket("add", "First");
  const progress = join(
    docket.dir,
    "sync",
    readdirSync(join(docket.dir, "sync")).find((name) => name.length > 4),
    "progress.json",
  );
  await until(() => readFileSync(progress, "utf8").includes("403"));
  await until(() => processesWith(server.url).length === 0);
  const requests = server.requests;
  const agent = machine({ dir: docket.dir, env: { PI_SESSION_ID: "session-1" } });
  const [id] = JSON.parse(readFileSync(progress, "utf8")).unsent;
  expect(await agent("note", id, "A model's shell leaves the news for the person")).toMatchObject({
    code: 0,
    stderr: "",
  });
  await until(() => server.requests > requests);
  await until(() => processesWith(`${CLI} --background-sync`).length === 0);
  const told = [];
  for (const title of ["Second", "Third"]) {
    await until(() => processesWith(server.url).length === 0);
    told.push((await docket("add", title)).stderr);
    await until(() => JSON.parse(readFileSync(progress, "utf8")).unsent.length === told.length + 1);
  }
  expect(told).toEqual([expect.stringContaining("saved here, but not sent"), ""]);
  expect((await docket("sync", "status")).stdout).toMatch(
    /Unsent +3 todos\n +Last success +\d{4}.*\n +Last error .*403/,
  );
  expect(await docket("next")).toMatchObject({ code: 0, stderr: expect.stringContaining("on this machine only") });
  expect(await docket("sync")).toMatchObject({ code: 1, stdout: expect.stringContaining("4 unsent") });
  expect((await docket("sync", "off")).stdout).toContain("Changes to 4 todos were not sent");
  await until(() => processesWith(`${CLI} --background-sync`).length === 0);
});

test("four machines that race for three todos get three different ones", async () => {
  const remote = bareRemote();
  const machines = [await joined(remote, "One", "Two", "Three")];
  while (machines.length < 4) machines.push(await joined(remote));
  const results = await Promise.all(machines.map((docket) => docket("next", "--json")));
  expect(results.map(({ stdout }) => stdout && JSON.parse(stdout).title).sort()).toEqual(["", "One", "Three", "Two"]);
});

test("share asks first, and a model's shell gets the command for the person", async () => {
  const origin = bareRemote("api.git");
  const cwd = repository(join(scratch(), "api"), { origin });
  const docket = machine({ cwd });
  const agent = machine({ cwd, dir: docket.dir, env: { PI_SESSION_ID: "session-1" } });
  await docket("add", "Add retries");
  const secretUrl = "http://ann:hunter2@127.0.0.1:1/a.git";
  expect(await agent("sync", "init", secretUrl, "--owner", "user")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Run: docket sync init http://127.0.0.1:1/a.git\n"),
  });
  expect(await agent("share", "--yes")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Run: docket share\n$/),
  });
  expect((await docket("share")).stderr).toContain(`1 todo of "api" will go to the branch docket of ${origin}`);
  for (const words of [
    ["sync", secretUrl],
    ["sync", "init", origin, secretUrl],
    ["share", "off", secretUrl],
  ])
    expect((await docket(...words)).stderr).toMatch(/^(?![^]*hunter2)docket: /);
  expect(tipOf(origin)).toBe("");
  expect(await docket("share", "--yes")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("0 received, 1 sent"),
  });
  expect((await docket("share", "--yes")).stdout).toMatch(/^Sharing "api"\./);
  expect((await docket("share", "off")).stdout).toContain('Stopped syncing "api"');
});

test("git does not outlive a command that is killed while the remote hangs", async () => {
  const server = await httpRemote();
  const docket = await joined(server.url);
  Object.assign(server, { mode: "hang", requests: 0 });
  const syncing = docket("sync");
  await until(() => server.requests > 0);
  syncing.child.kill("SIGKILL");
  await until(() => processesWith(server.url).length === 0);
  server.mode = "serve";
  expect(await docket("sync")).toMatchObject({ code: 0 });
});

test("with sync off, no command loads its code", async () => {
  const copy = scratch();
  for (const path of ["dist/cli", "package.json"]) cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  const chunks = filesHolding(join(copy, "dist/cli"), "force-with-lease");
  expect(chunks).toHaveLength(1);
  writeFileSync(join(copy, "dist/cli", chunks[0]), 'throw new Error("sync was loaded")');
  const dir = scratch();
  const run = async (...args) => (await runNode([join(copy, "dist/cli/cli.cjs"), ...args], { dir })).stderr;
  expect([await run("add", "One"), await run("next"), await run("list")]).toEqual(["", "", ""]);
  expect(await run("sync", "status")).toContain("sync was loaded");
});

test("an MCP agent's todo leaves with it, and no process stays", async () => {
  const remote = bareRemote();
  const docket = machine();
  await docket("sync", "init", remote);
  const agent = await connectMcp({ dir: docket.dir });
  await agent.call("todo", { action: "add", title: "Renew the domain" });
  await agent.client.close();
  expect([historyOf(remote).includes("Renew the domain"), processesWith(remote), agent.problems]).toEqual([
    true,
    [],
    [],
  ]);
});

describe("in pi", () => {
  test("a todo told to a session on one machine reaches the model on another", async () => {
    const remote = bareRemote();
    const x = await createWorld();
    const y = await createWorld();
    for (const world of [x, y]) await world.docket("sync", "init", remote);
    x.model.push(call("todo", { action: "add", title: "Renew the domain" }), "Noted.");
    expect(await x.runPi(["-p", "Remember the domain"])).toMatchObject({ code: 0, stderr: "" });
    expect([historyOf(remote).includes("Renew the domain"), processesWith(remote)]).toEqual([true, []]);

    const pi = await y.startPi();
    y.model.push("Hello.", call("todo", { action: "next" }), "Started.");
    await pi.prompt("Hello");
    const live = join(y.sandbox.store, "todo.json");
    await until(() => existsSync(live) && readFileSync(live, "utf8").includes("Renew the domain"));
    await pi.prompt("Take the next one");
    const [, second] = y.model.requests;
    expect(systemOf(second) + conversationOf(second)).toContain("Renew the domain");
    expect((await x.docket("next")).code).toBe(1);
    expect((await x.docket("list")).stdout).toMatch(/held by pi\S* on /);
    expect((await x.docket("history")).stdout).toMatch(/ sync from \S+-\w+\n.*Renew the domain/);

    pi.answer(false);
    await pi.command("/todo prune --hard --all --box active");
    expect(pi.dialogs.at(-1).message).toContain("destroyed on every machine");
    expect(pi.errors).toEqual([]);
  });

  test("a remote that hangs holds up nothing, and no process is left", async () => {
    const server = await httpRemote();
    const { model, startPi, docket } = await createWorld();
    await docket("sync", "init", server.url);
    Object.assign(server, { mode: "hang", requests: 0 });
    const pi = await startPi();
    await until(() => server.requests > 0);
    model.push(call("todo", { action: "add", title: "Offline" }), "Noted.");
    expect((await pi.prompt("Remember this")).text).toBe("Noted.");
    expect(processesWith(server.url)).not.toEqual([]);
    await pi.stop();
    expect([processesWith(server.url), pi.errors]).toEqual([[], []]);
  });

  test("the panel shows that sync is failing, and what is unsent", async () => {
    const server = await httpRemote();
    const docket = await joined(server.url);
    server.mode = "read-only";
    await docket("add", "Offline");
    await docket("sync");
    const { stdout } = await runScript(
      `import { loadHeadless } from ${JSON.stringify(join(ROOT, "tools/e2e/src/index.js"))};
      const panel = await (await loadHeadless({ dir: process.env.TODO_DIR })).openPanel();
      const screen = () => panel.render(100).join("\\n");
      for (let tries = 0; tries < 200 && !screen().includes("unsent"); tries++) await new Promise((go) => setTimeout(go, 50));
      console.log(screen());
      panel.dispose();`,
      { dir: docket.dir },
    );
    expect(stdout).toContain("sync failing, 1 unsent");
  });

  test("Escape ends a Start that waits for the remote, and the panel says whether the claim was made", async () => {
    const remote = bareRemote();
    const docket = await joined(remote, "Renew the domain");
    const waiting = join(scratch(), "waiting");
    // The first fetch hangs, and so does every push.
    const fetches = script(`${waiting}.sh`, `mkdir ${waiting}.once && touch ${waiting} && sleep 60; exec "$@"`);
    script(join(remote, "hooks/pre-receive"), `touch ${waiting}; sleep 60`);
    const settings = `${waiting}.gitconfig`;
    writeFileSync(settings, `[uploadpack]\npackObjectsHook = ${fetches}\n`);
    rmSync(join(docket.dir, "sync"), { recursive: true });
    const { stdout } = await runScript(
      `import { existsSync, rmSync } from "node:fs";
      import { loadHeadless } from ${JSON.stringify(join(ROOT, "tools/e2e/src/index.js"))};
      process.env.GIT_CONFIG_GLOBAL = ${JSON.stringify(settings)};
      const waiting = ${JSON.stringify(waiting)};
      const panel = await (await loadHeadless({ dir: process.env.TODO_DIR })).openPanel();
      const screen = () => panel.render(300).join("\\n");
      const until = async (isTrue) => {
        for (let tries = 0; tries < 400 && !isTrue(); tries++) await new Promise((go) => setTimeout(go, 50));
      };
      for (const stage of ["fetch", "push"]) {
        for (const key of ["\\r", "s"]) panel.handleInput(key);
        await until(() => existsSync(waiting));
        rmSync(waiting);
        panel.handleInput("\\x1b");
        await until(() => !screen().includes("Telling"));
        console.log(screen(), "END");
      }
      panel.dispose();`,
      { dir: docket.dir },
    );
    const [inFetch, inPush] = stdout.split("END");
    expect(inFetch).toContain("Nothing was changed");
    expect(inPush).toMatch(/Claimed on this machine only[^]*stopped/);
    expect((await docket("history")).stdout.match(/ start\b/g)).toHaveLength(1);
    expect(processesWith(remote)).toEqual([]);
  });
});
