import { openBacklog } from "@pi-docket/backlog";
import { DAY } from "@pi-docket/domain";
import { openTools, withEveryBlank } from "../../test/support";

function setUp(fields?) {
  const { backlog, todo, ...rest } = openTools();
  const [a, b] = backlog.addMany(["A", "B"].map((title) => ({ title, ...fields }))).map(({ id }) => id);
  const said = async (args) => (await todo(args)).text;
  return { ...rest, backlog, a, b, run: todo, said };
}

test.each([
  { action: "clear", status: "open", ids: ["td-12345678"] },
  { action: "clear", status: "open", text: "A" },
  { action: "clear", status: "open", priority: "low" },
  { action: "clear", status: "open", ageDays: 30 },
  { action: "prune", all: true, before: "2020-01-01" },
  { action: "next", id: "td-12345678" },
  { action: "prune", all: true, status: "cancelled" },
  { action: "delete", id: "td-12345678", dryRun: true },
  { action: "undo", id: "td-12345678" },
])("an action that picks its own todos refuses a filter that it would ignore: %j", async (input) => {
  const { backlog, run } = setUp();
  const revision = backlog.revision();
  await expect(run(input)).rejects.toThrow(/does not take/);
  expect(backlog.revision()).toBe(revision);
});

test("text beside other fields is kept in the notes", async () => {
  const { backlog, a, run } = setUp();
  await run({ action: "update", id: a, status: "in_progress", note: "Halfway" });
  expect(backlog.get(a).notes).toMatch(/ model\] Halfway$/);
  const added = async (input) => (await run({ action: "add", ...input })).data.todos;
  expect(await added({ text: "C" })).toMatchObject([{ title: "C", notes: "" }]);
  expect(await added({ title: "D", note: "Why" })).toMatchObject([{ title: "D", notes: "Why" }]);
  expect(await added({ items: ["E", { title: "F", note: "Own" }], note: "Why" })).toMatchObject([
    { title: "E", notes: "Why" },
    { title: "F", notes: "Own" },
  ]);
});

test("id and ids both count", async () => {
  const { backlog, a, b, run } = setUp();
  await run({ action: "complete", id: a, ids: [b] });
  expect(backlog.list().total).toBe(0);
});

test("a list of spaces is a blank", async () => {
  const { backlog, a, run } = setUp({ tags: ["keep"] });
  await run({ action: "update", id: a, priority: "high", tags: [" "] });
  expect(backlog.get(a).tags).toEqual(["keep"]);
});

test("next shows the notes as they are, since the model may write them back", async () => {
  const { run } = setUp({ notes: "<b>bold</b>" });
  expect((await run({ action: "next" })).text).toContain("<b>bold</b>");
});

test("a project's name stays text in a suggested command and in a guess", async () => {
  const { backlog, run } = setUp({ project: "web\x1b[2J" });
  backlog.setProjectCap("web\x1b[2J", 1);
  expect((await run({ action: "health" })).text).not.toContain("\x1b");
  for (const input of [
    { action: "add", title: "C", project: "web\x1b[2J" },
    { action: "project_rename", oldName: "wet\x1b[2J", newName: "x" },
  ])
    await expect(run(input)).rejects.toHaveProperty("message", expect.not.stringContaining("\x1b"));
});

test("no optional parameter has an enum, and whatever the description names is declared", () => {
  for (const { description, promptGuidelines, parameters } of Object.values(openTools().tools)) {
    const { action, ...optional } = parameters.properties;
    expect(JSON.stringify(optional)).not.toMatch(/"(enum|required|minimum|anyOf)"/);
    const camelCased = [description, ...promptGuidelines].join(" ").match(/\b[a-z]+[A-Z]\w+/g) ?? [];
    expect(camelCased.filter((name) => !optional[name] && !action.enum.includes(name))).toEqual([]);
  }
});

const CALLS = {
  list: () => ({}),
  get: (id) => ({ id }),
  add: () => ({ title: "New", items: [{ title: "Part" }] }),
  update: (id) => ({ id, title: "Renamed" }),
  start: (id) => ({ id }),
  stop: (_, started) => ({ id: started }),
  complete: (id) => ({ id }),
  park: (id) => ({ id }),
  delete: (id) => ({ id }),
  next: () => ({}),
  note: (id) => ({ id, text: "Seen" }),
  restore: (_, __, done) => ({ id: done }),
  undo: () => ({}),
  search: () => ({ text: "todo" }),
  finished: () => ({}),
  history: () => ({}),
  prune: () => ({ all: true }),
  clear: () => ({}),
  health: () => ({}),
  projects: () => ({}),
  project_rename: () => ({ oldName: "api", newName: "web" }),
};

test.each(openTools().tools.todo.parameters.properties.action.enum)(
  "%s with every other parameter blank does what it does without them",
  async (action) => {
    async function outcome(fill) {
      const { backlog, tools, todo } = openTools();
      const ids = ["td-open", "td-started", "td-done"];
      const statuses = ["open", "in_progress", "done"];
      const fields = { priority: "high", project: "api", tags: ["a"], notes: "Kept", due: "friday" };
      backlog.addMany(ids.map((id, index) => ({ id, title: `A todo ${index}`, status: statuses[index], ...fields })));
      const { text } = await todo(fill(tools.todo.parameters, { action, ...CALLS[action](...ids) }));
      return JSON.stringify([text, backlog.loadStore().todos]).replace(/td-\w{8}\b/g, "td-new");
    }
    expect(await outcome(withEveryBlank)).toEqual(await outcome((_, args) => args));
  },
);

test("clear previews with dryRun", async () => {
  const { backlog, said } = setUp();
  expect(await said({ action: "clear", status: "open", dryRun: true })).toMatch(/^Would archive 2 todos/);
  expect(backlog.list().total).toBe(2);
});

test("a parameter that the action does not take is named", async () => {
  const { a, said } = setUp();
  expect(await said({ action: "complete", id: a, tags: ["x"] })).toContain('complete does not take them: "tags"');
  expect(await said({ action: "add", items: [{ title: "C", priorty: "low" }] })).toContain('"priorty"');
});

test.each([{ action: "create", subject: "A step" }, { operation: "read" }, { action: "write", todos: [] }])(
  "a checklist's call is pointed to plan: %j",
  async (args) => {
    const { backlog, run } = setUp();
    await expect(run(args)).rejects.toThrow("call plan");
    expect(backlog.list().total).toBe(2);
  },
);

test("one call makes an ordered epic", async () => {
  const { backlog, run } = setUp({ status: "done" });
  const { data, text } = await run({
    action: "add",
    title: "Epic",
    items: ["Design", "Build", "Document"],
    ordered: true,
  });
  const [epic, design, build] = data.todos;
  expect(text).toContain(`[${build.id}] Build · part of ${epic.id} · blocked by ${design.id}`);
  expect(backlog.list({ status: "ready" }).todos).toEqual([design]);
});

test("a result says what is now true", async () => {
  const { a, b, said } = setUp({ due: "friday", tags: ["old"], notes: "One\nTwo\nThree" });
  const update = (fields) => said({ action: "update", id: a, ...fields });
  expect(await update({ unset: ["due"] })).toBe(`Updated [${a}] A · due cleared (was Fri 2027-01-08)`);
  expect(await update({ due: "jan 15" })).toContain("due Fri 2027-01-15");
  expect(await update({ tags: ["new"] })).toContain("tags old → new");
  expect(await update({ tags: ["new"] })).toContain("it was already so");
  expect(await update({ notes: "x" })).toMatch(/notes replaced \(was 3 lines\)\nundo brings the old notes back/);
  expect(await said({ action: "update", ids: [a, b], addTags: ["both"], removeTags: ["old"] })).toBe(
    `Updated 2 todos:\n  [${a}] A · tags new → new, both\n  [${b}] B · tags old → both`,
  );
});

test("since counts from when a finished todo was closed", async () => {
  const { a, pass, said } = setUp();
  pass(30 * DAY);
  await said({ action: "complete", id: a });
  expect(await said({ action: "finished", since: "yesterday" })).toContain(a);
  expect(await said({ action: "finished", before: "yesterday" })).not.toContain(a);
});

test("a todo whose until has passed is open with nothing written, and a past until is refused", async () => {
  const { backlog, a, pass, run, said } = setUp();
  await run({ action: "park", id: a, until: "+6h" });
  expect(await said({ action: "list", status: "ready" })).not.toContain(a);
  const revision = backlog.revision();
  pass(DAY);
  expect(await said({ action: "list", status: "ready" })).toContain(a);
  expect(await said({ action: "list", status: "parked" })).not.toContain(a);
  expect(backlog.get(a).status).toBe("open");
  expect(backlog.revision()).toBe(revision);
  await expect(run({ action: "park", id: a, until: "2020-01-01" })).rejects.toThrow("has already come");
});

test("search finds a todo by its id", async () => {
  const { a, b, said } = setUp();
  const text = await said({ action: "search", text: a });
  expect([text.includes(a), text.includes(b)]).toEqual([true, false]);
});

test("the cap on notes bounds what one call writes", async () => {
  const { backlog, a, run } = setUp();
  const lines = (count, letter) => `${letter.repeat(99)}\n`.repeat(count);
  await run({ action: "note", id: a, text: lines(60, "x") });
  await run({ action: "note", id: a, text: lines(60, "y") });
  await run({ action: "update", id: a, notes: `${backlog.get(a).notes} word` });
  await expect(run({ action: "update", id: a, notes: lines(90, "z") })).rejects.toThrow("over the limit of 8192");
  const fill = async () => {
    for (let count = 0; count < 50; count++) await run({ action: "note", id: a, text: lines(70, "w") });
  };
  await expect(fill()).rejects.toThrow("256 KB");
});

test("prune and clear give a script the ids that they archived", async () => {
  const { backlog, todo } = openTools();
  for (const call of [{ action: "prune", all: true }, { action: "clear" }]) {
    const { id } = backlog.add({ title: "A", status: "done" });
    expect((await todo(call)).data).toMatchObject({ total: 1, ids: [id] });
  }
});

test("a list's due keeps what is due by then", async () => {
  const { backlog, todo } = openTools();
  const dues = ["yesterday", "fri 5pm", "fri", "sat", undefined];
  backlog.addMany(dues.map((due) => ({ title: String(due), due })));
  const { data } = await todo({ action: "list", due: "friday" });
  expect(data.todos.map(({ title }) => title).sort()).toEqual(["fri", "fri 5pm", "yesterday"]);
});

test("what a result tells the model to send is declared", () => {
  expect(Object.keys(openTools().tools.todo.parameters.properties)).toEqual(expect.arrayContaining(["limit", "seq"]));
});

test("undoing a takeover says who has the todo again", async () => {
  const { dir, backlog, todo } = openTools();
  const alice = openBacklog({ dir, actor: "alice", clock: () => backlog.reader().now });
  const { id } = alice.add({ title: "A", status: "in_progress" });
  await todo({ action: "start", id, force: true });
  expect((await todo({ action: "undo" })).text).toContain("A: claimed by alice");
});

test.each(["constructor", "toString"])("a todo whose id is %s is shown as any other", async (id) => {
  const { backlog, a, b, said } = setUp();
  backlog.addMany([{ id, title: "Odd", parent: a, blockedBy: [b] }]);
  backlog.complete(b);
  expect(await said({ action: "list", text: "Odd" })).toBe(`- [${id}] (med) Odd`);
  expect(await said({ action: "get", id })).toContain("\nstatus: open\n");
});
