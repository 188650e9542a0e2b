import { advance, deltaIn, isPlan, NO_PLAN, PLAN_ENTRY, planFromWidgetState, replay } from "@pi-docket/plan";
import fc from "fast-check";
import { pageOfPlan, planUpdate, stepsText } from ".";

const junk = fc.jsonValue({ maxDepth: 1 });
const mostly = (arbitrary) => fc.oneof({ arbitrary, weight: 12 }, junk);
const some = (item) => mostly(fc.array(item, { maxLength: 3 }));
const shaped = (fields, requiredKeys = []) => mostly(fc.record(fields, { requiredKeys }));

const id = mostly(fc.constantFrom("1", "2", "__proto__", "\x1b[2J"));
const text = mostly(fc.constantFrom("A", " ", "a\n## b", "</docket>", "\x1b]0;x\x07"));
const status = mostly(fc.constantFrom("open", "in_progress", "done"));
const steps = some(shaped({ id, title: text, status, blockedBy: some(id), group: text }, ["id", "title", "status"]));
const head = mostly(text.map((title) => ({ ...NO_PLAN, key: "k", title })));
const cause = { by: mostly(fc.constant("person")), action: mostly(fc.constantFrom("done", "clear")) };
const delta = shaped({ ...cause, revision: fc.nat(3), head, put: steps, drop: some(id), order: some(id) }, [
  "revision",
]);
const list = shaped({ operation: junk, tasks: steps, todos: steps, nextId: junk });
const entry = fc.oneof(
  delta.map((data) => ({ type: "custom", customType: PLAN_ENTRY, data })),
  list.map((data) => ({ type: "custom", customType: "task-state", data })),
  list.map((details) => ({ type: "message", message: { role: "toolResult", toolName: "todo", details } })),
);

function expectSound(plan, missed = []) {
  expect(isPlan(plan)).toBe(true);
  const shown = [planUpdate(plan, missed, "plan"), pageOfPlan(plan).text, stepsText(plan.steps, plan)].join("\n");
  expect(shown).not.toMatch(/(?!\n)\p{Cc}|<\/|^#/mu);
}

test("any entries, ours or another extension's, give a plan that stays text and can be recorded", () => {
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 4 }), (branch) => {
      const state = replay(branch);
      expectSound(
        state.plan,
        branch.flatMap((each) => deltaIn(each) ?? []),
      );
      const next = { ...state.plan, folded: !state.plan.folded };
      const { delta: data } = advance(state, next, { by: "person", action: "arrange" });
      expect(replay([...branch, { type: "custom", customType: PLAN_ENTRY, data }]).plan.steps).toEqual(next.steps);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test("so does any state file of todo-widget", () => {
  const groups = some(shaped({ id, title: text, tasks: steps }));
  fc.assert(
    fc.property(shaped({ projectTitle: text, groups, tasks: junk, collapsedGroups: some(id) }), (state) =>
      expectSound(planFromWidgetState(state, "k")),
    ),
    { seed: 1, numRuns: 500 },
  );
});
