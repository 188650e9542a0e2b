import fc from "fast-check";
import {
  assertBlockersExist,
  assertMayEnterStatus,
  assertNoCycle,
  becameReady,
  editBlockers,
  findCycle,
  isReady,
  openBlockers,
} from ".";

const item = (id, status, ...blockedBy) => ({ id, status, blockedBy });
function lookupOf(items) {
  const byId = new Map(items.map((each) => [each.id, each]));
  return (id) => byId.get(id);
}

test("blockedBy replaces the set, and the other two edit it", () => {
  expect(editBlockers(["a"], { blockedBy: ["b", "b"] })).toEqual(["b"]);
  expect(editBlockers(["a", "b"], { addBlockedBy: ["c", "a"], removeBlockedBy: ["b"] })).toEqual(["a", "c"]);
});

test("a blocker that is finished or gone does not block, and a parked one does", () => {
  const lookup = lookupOf([item("a", "done"), item("b", "cancelled"), item("c", "parked")]);
  expect(openBlockers(item("x", "open", "a", "b", "c", "gone"), lookup)).toEqual(["c"]);
  expect(isReady(item("x", "open", "a", "b", "gone"), lookup)).toBe(true);
  expect(isReady(item("x", "in_progress"), lookup)).toBe(false);
});

test("a blocked item may be cancelled, but not started or finished", () => {
  const enter = (status) => () => assertMayEnterStatus(item("x", status, "a"), lookupOf([item("a", "open")]));
  expect(enter("in_progress")).toThrow("x is blocked by a");
  expect(enter("done")).toThrow("x is blocked by a");
  expect(enter("cancelled")).not.toThrow();
});

test("only an item whose last blocker finished became ready", () => {
  const items = [item("a", "done"), item("b", "open", "a"), item("c", "open", "a", "b"), item("d", "open")];
  expect(becameReady(["a"], items, lookupOf(items))).toEqual([items[1]]);
});

test("refusals name the missing id, the item itself, or the cycle", () => {
  const lookup = lookupOf([item("a", "open", "b"), item("b", "open", "c"), item("c", "open", "b")]);
  expect(() => assertBlockersExist("a", ["z"], lookup)).toThrow("z does not exist");
  expect(() => assertBlockersExist("a", ["a"], lookup)).toThrow("by itself");
  expect(() => assertNoCycle(["a"], lookup)).toThrow("cycle: b → c → b.");
});

test("a ring of 100,000 is found, and named briefly", () => {
  const ring = Array.from({ length: 100_000 }, (_, n) => item(`${n}`, "open", `${(n + 1) % 100_000}`));
  expect(() => assertNoCycle(["0"], lookupOf(ring))).toThrow("5 → (99990 more) → 99996");
});

test("a cycle is found exactly when the items cannot be put in order, and it follows real edges", () => {
  const graph = fc.array(fc.array(fc.nat(7).map(String), { maxLength: 2 }), { maxLength: 8 });
  fc.assert(
    fc.property(graph, (edges) => {
      const items = edges.map((blockedBy, n) => item(`${n}`, "open", ...blockedBy));
      const stuck = items.reduce((left) => left.filter(({ blockedBy }) => blockedBy.some(lookupOf(left))), items);
      const cycle =
        findCycle(
          items.map(({ id }) => id),
          lookupOf(items),
        ) ?? [];
      expect(cycle.length > 0).toBe(stuck.length > 0);
      expect(cycle.at(-1)).toBe(cycle[0]);
      cycle.slice(1).forEach((id, index) => expect(items[cycle[index]].blockedBy).toContain(id));
    }),
    { seed: 1, numRuns: 500 },
  );
});
