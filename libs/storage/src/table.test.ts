import fc from "fast-check";
import { AT, todo } from "../test/support";
import { COLLECTIONS } from "./collections";
import { Draft } from "./draft";
import { serialize } from "./layout";
import { Table } from "./table";

const { live } = COLLECTIONS;
const LOOKALIKES = ["a", "ab", 'a"', "é🙂", "\ud800", '\n      "id": "a"', "\n    }", '\n  "todos": ['];
const key = fc.oneof(fc.constantFrom(...LOOKALIKES), fc.nat(20).map(String));
const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
const record = fc
  .tuple(key, key, json)
  .map(([id, other, extra]) => ({ first: [{ id: other }], ...todo(id, { notes: other }), last: { id: other }, extra }));
const transaction = fc.array(fc.oneof(record, key), { maxLength: 30, size: "large" });

test("after any edits, the bytes are those of serializing the records, and earlier versions are unchanged", () => {
  const stored = fc.uniqueArray(record, { selector: ({ id }) => id, maxLength: 25, size: "large" });
  fc.assert(
    fc.property(stored, fc.array(transaction, { maxLength: 4 }), fc.boolean(), (records, transactions, isWarm) => {
      const header = { version: 3, updatedAt: AT, other: [{ nested: { id: "a", todos: [] } }] };
      let table = new Table(live, { bytes: serialize(live, header, records) });
      const versions = [];
      for (const steps of transactions) {
        const before = new Map(records.map((one) => [one.id, one]));
        const draft = new Draft({ all: () => records, get: (id) => before.get(id) }, live.keyOf);
        for (const step of steps) {
          if (typeof step === "string") draft.remove(step);
          else draft.put(step);
        }
        if (isWarm) for (let id = 0; id <= 20; id++) table.get(String(id));
        versions.push([table, records]);
        table = table.next(draft.edits(), new Date(AT));
        records = [...draft.all()];
        const whole = { ...header, updatedAt: table.header.updatedAt, todos: records };
        expect(table.bytes.toString()).toBe(`${JSON.stringify(whole, null, 2)}\n`);
      }
      for (const [version, held] of [...versions, [table, records]]) {
        for (const id of LOOKALIKES) expect(version.get(id)).toEqual(held.find((one) => one.id === id));
        expect(version.all()).toEqual(held);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("each version has a later updatedAt, even when the clock goes back", () => {
  const table = new Table(live, { header: { version: 3, updatedAt: AT }, byKey: new Map() });
  expect(table.next([], new Date(0)).header.updatedAt).toBe("2027-01-01T12:00:00.001Z");
});

test("a search of the bytes finds every record that mentions a text, whole and once", () => {
  const stored = fc.uniqueArray(record, { selector: ({ id }) => id, maxLength: 12 });
  const text = fc.oneof(key, fc.constantFrom("", ",", "]", "{", "}", " "));
  fc.assert(
    fc.property(stored, fc.array(text, { maxLength: 3 }), (records, texts) => {
      const found = new Table(live, { bytes: serialize(live, { version: 3, updatedAt: AT }, records) }).where(
        () => true,
        texts,
      );
      const wanted = records.filter(({ notes }) => texts.some((part) => notes.includes(part) && part.isWellFormed()));
      expect(found).toEqual(expect.arrayContaining(wanted));
      expect(records).toEqual(expect.arrayContaining(found));
      expect(new Set(found.map(({ id }) => id)).size).toBe(found.length);
    }),
    { seed: 2, numRuns: 500 },
  );
});
