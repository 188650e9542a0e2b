import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { armoryStore, CLI, createWorld, fixture, git, readJson, runDocket, runNode, runScript, scratch } from "../src";

const TASKWARRIOR = fixture("imports/taskwarrior-2.6.2-export.json");

test("an export piped into an empty store gives the same records, and a second import changes nothing", async () => {
  const { stdout: input } = await runDocket(["export"], { dir: armoryStore("v3") });
  const { total } = JSON.parse(input);
  const dir = scratch();
  expect((await runDocket(["import"], { dir, input })).stdout).toContain(`Imported ${total} todos from JSON`);
  const again = await runDocket(["import", "-", "--json"], { dir, input });
  expect(JSON.parse(again.stdout)).toMatchObject({ total: 0, todos: [], existing: total });
  expect((await runDocket(["export"], { dir })).stdout).toBe(input);
});

test("--dry-run previews, and a large import tells its stages on standard error", async () => {
  const dir = scratch();
  const preview = await runDocket(["import", TASKWARRIOR, "--dry-run"], { dir });
  expect(preview).toMatchObject({ stdout: expect.stringMatching(/^Would import 9 todos.*\n {2}open/), stderr: "" });

  const chain = Array.from({ length: 20_000 }, (_, n) => ({
    uuid: `u${n}`,
    description: `Task ${n}`,
    depends: [`u${n + 1}`],
  }));
  const large = await runDocket(["import"], { dir, input: JSON.stringify(chain) });
  expect(large.stderr).toBe("Reading 1 MB…\nChecking 20000 todos…\nSaving 20000 todos…\n");
  expect(JSON.parse((await runDocket(["ready", "--json"], { dir })).stdout).todos).toMatchObject([
    { title: "Task 19999" },
  ]);
});

test("/todo imports and exports relative to the session's folder", async () => {
  const { startPi, sandbox } = await createWorld();
  const pi = await startPi();
  const say = async (line) => (await pi.command(line)).notifications.at(-1);
  expect((await say(`/todo import "${TASKWARRIOR}"`)).message).toContain("Imported 9 todos from Taskwarrior");
  expect((await say("/todo export out.md")).message).toContain("Exported 9 todos");
  expect(readFileSync(join(sandbox.cwd, "out.md"), "utf8")).toContain("- [x] Drop IE11 polyfills");
  expect(await say("/todo export out.md")).toEqual({ type: "error", message: expect.stringContaining("exists") });
  expect((await say("/todo import")).message).toBe("import needs a file. Run: /todo help import");
});

test("several paths and a folder come in at once, a checklist in order, and a filter selects what leaves", async () => {
  const dir = scratch();
  const checklist = join(scratch(), "tasks.md");
  writeFileSync(checklist, "# Move\n- [ ] Pack\n- [ ] Drive\n");
  const paths = [fixture("imports/backlog-md-1.52.0"), fixture("imports/task-master-0.43.1-tasks.json"), checklist];
  const { stdout } = await runDocket(["import", ...paths, "--ordered", "--project", "all"], { dir });
  expect(stdout).toMatch(/^Imported 36 todos from Backlog.md, Task Master, Markdown\./);
  const titles = async (...args) => JSON.parse((await runDocket(args, { dir })).stdout).todos.map(({ title }) => title);
  expect(await titles("export", "--tag", "mobile")).toEqual(["Make an icon", "Publish the app"]);
  expect(await titles("export", "--text", "drive", "--status", "open")).toEqual(["Drive"]);
  expect(await titles("export", "--text", "drive", "--status", "ready")).toEqual([]);
  expect(await titles("export")).toHaveLength(36);
});

test("a checklist that is carried and imported, in either order, is in the backlog once", async () => {
  const { startPi, sandbox } = await createWorld();
  const pi = await startPi();
  const say = async (line) => (await pi.command(line)).notifications.at(-1).message;
  const carry = async (path) => {
    await say(`/tasks load ${path}`);
    await say("/tasks carry");
  };
  for (const folder of ["a", "b"]) {
    mkdirSync(join(sandbox.cwd, folder));
    writeFileSync(join(sandbox.cwd, folder, "tasks.md"), "# Move\n- [ ] Pack **all**\n  - [ ] Tape\n- [ ] Drive\n");
  }
  await carry("a/tasks.md");
  expect(await say("/todo import a/tasks.md")).toMatch(/^Imported 0 todos/);
  expect(await say("/todo import b/tasks.md")).toMatch(/^Imported 4 todos/);
  await carry("b/tasks.md");
  await say("/todo export all.json");
  const { todos } = JSON.parse(readFileSync(join(sandbox.cwd, "all.json"), "utf8"));
  expect(todos.filter(({ title }) => title === "Drive")).toHaveLength(2);
  expect(todos.filter(({ title }) => title === "Pack all")).toHaveLength(2);
});

test("a carried checklist has plain titles, and is known again after its project is renamed", async () => {
  const { startPi, sandbox } = await createWorld();
  git(sandbox.cwd, "init");
  writeFileSync(join(sandbox.cwd, "tasks.md"), "# The *move*\n- [ ] Read [it](a.md)\n- [ ] Drive `north`\n");
  const pi = await startPi();
  const say = async (line) => (await pi.command(line)).notifications.at(-1).message;
  for (const line of ["/tasks load tasks.md", "/tasks carry", "/todo projects rename project home"]) await say(line);
  expect(await say("/todo import tasks.md")).toMatch(/^Imported 0 todos/);
  for (const line of ["/tasks load tasks.md", "/tasks carry"]) await say(line);
  expect(readJson(sandbox.store, "todo.json").todos).toMatchObject([
    { title: "The move", project: "home" },
    { title: "Read it", notes: expect.stringContaining("[it](a.md)") },
    { title: "Drive north" },
  ]);
});

test("the library does both synchronously", async () => {
  const script = `const backlog = docket.openBacklog();
    backlog.importTodos("- [ ] Water the plants");
    console.log(JSON.parse(backlog.exportTodos()).todos[0].title);`;
  expect((await runScript(script, { dir: scratch() })).stdout).toBe("Water the plants\n");
});

test("only import and export load the parsers", async () => {
  const loadsParsers = async (verb) => {
    const probe = `const { readFileSync } = fs;
      let hasRead = false;
      fs.readFileSync = (...args) => {
        const content = readFileSync(...args);
        hasRead ||= String(args[0]).endsWith(".cjs") && content.includes("list_item_open");
        return content;
      };
      process.argv = [0, 0, "${verb}"];
      require(${JSON.stringify(CLI)});
      process.on("exit", () => console.error(hasRead));`;
    return JSON.parse((await runNode(["-e", probe], { dir: scratch() })).stderr);
  };
  expect([await loadsParsers("list"), await loadsParsers("export")]).toEqual([false, true]);
});
