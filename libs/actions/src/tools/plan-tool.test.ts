import fc from "fast-check";
import { openTools, withEveryBlank } from "../../test/support";

const readPlanRequest = (args) => openTools().tools.plan.read(args);
const run = (args) => openTools().plan(args);

const update = (...steps) => readPlanRequest({ action: "update", steps }).steps;

test.each([
  ['[{"title":"A"}]'],
  [{ title: "A" }],
  [['{"title":"A"}']],
  [["A"]],
  [[{ subject: "A", title: "" }, null, { id: "" }]],
])("steps sent as %j are one step", (steps) =>
  expect(readPlanRequest({ action: "write", steps })).toEqual({ action: "write", steps: [{ title: "A" }] }),
);

test.each([["A, B"], ['[{"title":"A"'], [[]], [undefined], [[["A"]]]])(
  "steps sent as %j fail with the shape",
  async (steps) => {
    await expect(run({ action: "write", steps })).rejects.toThrow('[{"title":');
  },
);

test("other tools' words are stored in our spelling, and an unknown one lists ours", () => {
  const statuses = ["in-progress", "Done", "completed", "not-started", "deleted"].map((status) => ({ id: 1, status }));
  expect(update(...statuses).map(({ status }) => status)).toEqual(["in_progress", "done", "done", "open", "cancelled"]);
  expect(() => update({ id: 1, status: "banana" })).toThrow("open, in_progress, done, cancelled");
});

test("other tools' calls are understood", () => {
  expect(
    readPlanRequest({
      operation: "write",
      todos: [{ id: 0, content: "A", description: "d", blocked_by: "#2, 3", priority: "high" }],
    }),
  ).toEqual({
    action: "write",
    steps: [{ id: "0", title: "A", notes: "d", blockedBy: ["2", "3"] }],
    ignored: ["priority"],
  });
  expect(readPlanRequest({ action: "create", subject: "A" })).toEqual({ action: "update", steps: [{ title: "A" }] });
  expect(readPlanRequest({ action: "get", id: 2 })).toEqual({ action: "read", steps: [{ id: "2" }] });
});

test("a blank is absent, unless it is the one field of an update", async () => {
  expect(update({ id: "1", status: "done", title: "", notes: "", blockedBy: [], metadata: {}, owner: null })).toEqual([
    { id: "1", status: "done" },
  ]);
  expect(update({ id: "1", blockedBy: [] }, { id: "2", notes: "" })).toEqual([
    { id: "1", unset: ["blockedBy"] },
    { id: "2", unset: ["notes"] },
  ]);
  await expect(run({ action: "update", steps: [{ id: "1", notes: "", owner: "" }] })).rejects.toThrow(
    "nothing to change",
  );
  expect(readPlanRequest({ action: "read", steps: [], path: "", markdown: null, page: 0 })).toEqual({ action: "read" });
});

test("load takes one source, and clear takes no steps", async () => {
  expect(readPlanRequest({ action: "load", path: "a.md", markdown: "" })).toEqual({ action: "load", path: "a.md" });
  await expect(run({ action: "load" })).rejects.toThrow("either path or markdown");
  await expect(run({ action: "clear", steps: [{ id: 1 }] })).rejects.toThrow("cancelled");
  expect(() => readPlanRequest({})).toThrow("write, update, read, load, carry, clear");
});

test("any arguments are either refused clearly or repaired once and for all", () => {
  const value = fc.oneof(
    fc.constantFrom("", "1", "#1", "done", "notes", 0, 2, [], ["1"], "[]"),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const step = fc.dictionary(
    fc.constantFrom("id", "title", "status", "notes", "blockedBy", "metadata", "unset", "x"),
    value,
    { maxKeys: 3 },
  );
  const { read } = openTools().tools.plan;
  let repaired = 0;
  fc.assert(
    fc.property(
      fc.constantFrom("write", "update", "read"),
      fc.oneof(fc.array(step, { maxLength: 2 }), value),
      (action, steps) => {
        let request;
        try {
          request = read({ action, steps });
        } catch (error) {
          return expect(error.name).toBe("TodoError");
        }
        const { ignored, ...used } = request;
        expect(read(used)).toEqual(used);
        if (used.steps) repaired++;
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
  expect(repaired).toBeGreaterThan(300);
});

test("carry refuses a step that has no id, and does not take it for the whole plan", async () => {
  await expect(run({ action: "carry", steps: [{ title: "A" }] })).rejects.toThrow("by id");
});

test("steps with no action are a write on an empty plan, and otherwise an update", async () => {
  const { plan, session } = openTools();
  await plan({ steps: [{ id: "a", title: "A" }] });
  await plan({ steps: [{ title: "B" }] });
  expect(session.plan.steps.map(({ title }) => title)).toEqual(["A", "B"]);
});

test("a step's field that is not understood is named", async () => {
  const { text } = await run({ action: "write", steps: [{ title: "A", evidnce: "It ran" }] });
  expect(text).toContain('write does not take them: "evidnce"');
});

test.each([
  { action: "write", steps: [{ title: "A" }, { title: "C" }] },
  { action: "update", steps: [{ id: "2", status: "in_progress" }] },
  { action: "read" },
  { action: "load", markdown: "- [ ] Loaded" },
  { action: "carry" },
  { action: "clear" },
])("$action with every other parameter blank does what it does without them", async (args) => {
  async function outcome(fill) {
    const { plan, session, tools } = openTools();
    await plan({
      action: "write",
      steps: [
        { title: "A", notes: "Kept" },
        { title: "B", group: "G" },
      ],
    });
    const { text } = await plan(fill(tools.plan.parameters, args));
    return [text.replace(/td-\w+/g, "td-new"), session.plan.steps];
  }
  expect(await outcome(withEveryBlank)).toEqual(await outcome((_, given) => given));
});

test("a cancelled step is not shown as blocked", async () => {
  const { plan } = openTools();
  await plan({ action: "write", steps: [{ title: "A" }, { title: "B", blockedBy: ["1"] }] });
  const { text } = await plan({ action: "update", steps: [{ id: "2", status: "cancelled" }] });
  expect(text.split("\n")).toContain("- [2] (cancelled) B");
});
