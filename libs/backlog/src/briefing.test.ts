import { scratch } from "@pi-docket/e2e";
import { isTold, knowledgeFrom } from "@pi-docket/prompt";
import fc from "fast-check";
import { openBacklog } from ".";

function conversation(seed = []) {
  const dir = scratch();
  const [person, model] = [openBacklog({ dir }), openBacklog({ dir, actor: "model" })];
  const ids = person.addMany(seed.map((title) => ({ title }))).map(({ id }) => id);
  const history = [model.opening().told];
  const news = () => {
    const update = model.newsFor(knowledgeFrom(history));
    if (update) history.push(update.told);
    return update?.text;
  };
  return { dir, person, model, history, ids, news };
}

test("the person's change is told once, even when the row does not show it", () => {
  const { person, ids, news } = conversation(["A", "B"]);
  expect(news()).toBeUndefined();
  person.update(ids[0], { tags: ["ops"] });
  person.park(ids[1]);
  expect(news()).toBe(
    `Open TODOs changed, now 1. Only the changes:\n- [${ids[0]}] (med) A (by the user)\n- [${ids[1]}] parked: B (by the user)`,
  );
  expect(news()).toBeUndefined();
});

test("a note is told as one, and its writer is not credited with the todo's status", () => {
  const { dir, person, ids, news } = conversation(["A", "B"]);
  openBacklog({ dir, actor: "other" }).complete(ids[1]);
  person.noteMany(ids, "See the log");
  expect(news().split("\n").slice(1)).toEqual([
    `- [${ids[0]}] (med) • A (notes changed by the user)`,
    `- [${ids[1]}] done: B (by other, notes changed by the user)`,
  ]);
});

test("work that came and went between two requests, and pruning, are not news", () => {
  const { dir, person, news } = conversation(["A"]);
  const other = openBacklog({ dir, actor: "other" });
  other.complete(other.add({ title: "Brief" }).id);
  person.prune({ all: true });
  expect(news()).toBeUndefined();
});

test("many changes are told as a fresh block, which stays short", () => {
  const { person, news } = conversation();
  person.addMany(Array.from({ length: 500 }, (_, index) => ({ title: `T${index}` })));
  const text = news();
  expect(text).toMatch(/replaces the earlier list\.\n## Open TODOs \(500\)/);
  expect(text.length).toBeLessThan(500);
  expect(news()).toBeUndefined();
});

test("the model's own result does not hide what another agent did to the todo just before", () => {
  const { dir, model, history, ids, news } = conversation(["A"]);
  openBacklog({ dir, actor: "other" }).start(ids[0]);
  model.note(ids[0], "Seen");
  history.push(model.toldByOwnChanges(knowledgeFrom(history)));
  expect(news()).toContain("held by other");
  expect(news()).toBeUndefined();
});

test("whatever a session file claims that the model was told, one update settles it", () => {
  const { model, history, ids, news } = conversation(["A", "B"]);
  const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.nat(3), fc.constant({ toString: 0 }));
  const rows = fc.array(fc.tuple(fc.oneof(fc.constantFrom(...ids), fc.string(), value), value), { maxLength: 3 });
  const told = fc.record(
    { seq: value, ownSeq: value, today: value, total: fc.nat(3), rows, replaces: value },
    { requiredKeys: ["total", "rows"] },
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(told, value), { maxLength: 3 }), (claims) => {
      history.splice(0, Infinity, model.opening().told, ...claims.filter(isTold));
      expect(news() ?? "").not.toMatch(/(?!\n)\p{Cc}/u);
      expect(news()).toBeUndefined();
    }),
    { seed: 1, numRuns: 500 },
  );
});

describe("the block", () => {
  const titlesIn = (text) =>
    [...text.matchAll(/^- \[.*?\] \(\w+\)(?: ⏵)? (.*?)(?: \(\w+\))?(?: · .*)?$/gm)].map((row) => row[1]);

  test("over the cap has ten: the urgent, work in hand, then this project's", () => {
    const dir = scratch();
    const [person, model] = [openBacklog({ dir }), openBacklog({ dir, actor: "model", project: "here" })];
    person.addMany(Array.from({ length: 20 }, () => ({ title: "General", priority: "high" })));
    person.addMany([
      { title: "Here", project: "here", priority: "low" },
      { title: "Late", due: "yesterday" },
      { title: "Critical", priority: "critical" },
      { title: "Both", priority: "critical", due: "yesterday" },
      { title: "Theirs", status: "in_progress" },
    ]);
    model.add({ title: "Mine", status: "in_progress" });
    const { text } = model.block();
    expect(titlesIn(text)).toEqual(["Both", "Critical", "Late", "Mine", "Theirs", "Here", ...Array(4).fill("General")]);
    expect(text).toMatch(/^## Open TODOs \(26\)\n[^]*\n16 more: /);
  });

  test("shows a parent in place of its parts, but for one that is more urgent or the reader's", () => {
    const { person, model, news } = conversation();
    const parts = [{ title: "A" }, { title: "B" }, { title: "C" }, { title: "Late", due: "yesterday" }];
    const [, a, b] = person.addMany(parts, { under: { title: "Epic" } });
    expect(titlesIn(news()).map((title) => title.replace(" (by the user)", ""))).toEqual(["Epic", "Late"]);
    person.complete(a.id);
    model.start(b.id);
    expect(titlesIn(model.block().text)).toEqual(["Late", "B", "Epic"]);
    expect(model.block().text).toContain("Epic · 1/4 parts");
  });
});

test("the date is told once, and again when the day changes", () => {
  let now = new Date("2027-01-04T23:00");
  const model = openBacklog({ dir: scratch(), actor: "model", project: "shop", clock: () => now });
  const { text, told } = model.opening();
  expect(text).toBe("Today is Monday 2027-01-04. Todo project: shop.\n");
  expect(model.newsFor(knowledgeFrom([told]))).toBeUndefined();
  now = new Date("2027-01-05T00:01");
  const update = model.newsFor(knowledgeFrom([told]));
  expect(update.text).toBe("Today is Tuesday 2027-01-05. Todo project: shop.");
  expect(model.newsFor(knowledgeFrom([told, update.told]))).toBeUndefined();
});

test("no change of the model's own comes back as news, whatever follows from it", () => {
  const steps = {
    add: (model, a) => model.add({ title: "New", blockedBy: [a], project: "p" }),
    epic: (model, a) => model.addMany([{ title: "X" }, { title: "Y" }], { under: { title: "Epic", parent: a } }),
    block: (model, a, b) => model.update(a, { addBlockedBy: [b] }),
    join: (model, a, b) => model.update(a, { parent: b }),
    raise: (model, a) => model.update(a, { priority: "critical" }),
    complete: (model, a) => model.complete(a),
    cancel: (model, a) => model.cancel(a),
    park: (model, a) => model.park(a),
    restore: (model, a) => model.restore(a),
    next: (model) => model.next(),
    undo: (model) => model.undo(),
    rename: (model) => model.renameProject("p", "q"),
    prune: (model) => model.prune({ all: true }),
    clear: (model) => model.clear("parked"),
  };
  const step = fc.tuple(fc.constantFrom(...Object.keys(steps)), fc.nat(), fc.nat());
  const property = fc.property(
    fc.constantFrom(4, 16),
    fc.array(step, { minLength: 12, maxLength: 16 }),
    (size, plan) => {
      const { model, history, news } = conversation(Array.from({ length: size }, (_, index) => `T${index}`));
      for (const [name, ...picks] of plan) {
        const { todos } = model.list({ status: "all", limit: Infinity });
        try {
          steps[name](model, ...picks.map((pick) => todos[pick % todos.length]?.id));
        } catch (error) {
          if (!error.code) throw error;
        }
        history.push(...[model.toldByOwnChanges(knowledgeFrom(history))].filter(Boolean));
        expect(news()).toBeUndefined();
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
});
