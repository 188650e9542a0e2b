import fc from "fast-check";
import { findCycle, graphOf } from "@pi-docket/domain";
import { NO_PLAN, readySteps, updateSteps, withoutSteps, writeSteps } from ".";

const rules = { needsEvidence: true, newKey: "k", sawWork: () => true };
const evidence = "npm test: 12 pass";
const write = (plan, patches, more) => writeSteps(plan, patches, { ...rules, ...more });
const update = (plan, patches, more) => updateSteps(plan, patches, { ...rules, ...more });
const planOf = (...steps) =>
  write(
    NO_PLAN,
    steps.map((step) => (typeof step === "string" ? { title: step } : step)),
  ).plan;
const rows = ({ steps }) => steps.map(({ id, title, status }) => `${id} ${title} ${status}`);
const titles = (steps) => steps.map(({ title }) => title);

describe("write", () => {
  test("names the unfinished steps that disappeared, and drops the edges to them", () => {
    const plan = planOf({ title: "A", blockedBy: ["2"] }, "B", "C", { title: "D", status: "done", evidence });
    for (const restated of [{ id: "1" }, { title: "A" }, { id: "1", title: "A", blockedBy: ["2"] }]) {
      const outcome = write(plan, [restated]);
      expect(titles(outcome.dropped)).toEqual(["B", "C"]);
      expect(outcome.plan.steps).toEqual([{ id: "1", title: "A", status: "open" }]);
    }
  });

  test("keeps what it does not restate, and asks for no evidence twice", () => {
    const plan = planOf({ title: "A", status: "done", evidence, notes: "n", owner: "me", metadata: { a: 1 } }, "B");
    expect(write(plan, [{ id: "1", title: "A", status: "done" }, { id: "2" }]).plan).toEqual(plan);
  });

  test("follows a renumbered list by its titles", () => {
    const plan = planOf("A", { title: "B", notes: "about B" }, { title: "C", blockedBy: ["2"] });
    const outcome = write(plan, [
      { id: "1", title: "B" },
      { id: "2", title: "C" },
    ]);
    expect(titles(outcome.dropped)).toEqual(["A"]);
    expect(outcome.plan.steps).toMatchObject([
      { id: "1", notes: "about B" },
      { id: "2", blockedBy: ["1"] },
    ]);
  });

  test("does not pass a finished step's status to the next job that uses its id", () => {
    const plan = planOf({ title: "A", status: "done", evidence });
    const next = write(plan, [{ id: "1", title: "Z" }], { newKey: "other" }).plan;
    expect(next).toMatchObject({ key: "other", steps: [{ id: "1", title: "Z", status: "open" }] });
    expect(next.steps[0].evidence).toBeUndefined();
  });

  test("never gives a dropped step's id to a new one", () => {
    expect(rows(write(planOf("A", "B"), [{ title: "A" }, { title: "C" }]).plan)).toEqual(["1 A open", "3 C open"]);
  });

  test("takes a title that was shown cut short for the whole", () => {
    const plan = planOf("x".repeat(300));
    expect(write(plan, [{ id: "1", title: `${"x".repeat(199)}…` }]).plan).toEqual(plan);
  });

  test("refuses duplicate ids, and more than 2,000 steps", () => {
    expect(() => planOf({ id: "a", title: "A" }, { id: "a", title: "B" })).toThrow('"a" is given twice');
    const full = planOf(...Array.from({ length: 2000 }, (_, index) => `S${index}`));
    expect(() => update(full, [{ title: "One more" }])).toThrow("limit of 2000");
  });
});

describe("update", () => {
  test("patches by id and adds the rest", () => {
    const { plan } = update(planOf("A", "B"), [
      { id: "1", status: "in_progress" },
      { id: "2", status: "in_progress" },
      { title: "C" },
      { id: "0", title: "D" },
    ]);
    expect(rows(plan)).toEqual(["1 A in_progress", "2 B in_progress", "3 C open", "4 D open"]);
  });

  test("refuses an unknown id", () => {
    expect(() => update(planOf("A"), [{ id: "9", title: "Z" }])).toThrow('no step "9". To add a step');
    expect(() => update(planOf({ id: "setup:env", title: "A" }), [{ id: "setup:emv" }])).toThrow("mean setup:env?");
  });

  test("merges metadata and clears what is unset", () => {
    const plan = planOf({ title: "A", owner: "me", metadata: { a: 1, b: 2 } });
    const [step] = update(plan, [{ id: "1", metadata: { a: null, c: 3 }, unset: ["owner"] }]).plan.steps;
    expect(step).toEqual({ id: "1", title: "A", status: "open", metadata: { b: 2, c: 3 } });
  });

  test("makes a cancelled step be reopened first", () => {
    const plan = planOf({ title: "A", status: "cancelled" });
    expect(() => update(plan, [{ id: "1", status: "in_progress" }])).toThrow("is cancelled");
    const reopened = update(plan, [
      { id: "1", status: "open" },
      { id: "1", status: "in_progress" },
    ]);
    expect(rows(reopened.plan)).toEqual(["1 A in_progress"]);
  });
});

describe("dependencies", () => {
  const plan = planOf(
    "A",
    { title: "B", blockedBy: ["1"] },
    { title: "C", blockedBy: ["1", "2"] },
    { title: "D", status: "cancelled" },
  );

  test.each([
    [{ id: "2", status: "in_progress" }, "2 is blocked by 1"],
    [{ id: "3", status: "done" }, "3 is blocked by 1, 2"],
    [{ id: "1", addBlockedBy: ["2"] }, "cycle: 1 → 2 → 1"],
    [{ id: "1", blockedBy: ["1"] }, "by itself"],
    [{ id: "1", blockedBy: ["7"] }, "7 does not exist"],
    [{ id: "1", blockedBy: ["4"] }, "4: it is cancelled"],
  ])("%j is refused", (patch, message) => expect(() => update(plan, [patch])).toThrow(message));

  test("finishing or cancelling a step reports what became ready", () => {
    expect(titles(readySteps(plan))).toEqual(["A"]);
    expect(titles(update(plan, [{ id: "1", status: "done", evidence }]).nowReady)).toEqual(["B"]);
    expect(titles(update(plan, [{ id: "1", status: "cancelled" }]).nowReady)).toEqual(["B"]);
  });

  test("one call may start a step and finish its blocker, in either order", () => {
    const outcome = update(plan, [
      { id: "2", status: "in_progress" },
      { id: "1", status: "done", evidence },
    ]);
    expect(rows(outcome.plan).slice(0, 2)).toEqual(["1 A done", "2 B in_progress"]);
  });

  test("a chain of 2,000 is checked without overflowing the stack", () => {
    const chain = planOf(...Array.from({ length: 2000 }, (_, n) => ({ title: `S${n}`, blockedBy: n ? [`${n}`] : [] })));
    expect(() => update(chain, [{ id: "1", blockedBy: ["2000"] }])).toThrow("(1990 more)");
  });

  test("steps that leave take the edges to them along", () => {
    expect(withoutSteps(plan, [plan.steps[0]]).steps.map((step) => step.blockedBy)).toEqual([
      undefined,
      ["2"],
      undefined,
    ]);
  });
});

describe("finishing", () => {
  const done = { id: "1", status: "done" };

  test("needs evidence in the same call, unless it is optional", () => {
    const plan = update(planOf("A"), [{ id: "1", evidence }]).plan;
    expect(() => update(plan, [done])).toThrow("needs evidence");
    expect(rows(update(plan, [done], { needsEvidence: false }).plan)).toEqual(["1 A done"]);
  });

  test("is unverified until work was seen and the evidence is sent again, and reopening clears both", () => {
    const { plan } = update(planOf("A"), [{ ...done, evidence }], { sawWork: () => false });
    expect(plan.steps[0].unverified).toBe(true);
    expect(write(plan, [{ ...done, evidence }]).plan.steps[0].unverified).toBe(true);
    expect(update(plan, [{ id: "1", evidence }]).plan.steps[0].unverified).toBeUndefined();
    expect(update(plan, [{ id: "1", status: "open" }]).plan.steps).toEqual([{ id: "1", title: "A", status: "open" }]);
  });

  test("the plan is reported once, and again after reopening", () => {
    let plan = planOf("A");
    const finishes = [
      { ...done, evidence },
      { id: "1", notes: "n" },
      { id: "1", status: "open" },
      { ...done, evidence },
    ].map((patch) => {
      const outcome = update(plan, [patch]);
      plan = outcome.plan;
      return outcome.finishes;
    });
    expect(finishes).toEqual([true, false, false, true]);
  });
});

test("whatever is accepted, ids are unique, edges are sound, and no unfinished step goes unnamed", () => {
  const id = fc.constantFrom("1", "2", "3", "4");
  const patch = fc.record(
    {
      id,
      title: fc.constantFrom("A", "B", "C", "D"),
      status: fc.constantFrom("open", "in_progress", "done", "cancelled"),
      blockedBy: fc.array(id, { maxLength: 1 }),
    },
    { requiredKeys: ["title"] },
  );
  const calls = fc.array(fc.tuple(fc.constantFrom(write, update), fc.array(patch, { minLength: 1, maxLength: 3 })));
  fc.assert(
    fc.property(calls, (sequence) => {
      let plan = NO_PLAN;
      for (const [change, patches] of sequence) {
        let outcome;
        try {
          outcome = change(plan, patches, { needsEvidence: false });
        } catch (error) {
          if (error.name === "TodoError") continue;
          throw error;
        }
        const { steps } = outcome.plan;
        const ids = steps.map((step) => step.id);
        expect(new Set(ids).size).toBe(ids.length);
        expect(steps.flatMap((step) => step.blockedBy ?? []).filter((blocker) => !ids.includes(blocker))).toEqual([]);
        expect(findCycle(ids, graphOf(steps))).toBeUndefined();
        const accounted = [
          ...outcome.dropped,
          ...outcome.changes.map(({ before }) => before),
          ...(change === update ? steps : []),
        ];
        for (const step of plan.steps.filter(({ status }) => status === "open" || status === "in_progress"))
          expect(accounted.map((other) => other?.id)).toContain(step.id);
        plan = outcome.plan;
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
