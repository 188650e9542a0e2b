import { openBacklog } from "@pi-docket/backlog";
import { scratch } from "@pi-docket/e2e";
import { ACTIONS } from "./actions";
import { repairArguments } from "./parameters";

function setUp(fields) {
  const backlog = openBacklog({ dir: scratch(), actor: "model" });
  const [a, b] = backlog.addMany(["A", "B"].map((title) => ({ title, ...fields }))).map(({ id }) => id);
  const run = async (input) => {
    const args = repairArguments(input, "plan");
    return ACTIONS[args.action]({ backlog, args, program: "/todo" });
  };
  return { backlog, a, b, run };
}

test.each([
  { action: "clear", status: "open", ids: ["td-12345678"] },
  { action: "clear", status: "open", text: "A" },
  { action: "clear", status: "open", priority: "low" },
  { action: "clear", status: "open", ageDays: 30 },
  { action: "prune", all: true, before: "2020-01-01" },
  { action: "next", id: "td-12345678" },
  { action: "next", tags: ["ops"] },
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
