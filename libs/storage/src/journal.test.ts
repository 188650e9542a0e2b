import { appendFileSync, rmSync, statSync } from "node:fs";
import { AT, idsOf, open, project, todo } from "../test/support";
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
  for (let round = 0; round < 70; round++) {
    writer.put(todo("big", { notes: String(round).padEnd(MB / 16) }), `added-${round}`);
    sizes.push(statSync(writer.path(JOURNAL)).size);
  }
  expect(Math.max(...sizes)).toBeLessThan(4.3 * MB);
  expect(sizes.filter((size, index) => size < sizes[index - 1]).length).toBeGreaterThan(1);
  expect(seqs(writer).slice(0, 15)).toEqual(Array.from({ length: 15 }, (_, index) => 73 - index));

  const state = ({ store }) => store.read(({ live, archive, projects }) => [live.all(), archive.all(), projects.all()]);
  const before = state(writer);
  for (const name of ["todo.json", "todo-archive.json", "projects.json"]) writer.write(name, "");
  expect(state(open(writer.dir))).toEqual(before);
});

test("keeps an entry larger than the bound until the next write, so that it can be undone", () => {
  const store = open();
  store.put(todo("huge", { notes: "x".repeat(5 * MB) }));
  expect(seqs(store)).toEqual([1]);
  store.put("small");
  expect(seqs(store)).toEqual([2]);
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

  test("a record edited by hand since then is not touched", () => {
    const { put, path, edit, live } = open();
    put("a", "b");
    const finish = (id) => ({ ...added(todo(id, { status: "done" })), before: todo(id) });
    appendFileSync(path(JOURNAL), entry(2, finish("a"), finish("b")));
    edit(({ todos }) => (todos[0].title = "By hand"));
    expect(live()).toEqual([todo("a", { title: "By hand" }), todo("b", { status: "done" })]);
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
    tx.notes.reaped = 2;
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
