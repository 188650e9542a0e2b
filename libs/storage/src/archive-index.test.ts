import { readFileSync } from "node:fs";
import fc from "fast-check";
import { open, todo } from "../test/support";
import { ArchiveIndex } from "./archive-index";

const id = fc.nat(15).map((number) => `td-${number}`);
const fields = fc.record({
  project: fc.constantFrom("", "a", "b", "__proto__", "line\nbreak"),
  status: fc.constantFrom("done", "cancelled"),
  closedAt: fc.option(fc.nat(4).map((year) => `${1968 + year}-01-01T00:00:00.000Z`)),
});

test("an index that followed any edits, and was saved and read after each, equals one built afresh", () => {
  const batch = fc.uniqueArray(fc.tuple(id, fc.option(fields, { freq: 3 })), { selector: ([key]) => key });
  fc.assert(
    fc.property(fc.array(batch), (batches) => {
      const todos = new Map();
      let index = ArchiveIndex.of([]);
      for (const changes of batches) {
        const edits = changes.map(([key, to]) => ({ key, before: todos.get(key) ?? null, after: to && todo(key, to) }));
        for (const { key, after } of edits) {
          if (after) todos.set(key, after);
          else todos.delete(key);
        }
        index = ArchiveIndex.decode(index.with(edits).encode("stamp"), "stamp");
        expect(index).toEqual(ArchiveIndex.of([...todos.values()]));
        for (const { key, after } of edits) expect(index.mayHave(key)).toBe(after !== null);
      }
    }),
    { seed: 2 },
  );
});

test("a saved index is passed over when it is of another archive, cut short or garbled", () => {
  const bytes = ArchiveIndex.of([todo("a", { project: "p" })]).encode("stamp");
  const garbled = Buffer.from(bytes.toString("latin1").replace(/\[.*?\]/, "[null]"), "latin1");
  expect(ArchiveIndex.decode(bytes, "other")).toBeUndefined();
  expect(ArchiveIndex.decode(garbled, "stamp")).toBeUndefined();
  for (let end = 0; end < bytes.length; end++)
    expect(ArchiveIndex.decode(bytes.subarray(0, end), "stamp")).toBeUndefined();
});

test("the summary follows an edit of the archive by hand", () => {
  const { put, archive, edit, store } = open();
  put("a", "b");
  archive("a", "b");
  edit(({ todos }) => todos.pop(), "todo-archive.json");
  expect(store.read((view) => view.archiveSummary().total)).toBe(1);
});

test("verifying derives the index again", () => {
  const { dir, put, archive, path, write } = open();
  put("a");
  archive("a");
  const bytes = readFileSync(path("todo-archive.index"));
  write("todo-archive.index", bytes.fill(0, bytes.length - 8));
  const { store } = open(dir);
  store.verify();
  expect(store.read((view) => view.archive.get("a"))).toEqual(todo("a"));
});
