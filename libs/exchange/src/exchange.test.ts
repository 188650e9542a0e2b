import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { findCycle, graphOf, idFromOrigin, oneLine, printable } from "@pi-docket/domain";
import { armoryStore, fixture, readJson, scratch } from "@pi-docket/e2e";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { MAX_IMPORT_BYTES } from ".";
import { byTitle, open, refusal } from "../test/support";

const TASKWARRIOR = fixture("imports/taskwarrior-2.6.2-export.json");
const BEADS = fixture("imports/beads-0.62.0-export.jsonl");

const task = (uuid, fields) => ({ uuid, description: uuid, status: "pending", entry: "20270101T000000Z", ...fields });
const tasks = (...list) => JSON.stringify(list);

describe("our JSON", () => {
  test("an export brings back every record, in its own file, and the caps", () => {
    const from = open({ dir: armoryStore("v3") });
    const copy = from.loadStore();
    copy.todos[0].estimate = { hours: [1, 2] };
    from.saveStore(copy);
    const waiting = from.add({ title: "Waits \u202e", blockedBy: [copy.todos[0].id], due: "2027-02-01" });
    from.setProjectCap("full", 1);
    from.add({ title: "One", project: "full" });
    from.setProjectCap("full", 0);
    const text = from.exportTodos();
    expect(text).not.toContain("\u202e");

    const to = open();
    expect(to.importTodos(text)).toMatchObject({ format: "json", existing: 0 });
    for (const [file, list] of [
      ["todo.json", "todos"],
      ["todo-archive.json", "todos"],
      ["projects.json", "projects"],
    ])
      expect(readJson(join(to.dir, file))[list]).toEqual(readJson(join(from.dir, file))[list]);
    expect(to.get(waiting.id)).toEqual(waiting);
    expect(to.exportTodos()).toBe(text);
  });

  test.each(["v1", "v2", "v3"])("a %s todo.json imports", (version) => {
    const path = fixture(`armory/${version}/todo.json`);
    const { todos } = open().importFile(path);
    expect(todos.map(({ id }) => id)).toEqual(readJson(path).todos.map(({ id }) => id));
    expect(todos.filter((todo) => !todo.title || "text" in todo)).toEqual([]);
  });

  test("one page of a list says what it lacks, and one record is enough", () => {
    const todo = open().add({ title: "Shown" });
    expect(open().importTodos(JSON.stringify({ total: 21, todos: [todo] })).warnings).toEqual([
      "Counted in the file's total, but not in the file: 20 todos.",
    ]);
    expect(open().importTodos(JSON.stringify(todo, null, 2)).todos).toEqual([todo]);
  });

  test("a different todo under a stored id gets its own, once, and keeps its dependents", () => {
    const backlog = open();
    backlog.importTodos(tasks({ id: "1", title: "Ours", createdAt: "2026-01-01" }));
    const file = tasks({ id: "1", title: "Theirs" }, { id: "2", title: "Waits", blockedBy: ["1"] });
    const { Theirs, Waits } = byTitle(backlog.importTodos(file));
    expect([backlog.get("1").title, Waits.blockedBy]).toEqual(["Ours", [Theirs.id]]);
    expect(backlog.importTodos(file)).toMatchObject({ todos: [], existing: 2 });
  });

  test("the store's cap refuses the whole import, and is not replaced by the file's", () => {
    const backlog = open();
    backlog.setProjectCap("api", 1);
    const file = (...titles) =>
      JSON.stringify({
        todos: titles.map((title) => ({ title, project: "api" })),
        projects: [{ name: "api", maxOpen: 9 }],
      });
    for (const dryRun of [true, false])
      expect(() => backlog.importTodos(file("A", "B"), { dryRun })).toThrow(refusal("CAP", "cap of 1"));
    expect(backlog.importTodos(file("A"))).toMatchObject({ existing: 0, warnings: [expect.stringContaining("cap")] });
  });
});

test("Taskwarrior's fields map to ours, and the rest is in the notes", () => {
  const imported = open({ project: "here" }).importFile(TASKWARRIOR);
  const todos = byTitle(imported);
  const design = todos["Design token refresh endpoint"];
  expect(imported.todos).toHaveLength(9);
  expect(design).toMatchObject({ status: "done", closedAt: "2027-01-02T13:18:51.000Z" });
  expect(design.notes).toMatch(/^\[2027-01-0.*\] Chose rotating tokens; see docs\/adr-7.md\n\nowner: agent-1$/);
  expect(todos["Implement refresh rotation"]).toMatchObject({
    project: "api",
    priority: "high",
    tags: ["auth", "backend"],
    due: "2027-01-31T23:59:59.000Z",
    blockedBy: [design.id],
  });
  expect(todos["Upgrade Postgres to 17"]).toMatchObject({ status: "parked", until: "2027-01-12T13:18:51.000Z" });
  expect(todos["Drop IE11 polyfills"].status).toBe("cancelled");
  expect(todos["Document project:api rate limits due:never +1 more"]).toMatchObject({ project: "", tags: [] });
  expect(imported.warnings[0]).toMatch(/Recurring.*Audit dependencies/);
});

test("a started task is in progress, a past wait is over, an expiry does not park, and old work is archived", () => {
  const imported = open().importTodos(
    tasks(
      task("started", { start: "20270102T000000Z" }),
      task("waited", { wait: "20270102T000000Z", until: "20280101T000000Z", depends: "started,old" }),
      task("old", { status: "completed", end: "20200101T000000Z" }),
      task("odd", { due: "01/02/2027", description: "word ".repeat(30) }),
    ),
  );
  const [started, waited, old, odd] = imported.todos;
  expect(started.status).toBe("in_progress");
  expect(waited).toMatchObject({ status: "open", notes: "until: 20280101T000000Z", blockedBy: [started.id, old.id] });
  expect([imported.archived, odd.title, odd.due]).toEqual([1, `${"word ".repeat(23).trim()}…`, undefined]);
  expect(odd.notes).toBe(`${"word ".repeat(30).trim()}\n\ndue: 01/02/2027`);
  expect(imported.warnings).toContain('Not understood, and kept in the notes: due "01/02/2027".');
});

test("Beads' fields map to ours, and only its blocking links block", () => {
  const imported = open().importFile(BEADS);
  const todos = byTitle(imported);
  const design = todos["Design token refresh endpoint"];
  expect(design).toMatchObject({ status: "done", priority: "high", project: "api", evidence: "ADR merged in abc123" });
  for (const kept of ["Short-lived", "Tried sliding", "acceptance_criteria: ADR merged"])
    expect(design.notes).toContain(kept);
  expect(todos["Implement refresh rotation"]).toMatchObject({
    blockedBy: [design.id],
    parent: todos["Token refresh"].id,
  });
  expect(todos["Fix flaky checkout test (café 日本語)"].blockedBy).toBeUndefined();
  expect(todos["Upgrade Postgres to 17"]).toMatchObject({ status: "parked", priority: "low" });
  expect(imported.warnings.join()).toMatch(/does not hold them.*staging-needs-vpn/);

  const urgent = { id: "a-1", title: "T", priority: 0, issue_type: "bug", comments: [{ author: "a1", text: "Seen" }] };
  expect(open({ project: "here" }).importTodos(JSON.stringify(urgent)).todos).toMatchObject([
    { priority: "critical", project: "here", notes: expect.stringContaining("[a1] Seen") },
  ]);
});

test("any text stays text in a Markdown export, and comes back from it", () => {
  const piece = fc.constantFrom(..."\\`*_[]()<>&~|#!;,: a\n", "```", "<!--", "-->", "&amp;", "- [ ] x", "\x1b[31m");
  const words = fc.array(piece, { maxLength: 12 }).map((pieces) => `${pieces.join("")}z`);
  fc.assert(
    fc.property(fc.record({ title: words, notes: words, project: words, tags: fc.tuple(words) }), (fields) => {
      const backlog = open();
      const [todo] = backlog.importTodos(tasks(fields)).todos;
      const markdown = backlog.exportTodos({ format: "markdown" });
      const tags = new MarkdownIt({ html: true }).render(markdown).match(/<[^/][^>]*>/g);
      expect(tags.join("")).toBe("<h1><h2><ul><li><ul><li><pre><code>");
      expect(backlog.importTodos(markdown).todos).toEqual([]);
      expect(open().importTodos(markdown, { dryRun: true }).todos).toMatchObject([
        {
          id: todo.id,
          title: oneLine(todo.title),
          project: oneLine(todo.project),
          notes: printable(todo.notes).trim().replace(/ +$/gm, ""),
        },
      ]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

describe("dependencies", () => {
  test("any graph comes in without a cycle, and each edge is kept or noted", () => {
    const graphs = fc.array(fc.uniqueArray(fc.nat(7), { maxLength: 4 }), { minLength: 8, maxLength: 8 });
    fc.assert(
      fc.property(graphs, (graph) => {
        const file = tasks(...graph.map((edges, index) => task(`t${index}`, { depends: edges.map((to) => `t${to}`) })));
        const { todos } = open().importTodos(file, { dryRun: true });
        const ids = todos.map(({ id }) => id);
        expect(findCycle(ids, graphOf(todos))).toBeUndefined();
        for (const [index, { blockedBy = [], notes }] of todos.entries())
          for (const to of graph[index]) expect(blockedBy.includes(ids[to])).toBe(!notes.includes(ids[to]));
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  test("a missing blocker is reported, and blocks once it is imported", () => {
    const backlog = open();
    expect(backlog.importTodos(tasks(task("a", { depends: ["b"] }))).warnings).toEqual([
      expect.stringContaining('"a"'),
    ]);
    expect(() => backlog.importTodos(tasks(task("b", { depends: ["a"] })))).toThrow(refusal("DEPENDENCY", "cycle"));
    backlog.importTodos(tasks(task("b")));
    expect(backlog.list({ status: "ready" }).todos).toMatchObject([{ title: "b" }]);
  });

  test("a task whose derived id is taken still comes in, once", () => {
    const backlog = open();
    backlog.importTodos(tasks({ id: idFromOrigin("taskwarrior:b"), title: "Unrelated" }));
    const file = tasks(task("a", { depends: ["b"] }), task("b"));
    const { a, b } = byTitle(backlog.importTodos(file));
    expect(a.blockedBy).toEqual([b.id]);
    expect(backlog.importTodos(file).existing).toBe(2);
  });
});

test.each([
  TASKWARRIOR,
  BEADS,
  fixture("imports/backlog-md-1.52.0"),
  fixture("imports/task-master-0.43.1-tasks.json"),
  fixture("imports/gh-issues.json"),
  fixture("checklists/03-nested-no-groups.md"),
  fixture("armory/v1/todo.json"),
])("a dry run and a second import change nothing, and after one undo it imports as at first: %#", (path) => {
  const backlog = open();
  const preview = backlog.importFile(path, { dryRun: true });
  expect(existsSync(backlog.dir)).toBe(false);
  expect(backlog.importFile(path)).toEqual(preview);
  const revision = backlog.revision();
  expect(backlog.importFile(path)).toMatchObject({ todos: [], existing: preview.todos.length });
  expect(backlog.importFile(path).warnings.join()).not.toContain("differs");
  expect(backlog.revision()).toBe(revision);
  backlog.undo();
  expect(JSON.parse(backlog.exportTodos()).total).toBe(0);
  expect(backlog.importFile(path)).toEqual(preview);
});

test.each([
  ["UTF-16 with CRLF", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["a comment first", (text) => `// exported today\n${text}`],
  ["a code fence", (text) => `\`\`\`json\n${text}\`\`\`\n`],
  ["one record a line, with commas", (text) => text.replace(/^\[\n|\]\n$/g, "")],
  ["keywords typed loosely", (text) => text.replace(/"(completed|closed)"/, (_, word) => `"${word.toUpperCase()}."`)],
])("%s gives the same todos", (_, save) => {
  for (const path of [TASKWARRIOR, BEADS])
    expect(open().importTodos(save(readFileSync(path, "utf8")), { dryRun: true })).toEqual(
      open().importFile(path, { dryRun: true }),
    );
});

test("of a record that is there twice, the latest counts", () => {
  const done = task("a", { status: "completed", modified: "20270102T000000Z" });
  expect(open().importTodos(tasks(done, task("a"))).todos).toMatchObject([{ status: "done" }]);
});

test.each([
  ["", "is empty"],
  ["id,title\n1,Call", "no checklist items"],
  ['{"title":"A"}\n{"title":"B"}\n{"title":', "on line 3"],
  ['[{"title":"A"},{"name":"B"}]', 'Record 2 of The input has no "title"'],
  ['[{"title":"A"},7]', "Record 2 of The input is not a todo"],
  [`{"title":"A","x":${"[".repeat(1e5)}${"]".repeat(1e5)}}`, "levels deep"],
  ['{"cards":[{"name":"A"}]}', 'Record 1 of The input has no "title"'],
  ['{"tasks":[{"name":"A"}]}', 'has no "title"'],
  ['{"tasks":["A"]}', "no task"],
  ["---\nid: task-1\nstatus: To Do\ntitle: Fix: it\n---\n- [ ] #1 Works", "YAML that cannot be read"],
  ['{"version":4,"todos":[]}', "Upgrade Docket"],
  [Buffer.from("- [ ] caf\xe9", "latin1"), "not UTF-8"],
])("bad input names its cause, and nothing is written: %#", (input, cause) => {
  const backlog = open();
  expect(() => backlog.importTodos(input)).toThrow(cause);
  expect(existsSync(backlog.dir)).toBe(false);
});

test("a file over the limit is refused", () => {
  const path = join(scratch(), "huge.json");
  writeFileSync(path, "");
  truncateSync(path, MAX_IMPORT_BYTES + 1);
  expect(() => open().importFile(path)).toThrow(refusal("LIMIT", "256 MB"));
});

test("an export file is private, and replaces nothing by surprise", () => {
  const [backlog, folder] = [open(), scratch()];
  const at = (name) => join(folder, name);
  backlog.add({ title: "Keep" });
  writeFileSync(at("notes.md"), "mine", { mode: 0o644 });
  expect(() => backlog.exportFile(at("notes.md"))).toThrow("already exists");
  expect(readFileSync(at("notes.md"), "utf8")).toBe("mine");
  expect(backlog.exportFile(at("notes.md"), { force: true })).toMatchObject({ format: "markdown", total: 1 });
  expect(statSync(at("notes.md")).mode & 0o777).toBe(0o600);

  renameSync(backlog.path(), at("synced.json"));
  symlinkSync(at("synced.json"), backlog.path());
  symlinkSync(backlog.dir, at("alias"));
  for (const path of [backlog.path(), at("synced.json"), at("alias/todo-archive.json")])
    expect(() => backlog.exportFile(path, { force: true })).toThrow("is in the store");
  mkdirSync(at("folder"));
  expect(() => backlog.exportFile(at("folder"), { force: true })).toThrow("not a regular file");
});
