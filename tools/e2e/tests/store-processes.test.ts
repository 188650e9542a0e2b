import { chmodSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  FILE_STEPS,
  filesIn,
  onCleanUp,
  readJson,
  runDocket,
  runScript,
  scratch,
  stoppedWriter,
  writeTodos,
} from "../src";

const nodeArgs = ["--require", FILE_STEPS];
const titlesIn = (dir) => readJson(dir, "todo.json").todos.map(({ title }) => title);
const ATTEMPT = `const attempt = (work) => { try { work(); console.log("done"); } catch (error) { console.log(error.code, error.message); } };`;

async function storeWithOneTodo() {
  const dir = scratch();
  await runDocket(["add", "First"], { dir });
  return dir;
}

test("8 processes adding 100 todos each onto 200 leave 1,000", async () => {
  const dir = scratch();
  const first = writeTodos(dir, Array(200).fill({}));
  const adding = `for (let n = 0; n < 100; n++) console.log(docket.addTodo({ title: "Added " + n }).id);`;
  const runs = await Promise.all(Array.from({ length: 8 }, () => runScript(adding, { dir })));
  expect(runs.map(({ stderr }) => stderr).join("")).toBe("");
  const expected = [...first.map(({ id }) => id), ...runs.flatMap(({ stdout }) => stdout.trim().split("\n"))];
  const { todos } = readJson(dir, "todo.json");
  expect(new Set(expected).size).toBe(1000);
  expect(todos.map(({ id }) => id).sort()).toEqual(expected.sort());
});

test("readers see each todo exactly once while others move todos to the archive and back", async () => {
  const dir = scratch();
  writeTodos(dir, Array(20).fill({ status: "done" }));
  const moving = `const backlog = docket.openBacklog();
    for (let n = 0; n < 100; n++) {
      const ids = backlog.prune({ all: true }).map(({ id }) => id);
      backlog.restoreMany(ids);
      backlog.updateMany(ids, { status: "done" });
    }
    backlog.setProjectCap("finished", 1);`;
  const reading = `const backlog = docket.openBacklog(), seen = new Set();
    while (!backlog.projects().rows.some(({ name }) => name === "finished")) {
      const { todos, archived } = backlog.search("Todo", { limit: Infinity });
      seen.add(todos.length + " seen, " + new Set(todos.map(({ id }) => id)).size + " distinct, " + archived.length + " archived");
      backlog.get(todos[0].id);
    }
    console.log([...seen].sort().join("\\n"));`;
  const [reader, writer] = await Promise.all([runScript(reading, { dir }), runScript(moving, { dir })]);
  expect([reader.stderr, writer.stderr]).toEqual(["", ""]);
  expect(reader.stdout).toBe("20 seen, 20 distinct, 0 archived\n20 seen, 20 distinct, 20 archived\n");
});

describe("a lock holder that is stopped in the middle of a write", () => {
  test("holds up no reader, makes a writer give up clearly after 10 s, and loses nothing when it wakes", async () => {
    const dir = await storeWithOneTodo();
    const holder = await stoppedWriter(dir);
    expect(await runDocket(["list"], { dir })).toMatchObject({ code: 0, stdout: expect.stringContaining("First") });
    const impatient = await runDocket(["add", "Refused"], { dir });
    expect(impatient).toMatchObject({ code: 1, stderr: expect.stringMatching(/todo\.lock for 10 s\. Nothing was/) });
    const patient = runDocket(["add", "Waited"], { dir });
    await sleep(500);
    expect([(await holder.resume()).code, (await patient).code]).toEqual([0, 0]);
    expect(titlesIn(dir)).toEqual(["First", "Holder", "Waited"]);
  });

  test("blocks nobody once it is killed", async () => {
    const dir = await storeWithOneTodo();
    const holder = await stoppedWriter(dir);
    const waiting = runDocket(["add", "Waited"], { dir });
    setTimeout(holder.kill, 500);
    expect((await waiting).code).toBe(0);
    expect(titlesIn(dir)).toEqual(["First", "Holder", "Waited"]);
  });
});

describe("a file system that refuses", () => {
  const addWhile = (dir, hook) =>
    runScript(
      `${ATTEMPT} let count = 0; globalThis.onFileStep = ${hook}; attempt(() => docket.addTodo({ title: "New" }));`,
      {
        dir,
        nodeArgs,
      },
    );

  test("a rename twice, as a Windows scanner makes it, still saves", async () => {
    const dir = await storeWithOneTodo();
    const { stdout } = await addWhile(
      dir,
      `(call) => { if (call === "rename" && count++ < 2) throw systemError("EPERM"); }`,
    );
    expect([stdout, titlesIn(dir)]).toEqual(["done\n", ["First", "New"]]);
  });

  test("every rename gives a clear error, with the old files whole and no temporary one", async () => {
    const dir = await storeWithOneTodo();
    const before = filesIn(dir);
    const { stdout } = await addWhile(dir, `(call) => { if (call === "rename") throw systemError("EPERM"); }`);
    expect(stdout).toBe(`IO Could not replace ${join(dir, "todo.json")}: operation not permitted (EPERM).\n`);
    expect(filesIn(dir)).toEqual(before);
  });

  test("to sync a folder, as some shared ones do, still saves", async () => {
    const dir = await storeWithOneTodo();
    const { stdout } = await addWhile(
      dir,
      `(_, path) => { if (path === process.env.TODO_DIR) throw systemError("EINVAL"); }`,
    );
    expect([stdout, titlesIn(dir)]).toEqual(["done\n", ["First", "New"]]);
  });
});

test("a file that is cut short the moment it is published is not trusted", async () => {
  const dir = await storeWithOneTodo();
  const { stderr } = await runScript(
    `import fs from "node:fs";
     import { syncBuiltinESMExports } from "node:module";
     const { renameSync } = fs;
     fs.renameSync = (from, to) => {
       renameSync(from, to);
       fs.truncateSync(to, 99);
       fs.renameSync = renameSync;
       syncBuiltinESMExports();
     };
     syncBuiltinESMExports();
     for (const title of ["Second", "Third"]) docket.addTodo({ title });`,
    { dir },
  );
  expect([stderr, titlesIn(dir)]).toEqual(["", ["First", "Second", "Third"]]);
});

describe("without permission", () => {
  /** Root may do anything, so it becomes `nobody`, once the library and its lock have loaded. */
  async function asOwner(dir, modes, source) {
    const unlock = () => ["", ...Object.keys(modes)].forEach((name) => chmodSync(join(dir, name), 0o700));
    onCleanUp(unlock);
    const { stdout, stderr } = await runScript(
      `import fs from "node:fs";
       ${ATTEMPT}
       const dir = process.env.TODO_DIR;
       docket.openBacklog({ dir: ${JSON.stringify(scratch())} }).add({ title: "Warm-up" });
       if (process.getuid() === 0) {
         for (const name of ["", ...fs.readdirSync(dir)]) fs.chownSync(dir + "/" + name, 65534, 65534);
         process.setuid(65534);
       }
       for (const [name, mode] of Object.entries(${JSON.stringify(modes)})) fs.chmodSync(dir + "/" + name, mode);
       ${source}`,
      { dir },
    );
    unlock();
    expect(stderr).toBe("");
    return stdout.trim().split("\n");
  }
  const LIST = `console.log(docket.listTodos().map(({ title }) => title).join())`;
  const ADD = `attempt(() => docket.addTodo({ title: "New" }));`;
  const denied = (verb, file) => expect.stringMatching(`^IO Could not ${verb} \\S+/${file}\\S*: permission denied`);

  test.each([
    ["the folder", {}, "write", "todo.json"],
    ["the folder and its files", { "todo.lock": 0o400, "todo.json": 0o400 }, "lock", "todo.lock"],
  ])("to write %s, reading works, and writing says why not", async (_, modes, verb, file) => {
    const dir = await storeWithOneTodo();
    const before = filesIn(dir);
    expect(await asOwner(dir, { "": 0o500, ...modes }, ADD + LIST)).toEqual([denied(verb, file), "First"]);
    expect(filesIn(dir)).toEqual(before);
  });

  test("to write the folder, a damaged file is repaired in memory", async () => {
    const dir = await storeWithOneTodo();
    writeFileSync(join(dir, "todo.json"), "{");
    utimesSync(join(dir, "todo.json"), 0, 0);
    const lines = await asOwner(dir, { "": 0o500 }, `${LIST}; console.log(docket.openBacklog().notices()[0].text)`);
    expect(lines).toEqual(["First", expect.stringContaining("needs repair, which could not be saved")]);
  });

  test("to read todo.json, the store is not taken for empty", async () => {
    const dir = await storeWithOneTodo();
    const before = filesIn(dir);
    const lines = await asOwner(dir, { "todo.json": 0 }, `attempt(() => docket.listTodos()); ${ADD}`);
    expect(lines).toEqual(Array(2).fill(denied("read", "todo.json")));
    expect(filesIn(dir)).toEqual(before);
  });

  test("to read a subfolder, hard prune names it, and the store goes on", async () => {
    const dir = await storeWithOneTodo();
    await runDocket(["add", "Elsewhere"], { dir: join(dir, "lost+found") });
    const lines = await asOwner(
      dir,
      { "lost+found": 0 },
      `const backlog = docket.openBacklog();
       console.log(backlog.hardPrune(backlog.previewHardPrune({ box: "active", all: true })).unclean.join()); ${ADD}`,
    );
    expect([lines, titlesIn(dir)]).toEqual([[join(dir, "lost+found"), "done"], ["New"]]);
  });
});

test("where the lock cannot load, as under musl, reading works, and writing says why not", async () => {
  const dir = await storeWithOneTodo();
  const before = readdirSync(dir);
  const { stdout } = await runScript(
    `${ATTEMPT}
     process.dlopen = () => { throw Object.assign(new Error("Error relocating"), { code: "ERR_DLOPEN_FAILED" }); };
     attempt(() => docket.addTodo({ title: "New" }));
     console.log(docket.listTodos().length);`,
    { dir },
  );
  expect(stdout).toMatch(/^IO Docket can read the store here but not change it.*Error relocating.*musl.*\n1\n$/);
  expect(readdirSync(dir)).toEqual(before);
});
