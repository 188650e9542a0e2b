import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commandLine, daysAgo } from "@pi-docket/domain";
import { armoryStore, scratch, writeTodos, repository } from "@pi-docket/e2e";
import { backlogAt } from "@pi-docket/sessions";
import fc from "fast-check";
import widthOf from "fast-string-width";
import { callerAt, complete, runCommand, splitLine, todoVerbs } from ".";

let dir;
beforeEach(() => void (process.env.TODO_DIR = dir = scratch()));

const run = (line, terminal) => runCommand(splitLine(line), { program: "docket", cwd: "/", ...terminal });
const json = async (line, terminal) => JSON.parse((await run(`--json ${line}`, terminal)).output);

describe("a line that no shell has seen", () => {
  test.each([
    ["add Fix the user's login, it's broken", "Fix the user's login, it's broken"],
    ["add Rename \"foo\" to 'bar' --priority high", `Rename "foo" to 'bar'`],
    ['add "Quoted --force whole"', "Quoted --force whole"],
    ["add Clean C:\\logs\\new - and -5 degrees", "Clean C:\\logs\\new - and -5 degrees"],
    ["add -- --force is unsafe", "--force is unsafe"],
    ["add '--force is unsafe'", "--force is unsafe"],
    ["add --title='it'\\''s here'", "it's here"],
    ['add "unclosed quote', '"unclosed quote'],
  ])("%s", async (line, title) => {
    expect((await json(line)).title).toBe(title);
  });

  test("takes back any suggested command as the same words", () => {
    fc.assert(
      fc.property(fc.array(fc.string({ unit: fc.constantFrom(..."ab '\"\\-=$") })), (words) => {
        expect(splitLine(commandLine("docket", words)).map(({ value }) => value)).toEqual(["docket", ...words]);
      }),
      { seed: 4, numRuns: 2000 },
    );
  });
});

test.each([
  ["lst", 2, "Did you mean list?"],
  ["add A --priorty high", 2, "Did you mean --priority?"],
  ["add A --project --tag x", 2, "--project needs a value"],
  ["add A --due today --due 3d", 2, "given twice"],
  ["add", 2, "needs a title"],
  ["done", 2, "needs <id>"],
  ["health now", 2, 'does not take "now"'],
  ["edit td-nowhere1", 2, "Say what to change"],
  ["prune --project a", 2, "without --hard"],
  ["prune --hard --status done", 2, "no option"],
  ["add A --priority banana", 1, "low, med, high, critical"],
  ["done td-nowhere1", 1, "No todo has the id"],
  ["add A -p high", 2, "-p is the project. Write --priority high"],
  ["edit td-nowhere1 New title", 2, "such as --title"],
  ["next", 1, "Nothing is ready"],
  ["config set prune.defaultAgeDay 3", 1, "Did you mean prune.defaultAgeDays?"],
])("%s exits %i and says why", async (line, code, message) => {
  expect(await run(line)).toEqual({ code, output: "", messages: [expect.stringContaining(message)] });
});

test("a verb on one todo prints that record, and on several the total too", async () => {
  const a = await json("add A --tag x --tags y,z --due tomorrow --notes '- a list'");
  expect(a).toMatchObject({ title: "A", tags: ["x", "y", "z"], notes: "- a list" });
  const b = await json(`add B --blocked-by ${a.id}`);
  expect(await json(`edit ${a.id} --unset due,tags --notes ''`)).toEqual({
    ...a,
    due: undefined,
    tags: [],
    notes: "",
    updatedAt: expect.any(String),
  });
  expect(await json(`note ${a.id} ${b.id} "for both"`)).toMatchObject({ total: 2 });
  expect(await json("list --limit 1")).toMatchObject({ total: 2, todos: [{ id: a.id }] });
  expect((await run("--limit 1")).output).toContain("1 more of 2: --page 2");
  expect((await run(`done ${a.id}`)).output).toBe(`Completed [${a.id}] A\nNow ready:\n  [${b.id}] B`);
  expect(await json(`start ${b.id} --owner agent-1`)).toMatchObject({ owner: "agent-1" });
});

test("a new todo's project is the repository's, from any subfolder, unless one is given", async () => {
  const cwd = join(scratch(), "harbor", "src");
  repository(join(cwd, ".."));
  mkdirSync(cwd);
  const projects = [await json("add A", { cwd }), await json("add B --project ''", { cwd }), await json("add C")];
  expect(projects.map(({ project }) => project)).toEqual(["harbor", "", ""]);
  expect((await run("add a", { cwd })).output).toContain(`Already open with the same title:\n  [${projects[0].id}] A`);
});

test("a list tells work that was left from work in hand", async () => {
  const { id } = await json("add Fix the login");
  const agent = backlogAt("/", "alice");
  agent.start(id);
  expect((await run("list")).output).toMatch(/Fix the login · held by alice$/m);
  agent.release();
  expect((await run("list")).output).toMatch(/Fix the login · nobody holds it$/m);
});

test("an import says which project its todos went to", async () => {
  const cwd = repository(join(scratch(), "harbor-api"));
  writeFileSync(join(cwd, "TODO.md"), "- [ ] Paginate the invoices");
  expect((await run("import TODO.md", { cwd })).output).toContain('from Markdown. Project: "harbor-api".');
});

test("a near miss is answered with what was meant", async () => {
  const cwd = join(scratch(), "harbor-api");
  repository(cwd);
  const { id } = await json("add Paginate the invoices", { cwd });
  const said = async (line) => Object.values(await run(line)).join();
  expect(await said("done invoices")).toContain(`Did you mean ${id} "Paginate the invoices"?`);
  expect(await said(`done ${id} all tests pass`)).toContain("Other text goes in --evidence.");
  expect(await said(`park ${id} monday`)).toContain("Other text goes in --until.");
  expect(await said("list --project harbor")).toContain('Did you mean the project "harbor-api"?');
  expect(await said("next --project web")).toContain("next with --all takes one");
  await run("add Elsewhere --priority high");
  expect(await json("list --project .", { cwd })).toMatchObject({ total: 1, todos: [{ id }] });
  expect(await json("list --priority high")).toMatchObject({ total: 1, todos: [{ title: "Elsewhere" }] });
});

test("edit says what it replaced, and undo what it put back", async () => {
  const { id } = await json("add A --tag x");
  const detail = async (line) => (await run(line)).output.split("\n")[1];
  expect((await run(`edit ${id} --tag y`)).output).toBe(`Updated [${id}] A · tags x → y`);
  expect(await detail("undo")).toBe(`  [${id}] A: tags y → x`);
  expect(await detail("undo")).toBe(`  [${id}] A: cancelled`);
  await run("clean --status cancelled");
  expect(await detail("undo")).toBe(`  [${id}] A: out of the archive`);
});

test("stop gives up only work in progress, parked lists what is set aside, and show names blockers", async () => {
  const { id } = await json("add A");
  await run(`start ${id}`);
  const stopped = await json(`stop ${id}`);
  expect([stopped.status, stopped.owner]).toEqual(["open", undefined]);
  await run(`park ${id}`);
  expect((await run(`stop ${id}`)).messages).toEqual([`${id} is parked, not in progress.`]);
  const blocked = await json(`add B --blocked-by ${id}`);
  expect(await json("parked")).toMatchObject({ total: 1, todos: [{ id }] });
  expect((await run(`show ${blocked.id}`)).output).toContain(`blocked by  ${id} "A"`);
});

test("the archive is a summary first, and takes armory-todo's filters", async () => {
  armoryStore("v3", dir);
  expect((await run("archive")).output).toMatch(/^Archive: 8 todos; 2 reaped so far\nby project: harbor-api 3/);
  const totals = [
    "archive project:fleet",
    "archive text:tablet",
    "list archive --month 2026-11",
    "archive --all",
    "finished",
    "all",
  ].map((line) => json(line));
  expect((await Promise.all(totals)).map(({ total }) => total)).toEqual([2, 1, 3, 8, 7, 16]);
});

test("all twelve health flags can be raised, and each suggestion runs as printed", async () => {
  const old = daysAgo(400, new Date());
  const todos = (count, fields) => Array.from({ length: count }, () => ({ updatedAt: old, ...fields }));
  const project = "-it's big";
  writeTodos(dir, [
    ...todos(16, { project }),
    ...todos(11, { status: "parked", notes: "n".repeat(9000) }),
    { project: "-it's bog" },
  ]);
  writeTodos(dir, todos(201, { status: "done" }), "todo-archive.json");
  backlogAt("/").setProjectCap(project, 3);

  expect((await json("health")).flags).toHaveLength(12);
  const suggestions = (await run("health")).output.match(/(?<=Run: docket ).*/g);
  expect(suggestions).toHaveLength(12);
  for (const line of suggestions)
    expect(await run(line, { confirm: async () => true, asksUnprompted: true })).toMatchObject({
      code: 0,
      messages: [],
    });
  expect((await json("archive")).total).toBe(201);
});

test.each([
  ["prune --hard", { confirm: async () => true }, 8],
  ["prune --hard --confirm", {}, 8],
  ["prune --hard --confirm", { confirm: async () => false }, 8],
  ["prune --hard --confirm --dry-run", { confirm: async () => true }, 8],
  ["prune --hard --confirm", { confirm: async () => true }, 6],
  ["prune --hard --all --project fleet", { confirm: async () => true, asksUnprompted: true }, 6],
])("%s destroys only when a person says yes: %#", async (line, terminal, left) => {
  armoryStore("v3", dir);
  jest.useFakeTimers({ now: new Date("2027-01-02T12:00:00Z"), advanceTimers: true });
  await run(line, terminal);
  jest.useRealTimers();
  expect((await json("archive")).total).toBe(left);
});

test("a setting is validated, saved and read back, and a broken config is named beside the result", async () => {
  expect((await run("config set health.parkedMax 3")).output).toBe("health.parkedMax = 3");
  expect(await json("config get health.parkedMax")).toBe(3);
  expect((await run("config set health.parkedMax many")).code).toBe(1);
  writeFileSync(join(dir, "todo.config.json"), '{"health":{"parkedMax":"lots"}}');
  expect(await run("add A")).toMatchObject({
    code: 0,
    messages: [expect.stringContaining("todo.config.json cannot be used")],
  });
  expect(await run("config set health.parkedMax 4")).toMatchObject({ code: 0, messages: [] });
});

test("text from the editor is given back when it cannot be saved", async () => {
  const { id } = await json("add A --notes first");
  const edit = async () => (await run(`edit ${id} --notes rewritten`), "my long draft");
  expect((await run(`edit ${id}`, { edit })).messages[0]).toMatch(/rewrote.*\nYour text was not saved:\nmy long draft/);
});

test("rows fit any terminal, and carry no escape code of the data's", async () => {
  armoryStore("v3", dir);
  backlogAt("/").add({
    title: `\x1b[2J${"字🚀".repeat(50)}`,
    project: "プロジェクト".repeat(9),
    due: "yesterday",
    tags: ["\x07"],
  });
  for (let columns = 1; columns <= 130; columns++) {
    const lines = (await run("all", { columns })).output.split("\n");
    expect(lines).toHaveLength(17);
    expect(lines.filter((line) => widthOf(line) > columns || /\p{Cc}/u.test(line))).toEqual([]);
  }
});

test("completion offers verbs, flags, values and ids", async () => {
  const { id } = await json("add Walk --project home");
  const values = (before, partial) =>
    complete(callerAt({ program: "docket", cwd: "/" }), todoVerbs("docket"), before, partial).map(({ value }) => value);
  expect(values([], "pr")).toEqual(["prune", "projects"]);
  expect(values([], "par")).toEqual(["park", "parked"]);
  expect(values(["add"], "--pr")).toEqual(["--priority", "--project"]);
  expect(values(["add", "-p"], "")).toEqual(["home"]);
  expect(values(["done"], id.slice(3, 5))).toEqual([id]);
  expect(values(["done"], "WALK")).toEqual([id]);
  expect(values(["restore"], "")).toEqual([]);
  expect(values(["config", "set", "plan.evidence"], "")).toEqual(["required", "optional"]);
  expect(values(["nonsense"], "")).toEqual([]);
});

test("help gives a flag the meaning that it has for that verb", async () => {
  expect((await run("help start")).output).toMatch(/--force +Go ahead even if someone else holds/);
  expect((await run("export --help")).output).toMatch(/--force +Write over a file/);
  expect((await run("help projects")).output).toContain("projects rename");
});

test("under --json an error is JSON, with its code", async () => {
  const errorOf = async (line) => JSON.parse((await run(line)).errorJson).error;
  expect(await errorOf("show td-nowhere1 --json")).toEqual({
    code: "NOT_FOUND",
    message: expect.stringContaining("No todo"),
  });
  expect(await errorOf("lsit --json")).toMatchObject({ code: "USAGE" });
});

test("edit says what it replaced, and tags are edited as a set", async () => {
  const { id } = await json("add A --tag a --tag b,c");
  for (const text of ["one", "two", "three"]) await run(`note ${id} ${text}`);
  expect((await run(`edit ${id} --notes x`)).output).toMatch(/notes replaced \(was 3 lines\)\nundo brings/);
  expect((await json(`edit ${id} --add-tag d --remove-tag a`)).tags).toEqual(["b,c", "d"]);
});
