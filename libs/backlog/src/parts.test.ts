import { findCycle, graphOf, isFinished, TodoError } from "@pi-docket/domain";
import { scratch } from "@pi-docket/e2e";
import fc from "fast-check";
import { openBacklog } from ".";

function open() {
  let time = Date.parse("2027-01-04T12:00:00Z");
  const backlog = openBacklog({ dir: scratch(), clock: () => new Date(time++) });
  const epic = (title, parts, options?) =>
    backlog.addMany(
      parts.map((part) => ({ title: part })),
      { under: { title, ...options }, ordered: options?.ordered },
    );
  const titles = (filter?) => backlog.list(filter).todos.map(({ title }) => title);
  return { backlog, epic, titles, ready: () => titles({ status: "ready" }) };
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
      for (let todo = backlog.next(); todo; todo = backlog.next()) backlog.complete(todo.id);
      expect(unfinished()).toEqual([]);
    }),
    { seed: 13, numRuns: 60 },
  );
  expect(counts.made).toBeGreaterThan(counts.refused);
  expect(counts.refused).toBeGreaterThan(50);
});
