import { scratch } from "@pi-docket/e2e";
import { isTold, knowledgeFrom } from "@pi-docket/prompt";
import fc from "fast-check";
import { openBacklog } from ".";

function conversation(seed = []) {
  const dir = scratch();
  const [person, model] = [openBacklog({ dir }), openBacklog({ dir, actor: "model" })];
  const ids = person.addMany(seed.map((title) => ({ title }))).map(({ id }) => id);
  const history = [model.block().told];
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
  expect(text.length).toBeLessThan(300);
  expect(news()).toBeUndefined();
});

test("the model's own result does not hide what another agent did to the todo just before", () => {
  const { dir, model, history, ids, news } = conversation(["A"]);
  openBacklog({ dir, actor: "other" }).start(ids[0]);
  history.push(model.toldAbout([model.note(ids[0], "Seen")]));
  expect(news()).toContain("held by other");
  expect(news()).toBeUndefined();
});

test("whatever a session file claims that the model was told, one update settles it", () => {
  const { model, history, ids, news } = conversation(["A", "B"]);
  const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.nat(3), fc.constant({ toString: 0 }));
  const rows = fc.array(fc.tuple(fc.oneof(fc.constantFrom(...ids), fc.string(), value), value), { maxLength: 3 });
  const told = fc.record({ seq: value, total: fc.nat(3), rows, replaces: value }, { requiredKeys: ["total", "rows"] });
  fc.assert(
    fc.property(fc.array(fc.oneof(told, value), { maxLength: 3 }), (claims) => {
      history.splice(0, Infinity, model.block().told, ...claims.filter(isTold));
      expect(news() ?? "").not.toMatch(/(?!\n)\p{Cc}/u);
      expect(news()).toBeUndefined();
    }),
    { seed: 1, numRuns: 500 },
  );
});
