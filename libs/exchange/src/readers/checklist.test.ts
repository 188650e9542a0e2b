import { readFileSync, renameSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { idFromOrigin } from "@pi-docket/domain";
import { byTitle, folderWith, open, outlineOf, readyIn, refusal, titlesOf } from "../../test/support";

const LAUNCH = "# Launch\n## Copy\n- [ ] Write\n  - [x] Outline\n  - [ ] Draft\n  - [ ] Edit\n- [x] Book\n- [ ] Ship\n";

test("a checklist is a todo with parts, and nested items are under theirs", () => {
  const backlog = open({ project: "site" });
  const imported = backlog.importTodos(LAUNCH);
  expect(outlineOf(imported)).toEqual([
    "open: Launch",
    "open: Launch > Write",
    "done: Write > Outline",
    "open: Write > Draft",
    "open: Write > Edit",
    "done: Launch > Book",
    "open: Launch > Ship",
  ]);
  expect(byTitle(imported).Draft).toMatchObject({ project: "site", notes: "section: Copy" });
  expect(readyIn(backlog)).toEqual(["Draft", "Edit", "Ship"]);
});

test("ordered, its items become ready one at a time, also across a ticked one", () => {
  const backlog = open();
  const todos = byTitle(backlog.importTodos(LAUNCH, { ordered: true }));
  for (const title of ["Draft", "Edit", "Write", "Ship", "Launch"]) {
    expect(readyIn(backlog)).toEqual([title]);
    backlog.update(todos[title].id, { status: "done" });
  }
});

test("an open item under a ticked one moves up, and is reported", () => {
  const imported = open().importTodos("# T\n- [x] A\n  - [ ] B\n- [~] C\n```\n- [ ] No\n```");
  expect(outlineOf(imported)).toEqual(["open: T", "done: T > A", "open: T > B", "open: T > C"]);
  expect(imported.warnings.join("\n")).toMatch(/Moved up.*"B".*\nOpen, since the mark.*"C".*\nLeft out, in code/);
});

test("a file that grows adds to its todo, and another project gets its own", () => {
  const backlog = open({ project: "site" });
  const { Launch } = byTitle(backlog.importTodos(LAUNCH));
  const edited = "# Launch\n## Copy\n- [ ] New\n- [x] Ship";
  expect(backlog.importTodos(edited)).toMatchObject({
    todos: [{ title: "New", parent: Launch.id }],
    warnings: ['Already here, and left as it is, but "status" differs: "Ship" (open here, done in the file).'],
  });
  expect(titlesOf(backlog.importTodos(edited, { project: "app" }))).toEqual(["Launch", "New", "Ship"]);
});

test("a new item does not join a checklist that is finished here", () => {
  const backlog = open();
  expect(outlineOf(backlog.importTodos("# T\n- [x] A"))).toEqual(["done: T", "done: T > A"]);
  expect(outlineOf(backlog.importTodos("# T\n- [x] A\n- [ ] B"))).toEqual(["open: B"]);
  expect(readyIn(backlog)).toEqual(["B"]);
});

test("plain bullets import, under the file's path, and one among checkboxes is counted", () => {
  const cwd = folderWith({ "docs/TODO.md": "- Paint\n  - Buy paint\n- Sweep\n" });
  expect(outlineOf(open().importFile("docs/TODO.md", { cwd }))).toEqual([
    "open: docs/TODO.md",
    "open: docs/TODO.md > Paint",
    "open: Paint > Buy paint",
    "open: docs/TODO.md > Sweep",
  ]);
  expect(open().importTodos("- [ ] A\n- B\n- [ ] C").warnings).toEqual(["Left out, with no checkbox: 1 bullet."]);
});

test("titles are plain, a long one ends in an ellipsis, and the notes keep what was cut", () => {
  const long = "Check that it works ".repeat(8).trim();
  const { todos } = open().importTodos(
    `# The *big* one\n- [ ] **Bold** \`move\`\n- [ ] Read [it](docs/a.md)\n- [ ] ${long}`,
  );
  expect(todos).toMatchObject([
    { title: "The big one" },
    { title: "Bold move" },
    { title: "Read it", notes: "Read [it](docs/a.md)" },
    { title: `${"Check that it works ".repeat(5)}Check that it…`, notes: long },
  ]);
});

describe("an item is known by its file too", () => {
  const TEXT = "# Tasks\n- [ ] Write **tests**\n";
  const repository = {
    ".git/HEAD": "ref: refs/heads/main",
    ".git/config": '[remote "origin"]\nurl = git@example.invalid:acme/api',
  };

  test("two files with one title and one item are two todos, together or in turn", () => {
    const cwd = folderWith({ "a/tasks.md": TEXT, "b/tasks.md": TEXT });
    const backlog = open();
    expect(backlog.importFile("a/tasks.md", { cwd }).todos).toHaveLength(2);
    expect(backlog.importFile("b/tasks.md", { cwd }).todos).toHaveLength(2);
    expect(backlog.importFile(["b/tasks.md", "a/tasks.md"], { cwd })).toMatchObject({ todos: [], existing: 4 });
    expect(open().importFile(["a/tasks.md", "b/tasks.md"], { cwd }).todos).toHaveLength(4);
  });

  test("the file is the same in another clone, and on standard input", () => {
    const [first, second] = [1, 2].map(() => folderWith({ ...repository, "a/tasks.md": TEXT }));
    const backlog = open({ cwd: first });
    backlog.importFile("a/tasks.md", { cwd: first });
    const again = open({ cwd: second, dir: backlog.dir });
    expect(again.importFile("tasks.md", { cwd: join(second, "a") })).toMatchObject({ todos: [], existing: 2 });
    expect(again.importTodos(TEXT)).toMatchObject({ todos: [], existing: 2 });
  });

  test("renaming the project, moving the checkout and archiving add nothing again, and keep two files apart", () => {
    const cwd = folderWith({ ...repository, "a/tasks.md": TEXT, "b/tasks.md": TEXT });
    const first = open({ cwd });
    const [whole, item] = first.importFile("a/tasks.md", { cwd }).todos;
    first.renameProject(item.project, "acme/gateway");
    const moved = join(folderWith({}), "elsewhere");
    renameSync(cwd, moved);
    const backlog = open({ cwd: moved, dir: first.dir });
    writeFileSync(join(moved, "a/tasks.md"), `${TEXT}- [ ] New\n`);
    expect(backlog.importFile("a/tasks.md", { cwd: moved })).toMatchObject({
      todos: [{ title: "New", parent: whole.id, project: "acme/gateway" }],
      existing: 2,
    });
    backlog.renameProject("acme/gateway", "third");
    backlog.clear("open");
    expect(backlog.importFile("a/tasks.md", { cwd: moved })).toMatchObject({ todos: [], existing: 3 });
    expect(backlog.importTodos(TEXT)).toMatchObject({ todos: [], existing: 2 });
    expect(backlog.importFile("b/tasks.md", { cwd: moved }).todos).toHaveLength(2);
  });

  test("what 0.1 imported under a title of over 200 characters is known again", () => {
    const title = "Either/or ".repeat(30).trim();
    const origin = `markdown:site/${title}/pack`;
    const backlog = open({ project: "site" });
    backlog.addMany([{ id: idFromOrigin(origin), title: "Pack", origin }]);
    const path = join(folderWith({ "tasks.md": `# ${title}\n- [ ] Pack` }), "tasks.md");
    expect(backlog.importFile(path)).toMatchObject({ todos: [], existing: 1 });
  });

  test.each([
    ["imported", () => "markdown:site/Tasks/write-tests"],
    ["carried", (path) => JSON.stringify(["plan", `${path}#Tasks`, "write-tests", "Write **tests**"])],
  ])("what 0.1 %s is known again, and gets no empty parent", (_, originOf) => {
    const path = join(folderWith({ "tasks.md": TEXT }), "tasks.md");
    const backlog = open({ project: "site" });
    backlog.addMany([{ id: idFromOrigin(originOf(path)), title: "Write **tests**" }]);
    expect(backlog.importFile(path)).toMatchObject({ todos: [], existing: 1, warnings: [] });
  });
});

test("the store's size follows the checklist's, however long a heading or a parent is", () => {
  const long = "word ".repeat(12_000);
  const items = Array.from({ length: 5000 }, (_, n) => `  - [ ] Item ${n}`).join("\n");
  const backlog = open();
  expect(backlog.importTodos(`# ${long}\n## ${long}\n- [ ] ${long}\n${items}`).todos).toHaveLength(5002);
  expect(readFileSync(backlog.path()).length).toBeLessThan(5002 * 1200);
  backlog.undo();
  expect(backlog.list().total).toBe(0);
});

test("a 100 MB checklist is refused by its first bytes", () => {
  const path = join(folderWith({ "huge.md": Buffer.from("- [ ] caf\xe9\n", "latin1") }), "huge.md");
  truncateSync(path, 100 << 20);
  expect(statSync(path).size).toBe(100 << 20);
  // Decoding it would fail for another reason.
  expect(() => open().importFile(path)).toThrow(refusal("LIMIT", "2 MB"));
});
