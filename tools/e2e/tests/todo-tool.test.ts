import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { armoryStore, call, CLI, createWorld, fixture, readJson, ROOT, writeTodos } from "../src";

async function session({ prepare, ...options } = {}) {
  const world = await createWorld();
  const { store } = world.sandbox;
  mkdirSync(store, { recursive: true });
  prepare?.(store);
  const pi = await world.startPi(options);
  const use = async (name, args) => (world.model.push(call(name, args)), (await pi.prompt("go")).toolResults[0]);
  const stored = (file = "todo.json") => readJson(store, file).todos;
  return { ...world, pi, use, stored, todo: (args) => use("todo", args) };
}

const longAgo = "2020-01-01T00:00:00.000Z";
const oldArchive = (dir) =>
  writeTodos(
    dir,
    ["a", "b"].map((project) => ({ project, status: "done", closedAt: longAgo })),
    "todo-archive.json",
  );

test("arguments are repaired before they are validated", async () => {
  const { todo, stored } = await session({
    prepare: (dir) => writeTodos(dir, [{ id: "0", notes: "Keep", tags: ["keep"], project: "p" }]),
  });
  await todo({
    action: "add",
    items: '[{"title":"A","priority":"medium"},"B"]',
    tags: "x, y",
    limit: 0,
    box: "",
    due: null,
    title: "",
  });
  expect(stored().slice(1)).toMatchObject([{ title: "A", priority: "med", tags: ["x", "y"] }, { title: "B" }]);

  for (const [word, status] of [
    ["in-progress", "in_progress"],
    ["Done", "done"],
    ["not-started", "open"],
    ["completed", "done"],
  ]) {
    await todo({ action: "update", id: 0, status: word, title: "", notes: "", blockedBy: [], tags: [], force: false });
    expect(stored()[0]).toMatchObject({ status, title: "Todo 0", notes: "Keep", tags: ["keep"] });
  }
  await todo({ action: "update", id: "0", notes: "" });
  await todo({ action: "update", id: "0", unset: ["tags"], project: "" });
  expect(stored()[0]).toMatchObject({ notes: "", tags: [], project: "p" });

  expect((await todo({ action: "list", statusFilter: "all", tagFilter: "x", limit: "1" })).text).toMatch(
    /^- .* A #x #y\n1 more of 2: page:2$/,
  );
});

test("a parameter in another spelling counts, and one that is unknown is named", async () => {
  const { todo, stored } = await session({ prepare: (dir) => writeTodos(dir, [{ id: "0" }]) });
  const { text } = await todo({
    action: "add",
    content: "A",
    due_date: "2031-05-06",
    dependsOn: ["0"],
    assignee: "ana",
    size: "",
  });
  expect(stored()[1]).toMatchObject({ title: "A", due: expect.stringContaining("2031-05-0"), blockedBy: ["0"] });
  expect(text).toMatch(/\nWarning: ignored, as add does not take them: "assignee"\.$/);
  expect((await todo({ action: "add", title: "B", content: "More" })).text).toMatch(/\] B\nWarning: .*"content"/);
});

test("what cannot be repaired fails with the right shape, and changes nothing", async () => {
  const { todo, stored } = await session({ prepare: (dir) => writeTodos(dir, [{}]) });
  const before = stored();
  for (const [args, message] of [
    [{ action: "add", items: "A, B" }, 'items must be an array like [{"title":"…"}]'],
    [{ action: "add", items: [{ title: "A" }, { title: "x".repeat(200) }] }, "limit of 120"],
    [
      { action: "update", id: before[0].id, status: "banana" },
      "Use one of: open, in_progress, parked, done, cancelled",
    ],
    [{ action: "update", id: before[0].id, title: "", notes: "" }, "needs a field to change"],
    [{ action: "complete" }, "complete needs id"],
    [{ action: "list", page: -1 }, "at least 1"],
    [{ action: "clear", status: "open", tags: ["other"] }, 'does not take "tags"'],
    [{}, "action is required"],
    [{ action: "park", id: before[0].id, due: "monday" }, "park needs until, not due"],
    [{ action: "write", todos: [{ content: "A" }] }, "call plan"],
    [{ todos: [{ content: "A", status: "pending" }] }, "call plan"],
    [{ action: "update", id: 1, status: "completed" }, 'No todo has the id "1". For a step, call plan.'],
  ]) {
    const { isError, text } = await todo(args);
    expect([isError, text]).toEqual([true, expect.stringMatching(/^Failed: /)]);
    expect(text).toContain(message);
  }
  expect(stored()).toEqual(before);
});

test("every action works on a store inherited from armory-todo", async () => {
  const keepStill = '{"prune":{"defaultAgeDays":99999},"reap":{"policy":{}}}';
  const { todo, pi } = await session({
    prepare: (dir) => writeFileSync(join(armoryStore("v3", dir), "todo.config.json"), keepStill),
  });
  for (const [args, expected] of [
    [{ action: "list", priority: "critical" }, /^- \[td-my78fwa0bpepjn\][^\n]*$/],
    [{ action: "get", id: "my78fw" }, /^\[td-my78fwa0bpepjn\] Rate-limit.*\nnotes:\nPlan:\n/s],
    [{ action: "update", id: "mxlst6", addBlockedBy: ["my78fw"] }, /blocked by td-my78fwa0bpepjn$/],
    [{ action: "next" }, /^Started \[td-my78fwa0bpepjn\].*token bucket/s],
    [{ action: "note", id: "my78fw", text: "Halfway" }, /^Noted on/],
    [{ action: "complete", id: "my78fw", evidence: "curl gives 429" }, /\nNow ready:\n {2}\[td-mxlst6olx2hp4u\]/],
    [
      { action: "get", id: "my78fw", all: true },
      /evidence: curl gives 429.*Halfway\nhistory:\n.* complete by pi@project/s,
    ],
    [{ action: "park", id: "mxlst6", until: "2031-05-06" }, /^Parked .* until Tue 2031-05-06/],
    [{ action: "undo" }, /^Undid .* park .*status parked → open/s],
    [{ action: "delete", id: "mxlst6" }, /^Cancelled/],
    [{ action: "clear" }, /^Archived 3 todos/],
    [{ action: "prune", all: true }, /^Archived 2 todos/],
    [{ action: "list", archived: true }, /^Archive: 13 todos/],
    [{ action: "list", archived: true, project: "fleet", limit: 1 }, /done: .*Summarise.*\n2 more of 3/],
    [{ action: "list", text: "echappement CSV", all: true }, /^- \[td-mummqi2z8cpk6h\][^\n]*$/],
    [{ action: "restore", id: "mummqi" }, /^Restored/],
    [{ action: "project_rename", oldName: "fleet", newName: "kite-app" }, /^Merged fleet into kite-app: 4 todos/],
    [{ action: "projects" }, /harbor-api: 2\/4 open/],
    [{ action: "health" }, /ARCHIVE_OLD: .* Run: \/todo prune --hard/],
  ]) {
    expect((await todo(args)).text).toMatch(expected);
  }
  expect(pi.errors).toEqual([]);
});

test("a codemode script gets structured content, and a failure throws", async () => {
  const { use } = await session({ args: ["--tools", "todo,codemode"] });
  const code = `const { todo } = await tools.todo({ action: "add", title: "Scripted" });
    const { total } = await tools.todo({ action: "list" });
    return [todo.title, total, await tools.todo({ action: "get", id: "nowhere" }).catch(() => "threw")].join();`;
  expect((await use("codemode", { code })).text).toContain("Scripted,1,threw");
});

describe("hard prune", () => {
  const confirmed = { action: "prune", hard: true, confirm: true, project: "a", olderThan: "", tags: [] };

  test("previews without confirm, asks with it, and destroys only on a yes", async () => {
    const { todo, pi, stored } = await session({ prepare: oldArchive });
    expect((await todo({ action: "prune", hard: true })).text).toMatch(/^Nothing was destroyed.* 2 todos/);
    expect((await todo({ ...confirmed, projcet: "b" })).text).toMatch(
      /^Failed: prune picks its own todos, and does not take "projcet"/,
    );
    expect(pi.dialogs).toEqual([]);

    pi.answer(false, true);
    expect((await todo(confirmed)).text).toContain("said no");
    expect(stored("todo-archive.json")).toHaveLength(2);
    expect((await todo(confirmed)).text).toBe("Destroyed 1 todo.");
    expect(pi.dialogs[1].title).toBe("Destroy 1 todo for good?");

    pi.answer(true);
    await pi.command("/todo prune --hard");
    expect(stored("todo-archive.json")).toEqual([]);
  });

  test("with no UI, or from the model's shell, it prints the command for the person", async () => {
    const { model, runPi, use, stored } = await session({ prepare: oldArchive });
    model.push(call("todo", confirmed), (request) => request.messages.at(-1).content);
    expect((await runPi(["-p", "purge"])).stdout).toContain(
      "/todo prune --hard --box archive --older-than 180 --project=a --confirm",
    );
    expect((await use("bash", { command: `yes | node ${CLI} prune --hard --confirm` })).text).toContain(
      "Nothing was destroyed",
    );
    expect(stored("todo-archive.json")).toHaveLength(2);
  });
});

test("a claim is the session's, in its shell too, and outlasts a reload but not the session", async () => {
  const { todo, use, pi, stored, docket } = await session({
    prepare: (dir) => writeTodos(dir, [{}, {}]),
    extensions: [ROOT, fixture("extensions/session-controls.ts")],
  });
  const { sessionId } = await pi.send("get_state");
  await todo({ action: "next" });
  await use("bash", { command: `node ${CLI} next` });
  await pi.command("/restart");
  const held = stored();
  expect(held.map(({ owner }) => owner)).toEqual([sessionId, sessionId]);
  expect(await docket("start", held[0].id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("held by pi@project"),
  });

  await pi.stop();
  expect(stored()).toEqual(held.map((record) => ({ ...record, owner: undefined, ownerName: undefined })));
});

describe("the start-up notice", () => {
  const stale = (config) => (dir) => {
    const old = { createdAt: longAgo, updatedAt: longAgo };
    writeTodos(dir, [
      { ...old, status: "done" },
      { ...old, source: "armory-fleet" },
      old,
      { status: "parked", until: longAgo },
    ]);
    writeFileSync(join(dir, "todo.config.json"), JSON.stringify(config));
  };

  test("is one message with the count, a pointer to health and what was done", async () => {
    const { pi } = await session({ prepare: stale({}) });
    expect(pi.notifications.map(({ message }) => message.split("\n"))).toEqual([
      [
        "Docket: 2 open TODOs · ⌛ 1 untouched for 14 days · /todo health has suggestions",
        "Reopened 1 parked todo: td-9x3 Todo 3.",
        "Auto-pruned 1 finished todo older than 7 days: td-9x0 Todo 0.",
        "Reaped 1 stale run (1 so far): td-9x1 Todo 1.",
        "/todo restore <id> brings one back.",
      ],
    ]);
  });

  test("can lose its count, but never a safety message", async () => {
    const { pi, startPi, sandbox } = await session({ prepare: stale({ notify: { sessionStartCount: false } }) });
    expect(pi.notifications).toMatchObject([{ message: expect.stringMatching(/^Docket: Reopened.*Reaped/s) }]);
    expect((await startPi()).notifications).toEqual([]);
    writeTodos(sandbox.store, []);
    expect((await startPi()).notifications).toMatchObject([
      { type: "warning", message: expect.stringMatching(/2 todos vanished.*\/todo doctor --repair/) },
    ]);
  });

  test("of four sessions that start at once, one does the work", async () => {
    const { sandbox, startPi } = await createWorld();
    mkdirSync(sandbox.store, { recursive: true });
    stale({})(sandbox.store);
    const sessions = await Promise.all([1, 2, 3, 4].map(() => startPi()));
    expect(
      sessions.filter(({ notifications }) => notifications[0].message.includes("Reaped 1 stale run (1 so far)")),
    ).toHaveLength(1);
    expect(readJson(sandbox.store, "todo-archive.json").todos).toHaveLength(2);
  });
});

test("/todo works in print mode, with no model call", async () => {
  const { runPi, model } = await createWorld();
  await runPi(["-p", "/todo add Don't forget"]);
  expect((await runPi(["-p", "/todo"])).stderr).toMatch(/^td-\w{8} .* Don't forget\n$/);
  expect(model.requests).toEqual([]);
});
