import fc from "fast-check";
import {
  advance,
  isStale,
  knownRevision,
  needsNudge,
  NO_PLAN,
  PLAN_ENTRY,
  planFromWidgetState,
  REMINDER_ENTRY,
  replay,
  soundsFinished,
  updateSteps,
  writeSteps,
} from ".";

const rules = { needsEvidence: false, newKey: "k" };
const result = (toolName, details, more) => ({
  type: "message",
  message: { role: "toolResult", toolName, details, ...more },
});
const user = { type: "message", message: { role: "user" } };
const reply = (text, stopReason = "stop") => ({
  type: "message",
  message: { role: "assistant", content: [{ text }], stopReason },
});
const reminder = (data) => ({ type: "custom", customType: REMINDER_ENTRY, data });

/** The branch after one more change, as it comes back from the session file. */
function record(branch, change) {
  const before = replay(branch);
  const { delta } = advance(before, change(before.plan), { by: "model", action: "update" });
  return delta
    ? [...branch, { type: "custom", customType: PLAN_ENTRY, data: JSON.parse(JSON.stringify(delta)) }]
    : branch;
}
const updating =
  (...patches) =>
  (plan) =>
    updateSteps(plan, patches, rules).plan;

describe("replay", () => {
  test("gives back every plan that was recorded", () => {
    const step = fc.record({
      id: fc.constantFrom(..."abcde"),
      title: fc.constantFrom("A", "B"),
      status: fc.constantFrom("open", "done"),
    });
    const plan = fc.record({
      key: fc.constantFrom("j", "k"),
      folded: fc.boolean(),
      steps: fc.uniqueArray(step, { selector: ({ id }) => id }),
    });
    fc.assert(
      fc.property(fc.array(plan), (plans) => {
        let branch = [];
        for (const next of plans.map((fields) => ({ ...NO_PLAN, ...fields }))) {
          branch = record(branch, () => next);
          expect(replay(branch).plan).toEqual(next);
        }
      }),
      { seed: 1 },
    );
  });

  test("an entry holds the change, not the plan", () => {
    const steps = Array.from({ length: 1999 }, (_, index) => ({ title: `Step ${index}` }));
    let branch = record([], (plan) => writeSteps(plan, steps, rules).plan);
    for (const change of [updating({ id: "7", status: "done" }), updating({ title: "New" }), () => NO_PLAN]) {
      branch = record(branch, change);
      expect(JSON.stringify(branch.at(-1)).length).toBeLessThan(300);
    }
    expect(record(branch, () => NO_PLAN)).toBe(branch);
  });

  test("passes over a damaged entry", () => {
    const branch = record([], updating({ title: "A" }));
    const damaged = [null, { revision: 2, put: [{ id: 1 }] }, { revision: 2, drop: "1" }].map((data) => ({
      type: "custom",
      customType: PLAN_ENTRY,
      data,
    }));
    expect(replay([...branch, ...damaged])).toEqual(replay(branch));
  });

  test("knows which steps have seen no work", () => {
    const script = (name) => result("codemode", {}, { nestedCalls: { calls: [{ name }] } });
    const first = record([], updating({ title: "A" }));
    expect([...replay([...first, result("plan"), result("todo"), script("plan")]).untried]).toEqual(["1"]);
    expect([...replay(record([...first, script("bash")], updating({ title: "B" }))).untried]).toEqual(["2"]);
  });
});

describe("other extensions' lists", () => {
  const graph = result("todo", {
    tasks: [
      {
        id: 2,
        subject: "Label trays",
        status: "in_progress",
        description: "",
        activeForm: "labelling",
        blockedBy: [1],
        owner: "main",
        metadata: {},
      },
    ],
    nextId: 3,
  });

  test.each([
    [
      result("manage_todo_list", { todos: [{ id: 1, title: "Sort", description: "By month", status: "completed" }] }),
      { id: "1", title: "Sort", status: "done", notes: "By month" },
    ],
    [
      result("todo", { operation: "write", todos: [{ id: 1, title: "Sort", status: "not-started" }] }),
      { id: "1", title: "Sort", status: "open" },
    ],
    [graph, { id: "2", title: "Label trays", status: "in_progress", activeForm: "labelling", owner: "main" }],
    [
      {
        type: "custom",
        customType: "task-state",
        data: { tasks: [{ id: 1, subject: "Sort", status: "completed", evidence: "12 packets" }] },
      },
      { id: "1", title: "Sort", status: "done", evidence: "12 packets" },
    ],
    [
      result("todo", { tasks: [null, { id: 1 }, { subject: "Sort", status: "banana" }] }),
      { id: "2", title: "Sort", status: "open" },
    ],
  ])("are picked up: %#", (entry, step) => expect(replay([entry]).plan.steps).toEqual([step]));

  test("the last valid one wins, and our own todo results are none", () => {
    const ours = [{ todos: [{ id: "td-12345678", title: "Ours", status: "open" }] }, { total: 0, todos: [] }];
    const others = [
      ...ours.map((details) => result("todo", details)),
      result("todo", { tasks: "no" }),
      result("todo", { tasks: [] }, { isError: true }),
    ];
    expect(replay([graph, ...others]).plan.steps).toHaveLength(1);
    expect(replay([graph, result("todo", { operation: "write", todos: [] })]).plan.steps).toEqual([]);
  });

  test("become ours at the first change", () => {
    const branch = record([graph], updating({ title: "Water" }));
    expect(replay(branch, ["todo"]).plan.steps.map(({ id }) => id)).toEqual(["2", "3"]);
    expect(replay(record([graph], () => NO_PLAN)).plan.steps).toEqual([]);
  });

  test("are left alone while their tool is installed", () => expect(replay([graph], ["todo"]).plan.steps).toEqual([]));

  test("todo-widget's file is read with its map over its groups", () => {
    const groups = [
      { id: "prepare", title: "Prepare", tasks: [{ id: "prepare:sort", title: "Sort", state: "not-started" }] },
    ];
    const state = {
      projectTitle: "Spring",
      groups,
      tasks: { "prepare:sort": { state: "done" } },
      collapsedGroups: ["prepare"],
    };
    expect(planFromWidgetState(state, "k")).toMatchObject({
      title: "Spring",
      collapsed: ["Prepare"],
      steps: [{ id: "prepare:sort", group: "Prepare", status: "done" }],
    });
    expect(planFromWidgetState({}, "k").steps).toEqual([]);
  });
});

test("a change is known only to a reader who knew what it changed", () => {
  expect(knownRevision([{ revision: 1 }, { revision: 2, since: 1 }])).toBe(2);
  expect(knownRevision([{ revision: 1 }, { revision: 3, since: 2 }])).toBe(1);
  expect(knownRevision([{ revision: 2, since: 1 }])).toBeUndefined();
});

describe("reminders", () => {
  const open = record([user], updating({ title: "A" }));
  const started = record(open, updating({ id: "1", status: "in_progress" }));
  const finished = record(open, updating({ id: "1", status: "done" }));
  const talk = [user, reply("Well.")];
  const work = [user, result("edit"), reply("Done.")];
  const stale = (branch, isBetweenRuns = true) => isStale(replay(branch).plan, branch, isBetweenRuns);
  const nudged = (branch) => needsNudge(replay(branch).plan, branch);

  test("come after 3 runs or 20 tool calls, once until the plan is touched again", () => {
    expect(stale([...open, ...talk, ...talk])).toBe(false);
    expect(stale([...open, ...talk, ...talk, ...talk])).toBe(true);
    expect([19, 20].map((calls) => stale([...open, ...Array(calls).fill(result("bash"))], false))).toEqual([
      false,
      true,
    ]);
    const reminded = [...open, reminder("stale"), ...talk, ...talk, ...talk];
    expect(stale(reminded)).toBe(false);
    expect(stale([...record(reminded, updating({ title: "B" })), ...talk, ...talk, ...talk])).toBe(true);
  });

  test("come when a step in progress outlives a run that only talked", () => {
    expect([[], talk, work, [user, reply("", "aborted")]].map((run) => stale([...started, ...run]))).toEqual([
      false,
      true,
      false,
      false,
    ]);
  });

  test("never come for an empty or finished plan", () => {
    for (const branch of [[], finished])
      expect([stale([...branch, ...work, ...work, ...work]), nudged([...branch, ...work])]).toEqual([false, false]);
  });

  test("a turn is forced once for a prompt, when it did work and left the plan untouched", () => {
    expect(nudged([...open, ...work])).toBe(true);
    expect(nudged([...open, ...work, reminder("nudge"), result("edit"), reply("Done.")])).toBe(false);
    const ignored = [...work, reminder("nudge")];
    expect(nudged([...open, ...ignored, ...work])).toBe(true);
    expect(nudged([...open, ...ignored, ...ignored, ...work])).toBe(false);
    expect(nudged([...open, user, reply("Done.")])).toBe(false);
    expect(nudged([...record([...open, ...work], updating({ title: "B" })), reply("Done.")])).toBe(false);
  });

  test.each([
    ["Implemented the parser. Let me know if you need more.", true],
    ["Done: `a ? b : c` now parses, see https://example.com/x?y=1", true],
    ["実装が完了しました。", true],
    ["Listo.", true],
    ["Done. Should I deploy it?", false],
    ["完了しました。続けますか？", false],
    ["I fixed the first. Please confirm the port.", false],
    ["I haven't finished yet.", false],
    ["It was abandoned already.", false],
  ])("%j sounds finished: %s", (text, expected) => expect(soundsFinished(text)).toBe(expected));
});
