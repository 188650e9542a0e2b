import { findCycle, graphOf, HOUR, TodoError } from "@pi-docket/domain";
import { bareRemote, historyOf, tipOf } from "@pi-docket/e2e";
import fc from "fast-check";
import { machine, syncAll } from "../test/support";

const RUNS = Number(process.env.SYNC_RUNS ?? 4);

/** Each takes a machine, a way to pick one of its todos, a number, and what the test keeps track of. */
const STEPS = {
  add: (one, pick, n) => one.add({ title: `Todo ${n}` }),
  part: (one, pick, n) => one.add({ title: `Part ${n}`, parent: pick(n) }),
  adopt: (one, pick, n) => one.update(pick(n), { parent: pick(n >> 3) }),
  block: (one, pick, n) => one.update(pick(n), { addBlockedBy: [pick(n >> 3)] }),
  retitle: (one, pick, n) => one.update(pick(n), { title: `Title ${n}`, priority: n % 2 ? "high" : "low" }),
  tag: (one, pick, n) => one.update(pick(n), { addTags: [`t${n % 3}`], removeTags: [`t${(n + 1) % 3}`] }),
  status: (one, pick, n) =>
    one.update(pick(n), { status: ["done", "cancelled", "open", "parked", "in_progress"][(n >> 3) % 5] }),
  prune: (one) => one.prune({ all: true }),
  note(one, pick, n, { notes }) {
    const text = `<note ${notes.size}>`;
    notes.set(text, one.note(pick(n), `${text}\nsame second line`).id);
  },
  undo(one, pick, n, { notes }) {
    for (const { before, after } of one.undo().todos)
      for (const text of notes.keys())
        if (after?.notes.includes(text) && !before?.notes.includes(text)) notes.set(text, "undone");
  },
  destroy(one, pick, n, { destroyed }) {
    if (n % 2) for (const { id } of one.destroy(pick(n >> 1)).todos) destroyed.add(id);
  },
  sync: (one) => one.sync(),
};

const names = [...Object.keys(STEPS), "note", "block", "sync", "sync"];
const steps = fc.array(fc.tuple(fc.nat(2), fc.constantFrom(...names), fc.noBias(fc.nat(999))), {
  minLength: 50,
  maxLength: 60,
});

async function play(sequence) {
  const remote = bareRemote();
  const machines = [0, -7 * HOUR, 3 * HOUR].map((skew) => machine({ skew }));
  for (const title of ["One", "Two", "Three", "Four"]) machines[0].add({ title });
  for (const one of machines) await one.init(remote);
  const facts = { notes: new Map(), destroyed: new Set() };
  const seen = new Set();
  for (const [index, name, n] of sequence) {
    const one = machines[index];
    const pick = (number) => one.todos()[number % one.todos().length]?.id;
    try {
      await STEPS[name](one, pick, n, facts);
    } catch (error) {
      if (!(error instanceof TodoError) || error.code === "IO") throw error;
    }
    for (const { id } of one.todos()) seen.add(id);
  }
  await syncAll(...machines, ...machines);
  return { remote, machines, seen, ...facts };
}

/** A claim names its machine everywhere but there, and each machine times it by its own clock. */
const comparable = (one) => one.todos().map(({ ownerMachine, claimedAt, ...todo }) => todo);

test("three machines with skewed clocks converge, and lose and double nothing", async () => {
  const met = { notes: 0, destroyed: 0, conflicts: 0 };
  const property = fc.asyncProperty(steps, async (sequence) => {
    const { remote, machines, seen, notes, destroyed } = await play(sequence);
    const todos = comparable(machines[0]);
    for (const one of machines) expect(comparable(one)).toEqual(todos);
    const ids = todos.map(({ id }) => id);
    expect(ids).toEqual([...seen].filter((id) => !destroyed.has(id)).sort());
    expect(findCycle(ids, graphOf(todos))).toBeUndefined();

    const text = todos.map((todo) => todo.notes).join("\n");
    const history = historyOf(remote);
    for (const [note, id] of notes) {
      expect([note, text.split(`${note}\n  same second line`).length - 1]).toEqual([note, Number(ids.includes(id))]);
      if (destroyed.has(id)) expect(history).not.toContain(note);
    }
    met.notes += notes.size;
    met.destroyed += destroyed.size;
    met.conflicts += text.split("[sync]").length - 1;
    const tip = tipOf(remote);
    await syncAll(...machines);
    expect(tipOf(remote)).toBe(tip);
  });
  await fc.assert(property, { seed: 15, numRuns: RUNS, endOnFailure: true });
  expect(Math.min(...Object.values(met))).toBeGreaterThan(0);
}, 600_000);
