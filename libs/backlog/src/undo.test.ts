import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch, writeTodos } from "@pi-docket/e2e";
import { openBacklog } from "./open-backlog";

function open() {
  const dir = scratch();
  return { dir, person: openBacklog({ dir }), agent: openBacklog({ dir, actor: "agent" }) };
}
const lastSeq = (backlog) => backlog.history().activity[0].seq;

test("the person undoes their own last change, not an agent's later one", () => {
  const { person, agent } = open();
  const [wrong, other] = person.addMany([{ title: "Wrong" }, { title: "Other" }]);
  person.cancel(wrong.id);
  agent.complete(other.id);
  person.undo();
  expect([person.get(wrong.id).status, person.get(other.id).status]).toEqual(["open", "done"]);
});

test("a number names any change, an undo included, and each only once", () => {
  const { person, agent } = open();
  const { id } = person.add({ title: "Task" });
  agent.complete(id);
  const completed = lastSeq(person);
  person.undo({ seq: completed });
  const undone = lastSeq(person);
  expect(person.get(id).status).toBe("open");
  expect(() => person.undo({ seq: completed })).toThrow(`already undone, by change ${undone}`);
  person.undo({ seq: undone });
  expect(person.get(id).status).toBe("done");
  expect(agent.undo().seq).toBe(completed);
  expect(() => person.undo({ seq: 99 })).toThrow("no change 99");
});

test("a damaged entry stops undo, rather than letting it reverse the change before", () => {
  const { dir, person } = open();
  const first = person.add({ title: "First" });
  person.add({ title: "Second", priority: "high" });
  const journal = join(dir, "todo-journal.jsonl");
  writeFileSync(journal, readFileSync(journal, "utf8").replace('"high"', '"hgih"'));
  expect(() => person.undo()).toThrow("an entry in the journal is damaged");
  expect(person.get(first.id).status).toBe("open");
});

test("a change whose todo has been destroyed is refused, and the one before it stands", () => {
  const { person, agent } = open();
  const { id } = person.add({ title: "A" });
  agent.update(id, { title: "A, edited" });
  agent.add({ title: "B", tags: ["b"] });
  person.hardPrune(person.previewHardPrune({ box: "active", all: true, tags: ["b"] }));
  expect(() => agent.undo()).toThrow("a hard prune has since destroyed");
  expect(person.get(id).title).toBe("A, edited");
  expect(person.history().activity.map(({ op }) => op)).toEqual(["hard prune", "update", "add"]);
});

test("a merge of 10,000 todos can be undone after a session has ended", () => {
  const { dir, person, agent } = open();
  writeTodos(dir, [...Array(10_000).fill({ project: "old" }), { id: "held", project: "new" }]);
  agent.start("held");
  person.renameProject("old", "new");
  agent.release();
  expect(person.undo().todos).toHaveLength(10_000);
  expect(person.list({ project: "old" }).total).toBe(10_000);
});

test("the history gives an actor's readable name", () => {
  const { person } = open();
  const { id } = person.add({ title: "Task" });
  person.context().store.transact(
    { actor: "s1", by: "pi@fix-login", op: "update" },
    () => new Date(),
    ({ live }) => live.put({ ...live.get(id), title: "Renamed" }),
  );
  expect(person.history().activity[0]).toMatchObject({ actor: "s1", by: "pi@fix-login" });
});
