import { DAY, findCycle, graphOf, isFinished, TodoError } from "@pi-docket/domain";
import { scratch } from "@pi-docket/e2e";
import fc from "fast-check";
import { openBacklog } from ".";

function open() {
  let time = Date.parse("2027-01-04T12:00:00Z");
  const dir = scratch();
  const backlog = openBacklog({ dir, clock: () => new Date(time++) });
  const epic = (title, parts, options?) =>
    backlog.addMany(
      parts.map((part) => ({ title: part })),
      { under: { title, ...options }, ordered: options?.ordered },
    );
  const titles = (filter?) => backlog.list(filter).todos.map(({ title }) => title);
  return { backlog, epic, titles, pass: (days) => (time += days * DAY), dir, ready: () => titles({ status: "ready" }) };
}

test("a todo with unfinished parts is not ready and cannot be completed, until the last one reports it", () => {
  const { backlog, epic, ready } = open();
  const [parent, design, build] = epic("Epic", ["Design", "Build"], { ordered: true, project: "api" });
  expect(build).toMatchObject({ parent: parent.id, blockedBy: [design.id], project: "api" });
  expect(ready()).toEqual(["Design"]);
  expect(() => backlog.complete(parent.id)).toThrow("has 2 unfinished parts");
  expect(backlog.updateMany([design.id], { status: "done" }).ready).toEqual([build]);
  expect(backlog.detail(parent.id).progress[parent.id]).toEqual({ done: 1, total: 2 });
  expect(backlog.updateMany([build.id], { status: "done" }).ready).toEqual([parent]);
});

test("a part waits while an ancestor is blocked or parked", () => {
  const { backlog, epic, ready } = open();
  const blocker = backlog.add({ title: "Blocker" });
  const [top, middle] = epic("Top", ["Middle"], { blockedBy: [blocker.id] });
  const leaf = backlog.add({ title: "Leaf", parent: middle.id });
  expect(ready()).toEqual(["Blocker"]);
  expect(() => backlog.start(leaf.id)).toThrow(`is a part of ${top.id}, which is blocked`);
  expect(backlog.updateMany([blocker.id], { status: "done" }).ready).toEqual([leaf]);
  backlog.park(top.id);
  expect(backlog.next()).toBeUndefined();
});

test("a part ranks with its ancestors' urgency, and is listed under its parent", () => {
  const { backlog, epic, ready, titles } = open();
  backlog.add({ title: "High", priority: "high" });
  const [, part] = epic("Critical", ["Of critical"], { priority: "critical" });
  epic("Late", ["Of late"], { priority: "low", due: "2020-01-01" });
  expect(ready()).toEqual(["Of late", "Of critical", "High"]);
  expect(titles()).toEqual(["Late", "Of late", "Critical", "Of critical", "High"]);
  expect(backlog.list().depths[part.id]).toBe(1);
});

test("among the parts of an urgent todo, their own priority decides", () => {
  const { backlog, epic, ready } = open();
  const [, low, , high] = epic("Critical", ["Low", "Med", "High"], { priority: "critical" });
  backlog.update(low.id, { priority: "low" });
  backlog.update(high.id, { priority: "high" });
  expect(ready()).toEqual(["High", "Med", "Low"]);
  expect(backlog.next().title).toBe("High");
});

test("cancelling and restoring a parent take its parts along, in one change", () => {
  const { backlog, epic } = open();
  const todos = epic("Epic", ["Done", "Dropped before", "Open"]);
  const [parent, done, dropped] = todos;
  const statuses = () => todos.map(({ id }) => backlog.get(id).status);
  backlog.complete(done.id);
  backlog.cancel(dropped.id);
  backlog.cancel(parent.id);
  expect(statuses()).toEqual(["cancelled", "done", "cancelled", "cancelled"]);
  backlog.undo();
  expect(statuses()).toEqual(["open", "done", "cancelled", "open"]);

  backlog.cancel(parent.id);
  backlog.prune({ all: true });
  backlog.restore(parent.id);
  expect(statuses()).toEqual(["open", "done", "cancelled", "open"]);
  expect(backlog.detail(parent.id).progress[parent.id]).toEqual({ done: 1, total: 2 });
});

test("a finished todo has no unfinished part: a restored one reopens it, and a new one is refused", () => {
  const { backlog, epic } = open();
  const [parent, part] = epic("Epic", ["Part"]);
  backlog.updateMany([parent.id, part.id], { status: "done" });
  expect(() => backlog.add({ title: "Late", parent: parent.id })).toThrow("until it is restored");
  backlog.restore(part.id);
  expect(backlog.get(parent.id).status).toBe("open");
});

test("a moved todo takes the parts that were in its project", () => {
  const { backlog, epic } = open();
  const [parent, same, other] = epic("Epic", ["Same", "Other"], { project: "api" });
  backlog.update(other.id, { project: "web" });
  backlog.update(parent.id, { project: "core" });
  expect([same, other].map(({ id }) => backlog.get(id).project)).toEqual(["core", "web"]);
});

test("a loop through parents and blockers is refused", () => {
  const { backlog, epic } = open();
  const [parent, part] = epic("Epic", ["Part"]);
  expect(() => backlog.update(parent.id, { parent: part.id })).toThrow("cycle");
  expect(() => backlog.update(parent.id, { blockedBy: [part.id] })).toThrow("cycle");
  expect(() => backlog.update(part.id, { blockedBy: [parent.id] })).toThrow("cycle");
  expect(() => backlog.update(part.id, { parent: part.id })).toThrow("a part of itself");
});

test("a done part stays out of the archive for as long as its parent does", () => {
  const { backlog, epic, titles } = open();
  const [parent, done, dropped, last] = epic("Epic", ["Done", "Dropped", "Last"]);
  backlog.complete(done.id);
  backlog.cancel(dropped.id);
  expect(backlog.prune({ all: true })).toMatchObject([{ title: "Dropped" }]);
  expect(backlog.clear("done")).toEqual([]);
  backlog.updateMany([last.id, parent.id], { status: "done" });
  backlog.prune({ all: true });
  expect(titles({ status: "all" })).toEqual([]);
});

test("a part whose parent is destroyed stands alone", () => {
  const { backlog, epic, ready } = open();
  const [parent, part] = epic("Epic", ["Part"]);
  backlog.park(parent.id);
  backlog.hardPrune(backlog.previewHardPrune({ box: "parked", all: true }));
  expect(ready()).toEqual(["Part"]);
  expect(backlog.get(part.id).parent).toBeUndefined();
});

test("health takes a todo and its parts as one piece of work, and finds a loop made by hand", () => {
  const { backlog, epic, pass } = open();
  const [parent, first] = epic("Epic", ["First", "Second"]);
  pass(40);
  expect(backlog.health()).toMatchObject({ active: { stale_30d: 1 }, orphan: { ids: [parent.id] } });
  backlog.note(first.id, "Still at it");
  expect(backlog.health().flags).toEqual([]);

  const store = backlog.loadStore();
  store.todos[0].blockedBy = [first.id];
  backlog.saveStore(store);
  expect(backlog.health().flags).toEqual(["LOOP"]);
});

test("an undo never leaves a finished todo with an unfinished part, or stops another agent's work", () => {
  const { dir, epic } = open();
  const [alice, bob] = ["alice", "bob"].map((actor) => openBacklog({ dir, actor }));
  const [parent, part] = epic("Epic", ["Part"]);
  alice.start(part.id);
  expect(() => bob.undo({ seq: bob.history().activity[0].seq })).toThrow("is held by alice");
  alice.complete(part.id);
  bob.complete(parent.id);
  expect(() => alice.undo()).toThrow("would be done with an unfinished part");
});

test.each([
  ["a chain", (index) => `td-${index - 1}`],
  ["one parent", () => "td-0"],
])("%s of 10,000 parts is added, listed, cancelled and restored", (_, parentOf) => {
  const { backlog } = open();
  const parts = Array.from({ length: 10_000 }, (_, n) => ({
    id: `td-${n + 1}`,
    title: "Part",
    parent: parentOf(n + 1),
  }));
  backlog.addMany([{ id: "td-0", title: "Top" }, ...parts]);
  expect(backlog.list()).toMatchObject({ total: 10_001, todos: { 0: { id: "td-0" }, 1: { id: "td-1" } } });
  expect(backlog.updateMany(["td-0"], { status: "cancelled" }).changes).toHaveLength(10_001);
  backlog.restore("td-10000");
  expect(backlog.next().id).toBe("td-10000");
});

test("a batch with one id twice, or an id that is not text, is refused", () => {
  const { backlog, titles } = open();
  const twice = ["A", "B"].map((title) => ({ id: "td-same", title }));
  expect(() => backlog.addMany(twice)).toThrow("Two todos have the id");
  expect(() => backlog.addMany([{ id: 42, title: "A" }])).toThrow("An id must be");
  expect(titles()).toEqual([]);
});

test("no sequence of edits makes a loop, or leaves work that can never become ready", () => {
  const kinds = ["parent", "parent", "block", "block", "done", "cancel", "restore", "prune", "undo", "undoSome"];
  const edits = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat(5), fc.nat(5)), { minLength: 15, maxLength: 30 });
  const counts = { made: 0, refused: 0 };
  fc.assert(
    fc.property(edits, (steps) => {
      const { backlog } = open();
      const ids = backlog.addMany([..."ABCDEF"].map((title) => ({ title }))).map(({ id }) => id);
      const run = {
        parent: (a, b) => backlog.update(ids[a], { parent: ids[b] }),
        block: (a, b) => backlog.update(ids[a], { addBlockedBy: [ids[b]] }),
        done: (a) => backlog.complete(ids[a]),
        cancel: (a) => backlog.cancel(ids[a]),
        restore: (a) => backlog.restore(ids[a]),
        prune: () => backlog.prune({ all: true }),
        undo: () => backlog.undo(),
        undoSome: (a, b) => backlog.undo({ seq: 1 + a * 3 + b }),
      };
      for (const [kind, a, b] of steps) {
        try {
          run[kind](a, b);
          counts.made++;
        } catch (error) {
          if (!(error instanceof TodoError)) throw error;
          counts.refused++;
        }
      }
      const unfinished = () => ids.map((id) => backlog.get(id)).filter((todo) => !isFinished(todo));
      expect(findCycle(ids, graphOf(unfinished()))).toBeUndefined();
      const isStranded = ({ parent }) => parent && isFinished(backlog.get(parent));
      expect(unfinished().filter(isStranded)).toEqual([]);
      for (let todo = backlog.next(); todo; todo = backlog.next()) backlog.complete(todo.id);
      expect(unfinished()).toEqual([]);
    }),
    { seed: 13, numRuns: 40 },
  );
  expect(counts.made).toBeGreaterThan(counts.refused);
  expect(counts.refused).toBeGreaterThan(50);
});
