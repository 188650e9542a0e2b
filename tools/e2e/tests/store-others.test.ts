// What happens to a store's folder besides Docket: git, shells, editors, old copies and programs without the lock.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FILE_STEPS, filesIn, readJson, runDocket, runScript, scratch } from "../src";

const titlesIn = (dir) => readJson(dir, "todo.json").todos.map(({ title }) => title);
const linesOf = ({ stdout }) => stdout.split("\n").filter(Boolean);

function openStore(env?) {
  const dir = scratch();
  const docket = (...args) => runDocket(args, { dir, env });
  const add = async (...args) => {
    await docket("add", ...args);
    return readJson(dir, "todo.json").todos.at(-1).id;
  };
  return { dir, file: join(dir, "todo.json"), docket, add };
}

test("a due date at the end of time is stored readably or refused, and undo reverses the right todo", async () => {
  const { dir, docket, add } = openStore({ TZ: "America/New_York" });
  await add("Earlier");
  const { code } = await docket("add", "Someday", "--due", "9999-12-31");
  await docket("undo");
  const statuses = readJson(dir, "todo.json").todos.map(({ status }) => status);
  expect(statuses).toEqual(code === 0 ? ["open", "cancelled"] : ["cancelled"]);
  expect((await docket("doctor")).stdout).toContain("Nothing is wrong");
});

test("git's conflict markers are named, the file is untouched, and a repair keeps both sides", async () => {
  const { dir, file, docket, add } = openStore();
  const settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) => spawnSync("git", [...settings, ...args], { cwd: dir, env: { PATH: process.env.PATH } });
  const shared = await add("Shared");
  git("init", "-b", "ours");
  git("add", "todo.json");
  git("commit", "-m", "Base");
  git("branch", "theirs");
  for (const side of ["theirs", "ours"]) {
    git("checkout", side);
    const elsewhere = scratch();
    copyFileSync(file, join(elsewhere, "todo.json"));
    const where = { dir: side === "ours" ? dir : elsewhere };
    await runDocket(["add", `Added by ${side}`], where);
    await runDocket(["note", shared, `noted by ${side}`], where);
    if (side === "theirs") copyFileSync(join(elsewhere, "todo.json"), file);
    git("commit", "-am", side);
  }
  git("merge", "theirs");
  const conflicted = readFileSync(file, "utf8");
  expect(conflicted).toContain("<<<<<<<");

  for (const args of [["list"], ["add", "Refused"], ["doctor"]])
    expect(await docket(...args)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/todo\.json has a merge conflict/),
    });
  expect(readFileSync(file, "utf8")).toBe(conflicted);

  expect((await docket("doctor", "--repair")).code).toBe(0);
  expect(titlesIn(dir).sort()).toEqual(["Added by ours", "Added by theirs", "Shared"]);
  expect(
    readJson(file)
      .todos[0].notes.match(/noted by \w+/g)
      .sort(),
  ).toEqual(["noted by ours", "noted by theirs"]);
  expect((await docket("doctor")).stdout).toContain("Nothing is wrong");
});

test.each(["this machine", "another machine"])(
  "a todo that %s finished and pruned on one side of a conflict stays finished",
  async (where) => {
    const { dir, file, docket, add } = openStore();
    const [pruned, noted] = [await add("Pruned"), await add("Noted")];
    const other = where === "this machine" ? dir : scratch();
    const base = readFileSync(file, "utf8");
    if (other !== dir) writeFileSync(join(other, "todo.json"), base);
    await docket("note", noted, "Mine");
    const behind = readFileSync(file, "utf8");
    await runDocket(["done", pruned, noted], { dir: other });
    await runDocket(["prune", "--all"], { dir: other });
    const ahead = readFileSync(join(other, "todo.json"), "utf8");
    if (other !== dir) copyFileSync(join(other, "todo-archive.json"), join(dir, "todo-archive.json"));
    const [ours, theirs] = other === dir ? [ahead, behind] : [behind, ahead];
    writeFileSync(file, `<<<<<<< HEAD\n${ours}=======\n${theirs}>>>>>>> theirs\n`);

    await docket("doctor", "--repair");
    const shown = async (id) => JSON.parse((await docket("show", id, "--json")).stdout);
    expect(await shown(pruned)).toMatchObject({ status: "done", notes: "" });
    expect(await shown(noted)).toMatchObject({ status: "done", notes: expect.stringMatching(/^[^\n]*Mine$/) });
    expect(titlesIn(dir)).not.toContain("Pruned");
  },
);

test("a reader says so when todo.json is gone, and leaves the folder as it is", async () => {
  const { dir, file, docket, add } = openStore();
  await add("First");
  rmSync(file);
  const before = filesIn(dir);
  expect((await docket("list")).stderr).toMatch(/todo\.json is gone, and 1 record with it\..*doctor --repair/);
  expect(filesIn(dir)).toEqual(before);
});

test("a deleted projects.json is reported at the next write, with a copy that brings it back", async () => {
  const { dir, docket } = openStore();
  await docket("projects", "cap", "shop", "3");
  rmSync(join(dir, "projects.json"));
  const [, copy] = /deleted.*1 project\. To have them back, copy (\S+) over it/.exec((await docket("add", "A")).stderr);
  copyFileSync(copy, join(dir, "projects.json"));
  expect(await docket("projects")).toMatchObject({ stdout: expect.stringContaining("shop: 0/3"), stderr: "" });
  expect((await docket("doctor")).code).toBe(0);
});

describe("a repair keeps the rules, whatever was changed since", () => {
  /** Makes a change, and puts back the copy from before it. */
  async function takeBack({ file, docket }, ...args) {
    const copy = readFileSync(file);
    await docket(...args);
    writeFileSync(file, copy);
  }

  test("a parent that it finishes loses the open part that it was given", async () => {
    const store = openStore();
    const parent = await store.add("Parent");
    await takeBack(store, "done", parent);
    const part = await store.add("Part", "--parent", parent);
    expect((await store.docket("doctor", "--repair")).stdout).toContain(`notes of ${part}`);
    const { todos } = readJson(store.file);
    expect(todos.map(({ status, parent }) => [status, parent])).toEqual([
      ["done", undefined],
      ["open", undefined],
    ]);
    expect(todos[1].notes).toContain(`was part of: ${parent}`);
  });

  test("two todos do not come to block each other", async () => {
    const store = openStore();
    const [first, second] = [await store.add("First"), await store.add("Second")];
    await takeBack(store, "edit", first, "--blocked-by", second);
    await store.docket("edit", second, "--blocked-by", first);
    await store.docket("doctor", "--repair");
    expect(linesOf(await store.docket("ready"))).toHaveLength(1);
    expect(readFileSync(store.file, "utf8")).toContain("in a cycle");
  });
});

describe("while a shell has emptied todo.json and not yet filled it", () => {
  async function redirected() {
    const store = openStore();
    await store.add("First");
    const { todos, ...header } = readJson(store.file);
    const late = [
      { ...todos[0], notes: "Edited late" },
      { ...todos[0], id: "td-late", title: "Late" },
    ];
    const shell = spawn("sh", ["-c", "{ echo >&2; cat; } > todo.json"], { cwd: store.dir });
    await once(shell.stderr, "data");
    const finish = () => {
      shell.stdin.end(JSON.stringify({ ...header, todos: late }));
      return once(shell, "close");
    };
    return { ...store, finish };
  }

  test("a reader serves the last committed state, and the late content ends in the store", async () => {
    const { docket, finish } = await redirected();
    const during = await docket("list");
    await finish();
    expect(during).toMatchObject({ code: 0, stdout: expect.stringContaining("First") });
    expect((await docket("list")).stdout).toContain("Late");
  });

  test("a writer goes on, and doctor offers the late content", async () => {
    const { dir, file, docket, add, finish } = await redirected();
    await add("Meanwhile");
    await finish();
    expect(await docket("doctor")).toMatchObject({ code: 1, stdout: expect.stringContaining("Late") });
    await docket("doctor", "--repair");
    expect([titlesIn(dir), readJson(file).todos[0].notes]).toEqual([["First", "Meanwhile", "Late"], "Edited late"]);
    expect((await docket("doctor")).code).toBe(0);
  });
});

test("an older copy is reported with the changes that it took back, and a repair makes them again", async () => {
  const { dir, file, docket, add } = openStore();
  const id = await add("Ship it");
  const copy = join(scratch(), "copy.json");
  copyFileSync(file, copy);
  await docket("note", id, "Half done");
  await docket("done", id);
  await docket("prune", "--all");
  execFileSync("cp", [copy, file]);

  const told = new RegExp(`took back changes to ${id} \\(note, complete, prune\\).*doctor --repair`);
  expect(await docket("list")).toMatchObject({
    stdout: expect.stringContaining("Ship it"),
    stderr: expect.stringMatching(told),
  });
  expect(await docket("doctor")).toMatchObject({ code: 1, stdout: expect.stringMatching(told) });
  expect((await docket("doctor", "--repair")).code).toBe(0);
  expect(titlesIn(dir)).toEqual([]);
  expect(readJson(dir, "todo-archive.json").todos).toMatchObject([
    { status: "done", notes: expect.stringContaining("Half done") },
  ]);
  expect((await docket("doctor")).stdout).toContain("Nothing is wrong");
});

/** Adds a todo as armory-todo does: read, change, write a temporary file, rename. */
const UNLOCKED = `
  import fs from "node:fs";
  const file = process.env.TODO_DIR + "/todo.json";
  function addUnlocked(title) {
    const store = JSON.parse(fs.readFileSync(file, "utf8"));
    const at = new Date().toISOString();
    store.todos.push({ ...store.todos[0], id: title, title, createdAt: at, updatedAt: at });
    fs.writeFileSync(file + ".tmp", JSON.stringify({ ...store, updatedAt: at }, null, 2) + "\\n");
    fs.renameSync(file + ".tmp", file);
  }`;

test.each([0, 3])("beside a program without the lock that pauses %i ms, no add of either is lost", async (pause) => {
  const { dir, docket, add } = openStore();
  await add("First");
  const runs = await Promise.all([
    runScript(`for (let n = 0; n < 300; n++) console.log(docket.addTodo({ title: "ours " + n }).title);`, { dir }),
    runScript(
      `${UNLOCKED} for (let n = 0; n < 300; n++) {
         addUnlocked("theirs " + n);
         console.log("theirs " + n);
         await new Promise((resume) => setTimeout(resume, ${pause}));
       }`,
      { dir },
    ),
  ]);
  expect(runs.map(({ stderr }) => stderr)).toEqual(["", ""]);
  await docket("list");
  expect(titlesIn(dir).sort()).toEqual(["First", ...runs.flatMap(linesOf)].sort());
});

test("whichever step of Docket's write another program's write comes at, both are kept", async () => {
  const root = scratch();
  const { stdout, stderr } = await runScript(
    `${UNLOCKED.replace("const file", "let file")}
     for (let step = 0, left = -1; left < 0; step++) {
       const dir = process.env.HOME + "/" + step;
       const backlog = docket.openBacklog({ dir });
       file = dir + "/todo.json";
       globalThis.onFileStep = undefined;
       backlog.add({ title: "first" });
       left = step;
       globalThis.onFileStep = () => left-- === 0 && addUnlocked("theirs");
       backlog.add({ title: "ours" });
       if (left < 0) console.log(backlog.list().todos.map(({ title }) => title).sort().join());
     }`,
    { dir: root, nodeArgs: ["--require", FILE_STEPS] },
  );
  expect(stderr).toBe("");
  expect(linesOf({ stdout }).length).toBeGreaterThan(10);
  expect(new Set(linesOf({ stdout }))).toEqual(new Set(["first,ours,theirs"]));
});

test("a write that Docket replaced just before it was killed is kept", async () => {
  const { dir, docket, add } = openStore();
  await add("First");
  const { signal } = await runScript(
    `${UNLOCKED}
     globalThis.onFileStep = (call) => {
       if (call !== "rename") return;
       globalThis.onFileStep = undefined;
       addUnlocked("theirs");
       fs.linkSync = () => process.kill(process.pid, "SIGKILL");
       syncBuiltinESMExports();
     };
     import { syncBuiltinESMExports } from "node:module";
     docket.addTodo({ title: "ours" });`,
    { dir, nodeArgs: ["--require", FILE_STEPS] },
  );
  expect([signal, titlesIn(dir)]).toEqual(["SIGKILL", ["First", "ours"]]);
  await docket("list");
  expect(titlesIn(dir)).toEqual(["First", "ours", "theirs"]);
});

test("while todo.lock is deleted again and again, three writers lose no add, and none fails", async () => {
  const dir = scratch();
  const adding = `for (let n = 0; n < 200; n++) console.log(docket.addTodo({ title: process.pid + " " + n }).title);`;
  let runs;
  void Promise.all([1, 2, 3].map(() => runScript(adding, { dir }))).then((results) => (runs = results));
  while (!runs) {
    rmSync(join(dir, "todo.lock"), { force: true });
    await sleep(3);
  }
  expect(runs.map(({ stderr }) => stderr)).toEqual(["", "", ""]);
  expect(titlesIn(dir).sort()).toEqual(runs.flatMap(linesOf).sort());
});

test("writers that wait are served in the order in which they came", async () => {
  const { dir, add } = openStore();
  await add("First");
  const holder = runScript(
    `import fs from "node:fs";
     const backlog = docket.openBacklog();
     await backlog.whenFree(() => {
       backlog.add({ title: "Holder" });
       console.log("holding");
       while (!fs.existsSync(process.env.HOME + "/go")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
     });`,
    { dir },
  );
  await once(holder.child.stdout, "data");
  const titles = ["One", "Two", "Three", "Four"];
  const waiters = [];
  const queued = () => Object.keys(filesIn(dir)).filter((name) => name.includes(".queue")).length;
  for (const title of titles) {
    waiters.push(runDocket(["add", title], { dir }));
    while (queued() < waiters.length) await sleep(10);
  }
  writeFileSync(join(dir, "go"), "");
  await Promise.all([holder, ...waiters]);
  expect(titlesIn(dir)).toEqual(["First", "Holder", ...titles]);
});

describe("with PI_CODING_AGENT_DIR", () => {
  test.each([
    [[], "profile/todo"],
    [[".pi/agent/todo"], ".pi/agent/todo"],
    [[".pi/agent/todo", "profile/todo"], "profile/todo"],
  ])("and the folders %j, the store is %s", async (folders, expected) => {
    const home = scratch();
    for (const folder of folders) mkdirSync(join(home, folder), { recursive: true });
    const { stdout } = await runDocket(["path"], {
      dir: home,
      env: { TODO_DIR: "", PI_CODING_AGENT_DIR: "~/profile" },
    });
    expect(stdout).toBe(`${join(home, expected, "todo.json")}\n`);
  });
});

test("todos that are imported, undone and imported again are as first imported", async () => {
  const source = openStore();
  await source.docket("done", await source.add("Finished"));
  await source.add("Unfinished");
  const { file, docket } = openStore();
  await docket("import", source.file);
  const { todos } = readJson(file);
  expect(todos.map(({ status }) => status)).toEqual(["done", "open"]);
  expect((await docket("undo")).stdout).toMatch(/Finished.*: removed/);
  expect((await docket("doctor")).stdout).toMatch(/^0 live.*Nothing is wrong/s);
  await docket("import", source.file);
  expect(readJson(file).todos).toEqual(todos);
});
