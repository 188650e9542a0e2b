// `docket mcp`, through the SDK's own client.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  CLI,
  connectMcp,
  onCleanUp,
  readJson,
  repository,
  ROOT,
  runDocket,
  runScript,
  scratch,
  writeTodos,
} from "../src";

const idIn = ({ text }) => /td-\w{8}/.exec(text)[0];
const newsIn = ({ text }) => /<docket>\n(.*)\n<\/docket>$/s.exec(text)?.[1];

function machine(revision) {
  const dir = scratch();
  const cwd = repository(join(scratch(), "harbor"), { branch: "fix-login" });
  const docket = async (...args) => (await runDocket(args, { dir, cwd })).stdout;
  const json = async (...args) => JSON.parse(await docket(...args, "--json"));
  async function connect(options) {
    const connection = await connectMcp({ dir, cwd, revision, ...options });
    const caller = (tool) => (action, args, how) => connection.call(tool, { action, ...args }, how);
    return { ...connection, todo: caller("todo"), plan: caller("plan") };
  }
  return { dir, cwd, docket, json, connect, add: async (...args) => (await json("add", ...args)).id };
}

/** Holds the store's lock in another process, until the function that it resolves to is called. */
async function holdLock(dir) {
  const source = `
    const { tryLock } = require("fs-native-extensions");
    if (tryLock(fs.openSync(process.argv[1], "a+"))) console.log("held");
    process.stdin.resume();`;
  const holder = spawn(process.execPath, ["-e", source, join(dir, "todo.lock")], { cwd: ROOT });
  onCleanUp(() => holder.kill());
  await once(holder.stdout, "data");
  return () => holder.kill();
}

describe.each(["2025-11-25", "2026-07-28"])("on revision %s", (revision) => {
  test("an agent sees its repository's todos, plans one and completes it", async () => {
    const { dir, json, add, connect } = machine(revision);
    const id = await add("Rotate the certificates");
    await runDocket(["add", "Another team's secret"], { dir, cwd: repository(join(scratch(), "globex")) });
    const { client, todo, plan, problems } = await connect({ name: "Codex-MCP-client" });

    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(client.getInstructions()).toMatch(
      /complete todos you finish.*\(1\)\n- \[td-\w+\] \(med\) Rotate.*\n1 elsewhere.*Today is .* Todo project: harbor/s,
    );
    const { tools } = await client.listTools();
    expect(tools.map(({ name, _meta, outputSchema }) => [name, _meta, outputSchema])).toEqual([
      ["todo", { "anthropic/alwaysLoad": true }, undefined],
      ["plan", { "anthropic/alwaysLoad": true }, undefined],
    ]);

    const results = [await todo("list"), await todo("next"), await plan("write", { steps: ["Renew", "Deploy"] })];
    expect(await json("show", id)).toMatchObject({ status: "in_progress", ownerName: "codex@fix-login" });
    results.push(
      await plan("update", { steps: ["1", "2"].map((id) => ({ id, status: "done", evidence: "openssl: exit 0" })) }),
      await plan("read"),
      await todo("complete", { id }),
    );
    expect((await json("show", id)).status).toBe("done");
    expect(results.filter(({ isError }) => isError)).toEqual([]);
    expect(JSON.stringify([client.getInstructions(), results])).not.toMatch(/unverified|<docket>|team|globex/);
    expect(await client.callTool({ name: "todo", arguments: { action: "list" } })).not.toHaveProperty(
      "structuredContent",
    );
    expect(problems).toEqual([]);
  });

  test("arguments are repaired, bad ones are named, and the server goes on", async () => {
    const { json, connect } = machine(revision);
    const { todo, plan, call, problems } = await connect();
    const id = idIn(
      await todo("create", { title: "Renew", priority: "Medium", tags: '["ops"]', due: "", parent: null }),
    );
    expect(await json("show", id)).toMatchObject({ priority: "med", tags: ["ops"], project: "harbor" });
    expect(await todo("list", { limit: "20" })).toMatchObject({ isError: false });
    await plan("write", { steps: '["One"]' });

    const failure = (cause) => ({ isError: true, text: expect.stringMatching(new RegExp(`^Failed: .*${cause}`)) });
    expect(await call("todo", undefined)).toEqual(failure("action is required"));
    await expect(call("todos", {})).rejects.toMatchObject({
      code: -32602,
      message: expect.stringContaining('"todos"'),
    });
    expect(await todo("explode")).toEqual(failure('Unknown action "explode"'));
    expect(await todo("get", { id: "td-nowhere1" })).toEqual(failure("td-nowhere1"));
    expect(await todo("update", { id, due: "03/04" })).toEqual(failure("03/04"));
    expect(await plan("update", { id: "1", status: "done" })).toEqual(failure("evidence"));
    expect(await plan("load", { path: "missing.md" })).toEqual(failure("missing.md"));
    expect((await plan("load", { markdown: "- [ ] Two" })).text).toContain("Two");
    expect((await todo("update", { id, due: "jan 15 2031" })).text).toContain("2031-01-15");
    expect(problems).toEqual([]);
  });

  test("what others change comes once, with the next result of either tool", async () => {
    const { docket, add, connect } = machine(revision);
    const old = await add("Old");
    const { todo, plan } = await connect();
    const added = await add("New");
    expect(newsIn(await plan("read"))).toMatch(
      new RegExp(`now 2.*\\n- \\[${added}\\] \\(med\\) New .*by the user\\)$`),
    );
    expect(newsIn(await todo("add", { title: "Mine" }))).toBeUndefined();
    await docket("done", old);
    expect(newsIn(await todo("explode"))).toMatch(new RegExp(`now 2.*\\n- \\[${old}\\] done: Old \\(by .*\\)$`));
    await plan("write", { steps: ["Carried"] });
    expect([await plan("carry"), await todo("list")].map(newsIn)).toEqual([undefined, undefined]);
  });

  test("of two connections racing for one todo, one wins, and each undoes only its own change", async () => {
    const { json, add, connect } = machine(revision);
    const pair = await Promise.all([connect(), connect()]);
    for (const action of ["start", "next", "start", "next"]) {
      const id = await add(`Race by ${action}`);
      const results = await Promise.all(pair.map(({ todo }) => todo(action, action === "start" ? { id } : {})));
      const winners = pair.filter((_, index) => results[index].text.startsWith("Started"));
      expect(winners).toHaveLength(1);
      const loser = pair.find((agent) => agent !== winners[0]);
      expect(await loser.todo("complete", { id })).toEqual({
        isError: true,
        text: expect.stringContaining("tester@fix-login"),
      });
      await winners[0].todo("complete", { id });
    }
    await pair[0].todo("add", { title: "First's" });
    await pair[1].todo("add", { title: "Second's" });
    await pair[0].todo("undo");
    expect((await json("list")).todos.map(({ title }) => title)).toEqual(["Second's"]);
  });

  test("a claim ends with its server, whether that is closed, terminated or killed", async () => {
    const { json, add, connect } = machine(revision);
    const id = await add("Wanted");
    const rival = await connect();
    const endings = [
      [({ client }) => client.close(), undefined],
      [({ kill }) => kill("SIGTERM"), undefined],
      [({ kill }) => kill("SIGKILL"), expect.stringContaining("tester@")],
    ];
    for (const [end, nameLeft] of endings) {
      const holder = await connect();
      await holder.todo("start", { id });
      expect((await rival.todo("start", { id })).isError).toBe(true);
      await end(holder);
      expect((await json("show", id)).ownerName).toEqual(nameLeft);
      expect((await rival.todo("next")).text).toMatch(/^Started.*Wanted/s);
      await rival.todo("stop", { id });
    }
  });

  test("a wait for the lock blocks neither the start nor a read, and can be cancelled", async () => {
    const { dir, json, add, connect } = machine(revision);
    await add("First");
    await runScript(
      `const backlog = docket.openBacklog({ clock: () => new Date("2020-01-01") });
       backlog.complete(backlog.add({ title: "Due for housekeeping" }).id);`,
      { dir },
    );
    const release = await holdLock(dir);
    const { client, todo, plan } = await connect();
    const cancel = new AbortController();
    const cancelled = todo("add", { title: "Cancelled" }, { signal: cancel.signal }).catch(() => "rejected");
    const patient = todo("add", { title: "Patient" });

    expect((await client.listTools()).tools).toHaveLength(2);
    expect(await todo("list")).toEqual({ isError: false, text: expect.stringContaining("First") });
    cancel.abort();
    expect(await cancelled).toBe("rejected");
    expect((await plan("write", { steps: ["Meanwhile"] })).isError).toBe(false);
    release();
    expect((await patient).isError).toBe(false);
    expect((await json("all")).todos.map(({ title }) => title).sort()).toEqual(["First", "Patient"]);
    expect(readJson(dir, "todo-archive.json").todos).toMatchObject([{ title: "Due for housekeeping" }]);
  });
});

test("a hard prune only previews", async () => {
  const { dir, json, connect } = machine();
  const long = "2020-01-01T00:00:00.000Z";
  writeTodos(dir, [{ id: "td-aaaa1111", title: "Keep me", createdAt: long, updatedAt: long }]);
  const { todo } = await connect();
  const { text } = await todo("prune", { hard: true, confirm: true, box: "active" });
  expect(text).toMatch(/^Nothing was destroyed.*Keep me.*docket prune --hard/s);
  expect((await json("list")).total).toBe(1);
});

test("a store that cannot be read is named, and is served once it is mended", async () => {
  const { dir, connect } = machine();
  writeFileSync(join(dir, "todo.json"), JSON.stringify({ version: 99, todos: [] }));
  const { todo, problems } = await connect();
  expect(await todo("list")).toEqual({ isError: true, text: expect.stringMatching(/^Failed: .*version 99/) });
  writeTodos(dir, [{ id: "td-aaaa1111", title: "Back again" }]);
  expect(newsIn(await todo("health"))).toMatch(/Today is.*Back again/s);
  expect(problems).toEqual([]);
});

test("the model is asked once to pass on a repair", async () => {
  const { dir, add, connect } = machine();
  await add("Safe");
  const { todo } = await connect();
  await todo("list");
  const stored = readJson(dir, "todo.json");
  writeFileSync(join(dir, "todo.json"), JSON.stringify({ ...stored, todos: [...stored.todos, null] }));
  expect(newsIn(await todo("add", { title: "Next" }))).toMatch(/^Tell the user: .*malformed/);
  expect(newsIn(await todo("list"))).toBeUndefined();
});

test("on the machine's own Node, only protocol reaches standard output, whatever comes in", async () => {
  const dir = scratch();
  const server = spawn(process.env.DOCKET_SYSTEM_NODE ?? process.execPath, [CLI, "mcp"], { env: { TODO_DIR: dir } });
  onCleanUp(() => server.kill());
  const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const lines = [
    request(1, "initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "", version: "" },
    }),
    "not JSON",
    '{"neither":"request nor reply"}',
    request(2, "no/such/method"),
    request(3, "tools/call", { name: "todo", arguments: { action: "add", title: "Still here", due: "next friday" } }),
  ];
  let output = "";
  server.stdout.on("data", (bytes) => {
    output += bytes;
    if (output.includes("Still here")) server.stdin.end();
  });
  server.stdin.write(`${lines.join("\r\n")}\r\n`);
  expect(await once(server, "close")).toEqual([0, null]);
  const replies = output.trimEnd().split("\n").map(JSON.parse);
  expect(replies.sort((a, b) => a.id - b.id)).toMatchObject([
    { id: 1, result: { serverInfo: { name: "docket" } } },
    { id: 2, error: { code: -32601 } },
    { id: 3, result: { isError: false } },
  ]);
});

test("no other verb has the SDK in its bundle, and the server takes no options", async () => {
  const hasSdk = (bundle) =>
    readdirSync(join(ROOT, "dist", bundle)).some((file) =>
      readFileSync(join(ROOT, "dist", bundle, file), "utf8").includes("server/discover"),
    );
  expect(["mcp", "cli", "pi"].map(hasSdk)).toEqual([true, false, false]);
  expect(await runDocket(["mcp", "--json"], { dir: scratch() })).toMatchObject({ code: 2, stdout: "" });
  expect((await runDocket(["mcp", "--help"], { dir: scratch() })).stdout).toContain("Usage: docket mcp");
});

test("context names the tools that its reader has, and --hook wraps it", async () => {
  const { dir, docket } = machine();
  const hookText = async (...args) => {
    const { hookSpecificOutput } = JSON.parse(await docket("context", "--hook", ...args));
    expect(hookSpecificOutput.hookEventName).toBe("SessionStart");
    return hookSpecificOutput.additionalContext;
  };
  expect([await docket("context"), await hookText()]).toEqual(["", ""]);
  writeTodos(
    dir,
    Array.from({ length: 40 }, (_, index) => ({ id: `td-many${1000 + index}`, title: `Job "${index}"` })),
  );
  const plain = await docket("context");
  expect(plain).toMatch(/\n30 more: `docket list` shows them.\n.*`--owner <your name>`.*\n$/);
  expect(await hookText()).toBe(plain.trimEnd());
  expect(await hookText("--tools")).toMatch(/\n30 more: `todo list` shows them.$/);
});
