import { appendFileSync, rmSync, statSync } from "node:fs";
import fc from "fast-check";
import { AT, idsOf, open, project, todo } from "../test/support";
import { linesBackwards } from "./lines";
import { takeLock } from "./lock";

const JOURNAL = "todo-journal.jsonl";
const MB = 1 << 20;
const seqs = ({ store }) => store.read((view) => [...view.entriesAfter(0)].map(({ seq }) => seq));
const entry = (seq, ...changes) => `${JSON.stringify({ seq, at: AT, actor: "dead", op: "change", changes })}\n`;
const added = (record) => ({ in: "live", key: record.id, before: null, after: record });

test("records who changed what, before and after", () => {
  const { put, store } = open();
  const renamed = todo("a", { title: "New" });
  put("a");
  put(renamed);
  expect(store.read((view) => [...view.entriesAfter(1)])).toEqual([
    { seq: 2, at: AT, actor: "tester", op: "change", changes: [{ ...added(renamed), before: todo("a") }] },
  ]);
});

test("stays within its bound, and every file can still be rebuilt after each trim", () => {
  const writer = open();
  writer.put("first", "archived");
  writer.archive("archived");
  writer.change((tx) => tx.projects.put(project("p", 3)));
  const sizes = [];
  for (let round = 0; round < 300; round++) {
    writer.put(todo("big", { notes: String(round).padEnd(MB / 80) }), `added-${round}`);
    sizes.push(statSync(writer.path(JOURNAL)).size);
  }
  expect(Math.max(...sizes)).toBeLessThan(4.7 * MB);
  expect(sizes.filter((size, index) => size < sizes[index - 1]).length).toBeGreaterThan(1);
  expect(seqs(writer).slice(0, 100)).toEqual(Array.from({ length: 100 }, (_, index) => 303 - index));

  const state = ({ store }) => store.read(({ live, archive, projects }) => [live.all(), archive.all(), projects.all()]);
  const before = state(writer);
  for (const name of ["todo.json", "todo-archive.json", "projects.json"]) writer.write(name, "");
  expect(state(open(writer.dir))).toEqual(before);
});

test("keeps an entry larger than the bound through any housekeeping, until a hundred changes have followed", () => {
  const writer = open();
  writer.put(todo("huge", { notes: "x".repeat(5 * MB) }));
  writer.archive("huge");
  const keepHouse = (id) =>
    writer.store.transact(
      { actor: "docket", op: "housekeeping", automatic: true },
      () => new Date(AT),
      (tx) => tx.live.put(todo("kept", { notes: id.padEnd(MB / 64) })),
    );
  for (let round = 0; round < 150; round++) keepHouse(String(round));
  expect(seqs(writer).slice(-2)).toEqual([2, 1]);
  expect(seqs(writer).length).toBeLessThan(152);
  for (let round = 0; round < 400; round++) writer.put(todo("kept", { notes: String(round).padEnd(MB / 128) }));
  expect(seqs(writer)).not.toContain(1);
});

test("the ids that were destroyed outlast the journal, and a transaction can destroy and change at once", () => {
  const { dir, put, change, path, live, store } = open();
  put("a", "b");
  change((tx) => {
    tx.destroy("a");
    tx.destroy("never here");
    tx.live.put(todo("b", { title: "Changed" }));
  });
  expect(live()).toEqual([todo("b", { title: "Changed" })]);
  expect(store.read((view) => [...view.entriesAfter(1)])).toMatchObject([{ changes: [{ key: "b" }] }]);
  rmSync(path(JOURNAL));
  expect(open(dir).store.read((view) => [...view.destroyedIds()])).toEqual(["a", "never here"]);
});

test("a file's lines come back last first, whatever their lengths", () => {
  const { write, path } = open();
  const line = fc
    .oneof(fc.nat(3), fc.integer({ min: 2040, max: 2050 }), fc.nat(30_000))
    .map((length) => "x".repeat(length));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 8 }), (lines) => {
      const text = lines.join("\n");
      write("lines", text);
      expect([...linesBackwards(path("lines"))].map(String).reverse()).toEqual(text.match(/.*\n|.+/g) ?? []);
    }),
    { seed: 4, numRuns: 200 },
  );
});

describe("after a writer died", () => {
  test("the next reader completes its committed entry, and the document's updatedAt moves on", () => {
    const { put, path, live, text } = open();
    put("a");
    const { updatedAt } = JSON.parse(text());
    appendFileSync(path(JOURNAL), entry(2, added(todo("b"))));
    expect(idsOf(live())).toEqual(["a", "b"]);
    expect(JSON.parse(text()).updatedAt > updatedAt).toBe(true);
  });

  test("a line cut short is dropped, and its number used again", () => {
    const store = open();
    store.put("a");
    appendFileSync(store.path(JOURNAL), entry(2, added(todo("torn"))).trimEnd());
    store.put("b");
    expect([idsOf(store.live()), seqs(store)]).toEqual([
      ["a", "b"],
      [2, 1],
    ]);
  });

  test("a record edited by hand since then keeps both changes", () => {
    const { put, path, edit, live } = open();
    put("a", "b");
    const finish = (id) => ({ ...added(todo(id, { status: "done" })), before: todo(id) });
    appendFileSync(path(JOURNAL), entry(2, finish("a"), finish("b")));
    edit(({ todos }) => (todos[0].title = "By hand"));
    expect(live()).toEqual([todo("a", { title: "By hand", status: "done" }), todo("b", { status: "done" })]);
  });

  test("its change is kept beside an edit by hand that takes back an earlier one", () => {
    const { put, path, edit, live } = open();
    const urgent = todo("a", { priority: "high" });
    put("a");
    put(urgent);
    appendFileSync(path(JOURNAL), entry(3, { ...added({ ...urgent, status: "done" }), before: urgent }));
    edit(({ todos }) => (todos[0].priority = "med"));
    expect(live()).toEqual([todo("a", { status: "done" })]);
  });

  test("an entry whose record was garbled is not applied", () => {
    const { put, path, live } = open();
    put("a");
    appendFileSync(path(JOURNAL), entry(2, added(todo("b", { status: "opem" }))));
    expect(live()).toEqual([todo("a")]);
  });
});

test("while a writer is at work, a new process knows the history up to its last transaction", () => {
  const { dir, put, change, path } = open();
  put("a");
  change((tx) => {
    tx.entry.reaped = 2;
    tx.live.put(todo("b"));
  });
  const release = takeLock(path("todo.lock"));
  appendFileSync(path(JOURNAL), entry(3, added(todo("c", { notes: "x".repeat(100_000) }))));
  const reader = open(dir);
  expect([reader.store.read(({ seq }) => seq), seqs(reader), reader.store.reapedCount()]).toEqual([2, [2, 1], 2]);
  release();
});

test("without the journal, the todos stay, and can be rebuilt again after the next write", () => {
  const { put, path, write, live, notices } = open();
  put("a");
  rmSync(path(JOURNAL));
  put("b");
  expect(notices()).toEqual([]);
  write("todo.json", "");
  expect(idsOf(live())).toEqual(["a", "b"]);
});
