import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dayOf, isOverdue } from "@pi-docket/domain";
import { fixture } from "@pi-docket/e2e";
import { byTitle, folderWith, NOW, open, outlineOf, readyIn, refusal, titlesOf } from "../../test/support";

const json = (value) => JSON.stringify(value);

describe("Beads", () => {
  const issue = (id, fields, ...links) => ({
    id,
    title: id,
    status: "open",
    issue_type: "task",
    dependencies: links.map(([type, depends_on_id]) => ({ type, depends_on_id })),
    ...fields,
  });

  test.each([
    ["a blocked epic's child", [issue("epic", {}, ["blocks", "free"]), issue("a", {}, ["parent-child", "epic"])]],
    ["a deferred epic's child", [issue("epic", { status: "deferred" }), issue("a", {}, ["parent-child", "epic"])]],
    ["the status blocked", [issue("a", { status: "blocked", defer_until: "2020-01-01" })]],
    ["the status pinned", [issue("a", { status: "pinned" })]],
    ["a pinned issue", [issue("a", { pinned: true })]],
    ["a project's own status", [issue("a", { status: "needs_design" })]],
    ["a gate", [issue("a", { issue_type: "gate" })]],
    ["a waits-for link", [issue("a", {}, ["waits-for", "free"])]],
    ["a conditional-blocks link", [issue("a", {}, ["conditional-blocks", "free"])]],
    ["an ephemeral blocker", [issue("wisp", { ephemeral: true }), issue("a", {}, ["blocks", "wisp"])]],
    ["a cycle", [issue("a", {}, ["blocks", "b"]), issue("b", {}, ["blocks", "a"])]],
  ])("what is held back there is not ready here: %s", (_, held) => {
    const backlog = open();
    expect(titlesOf(backlog.importTodos(json([issue("free"), ...held])))).toContain("a");
    expect(readyIn(backlog)).toEqual(["free"]);
  });

  test("ephemeral issues are counted, and one that is closed holds nothing back", () => {
    const backlog = open();
    const wisps = [issue("w1", { ephemeral: true }), issue("w2", { ephemeral: true, status: "closed" })];
    const imported = backlog.importTodos(json([...wisps, issue("a", {}, ["blocks", "w2"])]));
    expect(imported.warnings).toContain("Left out, since they are ephemeral: 2 issues.");
    expect([titlesOf(imported), readyIn(backlog)]).toEqual([["a"], ["a"]]);
  });

  test("an epic that waits for its own child, and a closed epic's open child, leave the child ready", () => {
    const backlog = open();
    const imported = backlog.importTodos(
      json([
        issue("epic", {}, ["blocks", "a"]),
        issue("a", {}, ["parent-child", "epic"]),
        issue("phase", { status: "closed" }, ["parent-child", "epic"]),
        issue("b", {}, ["parent-child", "phase"]),
      ]),
    );
    expect(outlineOf(imported)).toEqual(["open: epic", "open: epic > a", "done: epic > phase", "open: epic > b"]);
    expect(readyIn(backlog)).toEqual(["a", "b"]);
  });

  test("old finished parts stay with a parent that is unfinished, and go with one that is archived", () => {
    const old = { status: "closed", closed_at: "2020-01-01T00:00:00Z" };
    const backlog = open();
    const file = [issue("live"), issue("a", old, ["parent-child", "live"]), issue("gone", old)];
    backlog.importTodos(json([...file, issue("b", old, ["parent-child", "gone"])]));
    expect(titlesOf(backlog.list({ archived: true }))).toEqual(["b", "gone"]);
  });
});

test("Taskwarrior: a task waits until it is scheduled, and one due today is not yet late", () => {
  const midnight = new Date(new Date(NOW).setHours(0, 0, 0, 0));
  const noon = new Date(new Date(NOW).setHours(12, 0, 0, 0));
  const backlog = open({ clock: () => noon });
  const todos = byTitle(
    backlog.importTodos(
      json([
        { uuid: "1", description: "later", scheduled: "20270201T000000Z", wait: "20270115T000000Z" },
        { uuid: "2", description: "today", scheduled: "20261201T000000Z", due: midnight.toISOString() },
        { uuid: "3", description: "at one", due: new Date(+midnight + 3_600_000).toISOString() },
      ]),
    ),
  );
  expect(todos.later).toMatchObject({ status: "parked", until: "2027-02-01T00:00:00.000Z" });
  expect(readyIn(backlog)).toEqual(["at one", "today"]);
  expect(dayOf(todos.today.due)).toBe(dayOf(noon.toISOString()));
  expect([isOverdue(todos.today, noon), isOverdue(todos["at one"], noon)]).toEqual([false, true]);
});

describe("Backlog.md", () => {
  const PROJECT = fixture("imports/backlog-md-1.52.0");
  const CHECKOUT = join(PROJECT, "backlog/tasks/task-1 - Checkout.md");
  const task = (id, title, more = "", status = "To Do") =>
    `---\nid: ${id}\ntitle: ${title}\nstatus: ${status}\ncreated_date: '2026-12-30'\n${more}\n---\n`;

  test("a project comes whole", () => {
    const backlog = open();
    const imported = backlog.importFile(PROJECT);
    expect(outlineOf(imported).sort()).toEqual([
      "cancelled: Crypto",
      "cancelled: Old banner",
      "cancelled: Support fax orders",
      "done: Checkout > Design the form",
      "done: Choose a host",
      "in_progress: Fix the `café` logo",
      "in_progress: Speed up search",
      "open: Checkout",
      "open: Checkout > Build the form after Design the form",
      "open: Checkout > Test the form after Build the form",
      "open: Fax receipts",
      "open: Gift cards",
      "open: Launch: tell everyone > Write the post",
      "open: Launch: tell everyone after Checkout",
      "open: Move the site after Choose a host",
      "open: Rank results after Speed up search",
      "parked: Loyalty points",
    ]);
    // `backlog task list --ready` also has Checkout, which has parts to do, and the part of the blocked launch.
    expect(readyIn(backlog)).toEqual(["Build the form", "Fax receipts", "Gift cards", "Move the site"]);
    expect(imported.warnings).toEqual(["Fields kept in the notes: assignee, references, type."]);
  });

  test("a task file is the task, with its criteria in the notes, and is the same todo however it comes", () => {
    const backlog = open();
    const { format, todos } = backlog.importFile(CHECKOUT);
    expect([format, dayOf(todos[0].due)]).toEqual(["backlog.md", "2027-02-01"]);
    expect(todos).toMatchObject([
      {
        title: "Checkout",
        priority: "high",
        tags: ["web", "payments"],
        createdAt: "2027-01-04T13:29:00.000Z",
        notes:
          "Let people pay.\n\n- cards\n- vouchers\n\n## Acceptance Criteria\n" +
          "- [x] #1 A card is charged once\n- [ ] #2 A receipt is sent\n\nid: TASK-1",
      },
    ]);
    expect(backlog.importTodos(readFileSync(CHECKOUT))).toMatchObject({ todos: [], existing: 1, warnings: [] });
    expect(backlog.importFile(join(PROJECT, "backlog/tasks")).existing).toBe(1);
    expect(backlog.detail(todos[0].id).parts).toHaveLength(3);
  });

  test("an old project's ids, people and stray files", () => {
    const folder = folderWith({
      "backlog/tasks/a.md": task("BACK-012", "Twelve", "assignee: @sam\nparent_task_id: null"),
      "backlog/tasks/b.md": task("task-1.10", "By number", "dependencies: [12]\nassignee: [@a, @b]"),
      "backlog/tasks/c.md": task("task-1.1", "By prefix", "dependencies:\n  - task-12\n  - 1.10"),
      "backlog/tasks/d.md": task("task-4", "On dropped", "dependencies: [task-5]"),
      "backlog/tasks/e.md": task("task-6", "On nothing", "dependencies: [task-99]"),
      "backlog/tasks/readme.md": "# Tasks live here",
      "backlog/archive/tasks/f.md": task("task-12", "Old twelve"),
      "backlog/archive/tasks/g.md": task("task-5", "Dropped"),
    });
    const imported = open().importFile(folder);
    expect(outlineOf(imported)).toEqual([
      "open: Twelve",
      "open: By number after Twelve",
      "open: By prefix after Twelve, By number",
      "parked: On dropped after Dropped",
      "parked: On nothing after ?",
      "cancelled: Old twelve",
      "cancelled: Dropped",
    ]);
    expect(imported.warnings[0]).toMatch(/^Left out: .*readme.md has no front matter/);
  });

  test("a project's own statuses are read by their place", () => {
    const statuses = ["Ideas", "Next", "Doing", "QA", "Blocked", "Shipped"];
    const files = [...statuses, "Unlisted"].map((status, n) => [`.backlog/tasks/${n}.md`, task(n, status, "", status)]);
    const folder = folderWith({ ...Object.fromEntries(files), "backlog.config.yml": `statuses: ${json(statuses)}` });
    expect(outlineOf(open().importFile(folder))).toEqual([
      "open: Ideas",
      "open: Next",
      "in_progress: Doing",
      "in_progress: QA",
      "parked: Blocked",
      "done: Shipped",
      "parked: Unlisted",
    ]);
  });

  test("look-alike folders do not hide a checklist, or the tracker inside a project", () => {
    const cwd = folderWith({
      "config.yml": "site: ours",
      "drafts/post.md": "Hello",
      "backlog/tasks/list.md": "- [ ] A",
      "backlog/tasks/1.md": task("task-1", "Real"),
    });
    expect(titlesOf(open().importFile("backlog/tasks/list.md", { cwd }))).toEqual(["A", "backlog/tasks/list.md"]);
    expect(titlesOf(open().importFile(cwd))).toEqual(["Real"]);
  });

  test("a spec with front matter is still a checklist", () => {
    expect(open().importTodos("---\nid: spec-1\nstatus: draft\n---\n- [ ] A").format).toBe("markdown");
  });
});

describe("Task Master", () => {
  test("every tag comes whole", () => {
    const backlog = open();
    const imported = backlog.importFile(fixture("imports/task-master-0.43.1-tasks.json"));
    expect(outlineOf(imported)).toEqual([
      "done: Set up the repository",
      "in_progress: Store notes after Set up the repository",
      "done: Store notes > Write the schema",
      "open: Store notes > Write the queries after Write the schema",
      "open: Store notes > Test the queries after Write the queries",
      "open: Search notes after Store notes",
      "open: Search notes > Build the index",
      "parked: Sync notes",
      "open: Sync notes > Choose a protocol",
      "cancelled: Print notes",
      "open: Print in colour after Print notes",
      "parked: Share notes",
      "in_progress: Theme",
      "open: Shortcuts",
      "open: Make an icon",
      "open: Publish the app after Make an icon",
    ]);
    // What `task-master list --ready` has and nobody has begun, and the subtask that `task-master next` gives.
    expect(readyIn(backlog)).toEqual(["Make an icon", "Print in colour", "Shortcuts", "Write the queries"]);
    expect(imported.warnings).toEqual([]);
    expect(byTitle(imported)).toMatchObject({
      "Store notes": { notes: "About: Store notes\n\nUse SQLite.\nOne table.\n\nid: 2", tags: [] },
      "Choose a protocol": { priority: "low" },
      "Make an icon": { tags: ["mobile"] },
    });
  });

  test("an older file, with numbers for siblings, an id used twice and subtasks left behind", () => {
    const subtasks = [
      { id: 1, title: "a" },
      { id: 2, title: "b", dependencies: [1, 7] },
      { id: 2, title: "c", dependencies: ["7.1"] },
    ];
    const tasks = [
      { id: 1, title: "One", subtasks },
      { id: 7, title: "Seven", status: "done", subtasks: [{ id: 1, title: "d", status: "pending" }] },
      { id: 8, title: "Eight", dependencies: [99] },
    ];
    expect(outlineOf(open().importTodos(json({ tasks })))).toEqual([
      "open: One",
      "open: One > a",
      "open: One > b after a, Seven",
      "open: One > c after d",
      "done: Seven",
      "done: Seven > d",
      "parked: Eight after ?",
    ]);
  });

  test("a second import says what differs, and changes nothing", () => {
    const backlog = open();
    const file = (fields) => json({ tasks: [{ id: 1, title: "One", priority: "low", ...fields }] });
    const [{ id }] = backlog.importTodos(file()).todos;
    const stored = backlog.update(id, { note: "Looked at it" });
    expect(backlog.importTodos(file()).warnings).toEqual([]);
    expect(backlog.importTodos(file({ priority: "high", details: "More" })).warnings).toEqual([
      'Already here, and left as it is, but "notes" differs: "One".',
      'Already here, and left as it is, but "priority" differs: "One" (low here, high in the file).',
    ]);
    expect(backlog.get(id)).toEqual(stored);
  });
});

describe("GitHub", () => {
  test("states, labels, parents and blockers", () => {
    const backlog = open();
    const imported = backlog.importFile(fixture("imports/gh-issues.json"));
    expect(outlineOf(imported)).toEqual([
      "parked: Translate the site after ?",
      "cancelled: Add a guest book",
      "done: Fix the feed",
      "open: Comments > Moderate comments after Store comments",
      "open: Comments > Store comments after Fix the feed",
      "open: Comments",
    ]);
    expect(readyIn(backlog)).toEqual(["Store comments"]);
    expect(byTitle(imported)).toMatchObject({
      "Fix the feed": { tags: ["bug"], closedAt: "2026-12-30T10:00:00.000Z" },
      Comments: { notes: "Readers want to answer.\n\n- [ ] no spam\n\nhttps://github.example/acme/blog/issues/1" },
    });
  });

  test.each([
    [{ number: 1, state: "CLOSED" }, "done"],
    [{ state: "CLOSED", createdAt: "2027-01-01T00:00:00Z" }, "done"],
    [{ number: 1, closed: true }, "done"],
    [{ number: 1, closedAt: "2027-01-01T00:00:00Z" }, "done"],
    [{ number: 1, closedAt: null }, "open"],
    [{ number: 1, stateReason: "NOT_PLANNED" }, "cancelled"],
    [{ number: 1, state: "OPEN", stateReason: "REOPENED" }, "open"],
  ])("with only the fields %j an issue is %s", (fields, status) => {
    expect(open().importTodos(json([{ title: "T", ...fields }]))).toMatchObject({
      format: "github",
      todos: [{ status }],
    });
  });

  test("a file that cannot tell open from closed says so", () => {
    expect(open().importTodos(json([{ number: 1, title: "T" }])).warnings).toContain(
      'Taken as open, since gh was not asked for "state": 1 issue.',
    );
  });
});

test("JSON of another shape names the keys that were not understood", () => {
  const { warnings } = open().importTodos(json([{ title: "T", completed: true, created_at: "2027-01-01" }]));
  expect(warnings).toEqual(["Keys that were not understood, and only --json shows: completed, created_at."]);
});

describe("several paths", () => {
  const folder = () =>
    folderWith({
      "a.json": json([
        { id: "1", title: "A" },
        { id: "2", title: "After A", blockedBy: ["1"] },
      ]),
      "b.json": json([
        { id: "1", title: "B" },
        { id: "3", title: "Part of B", parent: "1", blockedBy: ["2"] },
      ]),
      "app/.taskmaster/tasks/tasks.json": json({ tasks: [{ id: 1, title: "App" }] }),
      "web/.taskmaster/tasks/tasks.json": json({ tasks: [{ id: 1, title: "Web" }] }),
      "empty/notes.txt": "Nothing",
    });

  test("are one change, in which each file's ids are its own", () => {
    const backlog = open();
    const imported = backlog.importFile(["a.json", "b.json", "app", "web/.taskmaster", "a.json"], { cwd: folder() });
    expect(imported.formats).toEqual(["json", "taskmaster"]);
    expect(outlineOf(imported)).toEqual([
      "open: A",
      "open: After A after A",
      "open: B",
      "open: B > Part of B after After A",
      "open: App",
      "open: Web",
    ]);
    expect(backlog.history().total).toBe(1);
  });

  test.each([
    ["empty", "is a folder with no tasks"],
    ["empty/notes.txt", "no checklist items"],
    ["missing.json", "missing.json"],
  ])("add nothing when one is %s", (bad, cause) => {
    const backlog = open();
    expect(() => backlog.importFile(["a.json", bad], { cwd: folder() })).toThrow(cause);
    expect(backlog.list().total).toBe(0);
  });

  test("cannot be ordered unless one is a checklist", () => {
    expect(() => open().importFile("a.json", { cwd: folder(), ordered: true })).toThrow(
      refusal("INVALID", "checklist"),
    );
  });
});
