import fc from "fast-check";
import { readPlanRequest } from ".";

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
  (steps) => {
    expect(() => readPlanRequest({ action: "write", steps })).toThrow('[{"title":');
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
  });
  expect(readPlanRequest({ action: "create", subject: "A" })).toEqual({ action: "update", steps: [{ title: "A" }] });
  expect(readPlanRequest({ action: "get", id: 2 })).toEqual({ action: "read", steps: [{ id: "2" }] });
});

test("a blank is absent, unless it is the one field of an update", () => {
  expect(update({ id: "1", status: "done", title: "", notes: "", blockedBy: [], metadata: {}, owner: null })).toEqual([
    { id: "1", status: "done" },
  ]);
  expect(update({ id: "1", blockedBy: [] }, { id: "2", notes: "" })).toEqual([
    { id: "1", unset: ["blockedBy"] },
    { id: "2", unset: ["notes"] },
  ]);
  expect(() => update({ id: "1", notes: "", owner: "" })).toThrow("nothing to change");
  expect(readPlanRequest({ action: "read", steps: [], path: "", markdown: null, page: 0 })).toEqual({ action: "read" });
});

test("load takes one source, and clear takes no steps", () => {
  expect(readPlanRequest({ action: "load", path: "a.md", markdown: "" })).toEqual({ action: "load", path: "a.md" });
  expect(() => readPlanRequest({ action: "load" })).toThrow("either path or markdown");
  expect(() => readPlanRequest({ action: "clear", steps: [{ id: 1 }] })).toThrow("cancelled");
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
  fc.assert(
    fc.property(
      fc.constantFrom("write", "update", "read"),
      fc.oneof(fc.array(step, { maxLength: 2 }), value),
      (action, steps) => {
        let request;
        try {
          request = readPlanRequest({ action, steps });
        } catch (error) {
          return expect(error.name).toBe("TodoError");
        }
        expect(readPlanRequest(request)).toEqual(request);
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test("carry refuses a step that has no id, and does not take it for the whole plan", () => {
  expect(() => readPlanRequest({ action: "carry", steps: [{ title: "A" }] })).toThrow("by id");
});
