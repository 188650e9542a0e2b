import fc from "fast-check";
import {
  assertBlockersExist,
  assertMayEnterStatus,
  assertNoCycle,
  becameReady,
  findCycle,
  graphOf,
  isReady,
  loopLinks,
  openBlockers,
} from ".";

const item = (id, status, ...blockedBy) => ({ id, status, blockedBy });

test("a blocker that is finished or gone does not block, and a parked one does", () => {
  const graph = graphOf([item("a", "done"), item("b", "cancelled"), item("c", "parked")]);
  expect(openBlockers(item("x", "open", "a", "b", "c", "gone"), graph)).toEqual(["c"]);
  expect(isReady(item("x", "open", "a", "b", "gone"), graph)).toBe(true);
  expect(isReady(item("x", "in_progress"), graph)).toBe(false);
});

test("a blocked item may be cancelled, but not started or finished", () => {
  const enter = (status) => () => assertMayEnterStatus(item("x", status, "a"), graphOf([item("a", "open")]));
  expect(enter("in_progress")).toThrow("x is blocked by a");
  expect(enter("done")).toThrow("x is blocked by a");
  expect(enter("cancelled")).not.toThrow();
});

test("only an item whose last blocker finished became ready", () => {
  const items = [item("a", "done"), item("b", "open", "a"), item("c", "open", "a", "b"), item("d", "open")];
  expect(becameReady([items[0]], graphOf(items))).toEqual([items[1]]);
});

test("refusals name the missing id, the item itself, or the cycle", () => {
  const graph = graphOf([item("a", "open", "b"), item("b", "open", "c"), item("c", "open", "b")]);
  expect(() => assertBlockersExist("a", ["z"], graph)).toThrow("z does not exist");
  expect(() => assertBlockersExist("a", ["a"], graph)).toThrow("by itself");
  expect(() => assertNoCycle(["a"], graph)).toThrow("cycle: b → c → b.");
});

test("a ring of 100,000 is found, and named briefly", () => {
  const ring = Array.from({ length: 100_000 }, (_, n) => item(`${n}`, "open", `${(n + 1) % 100_000}`));
  expect(() => assertNoCycle(["0"], graphOf(ring))).toThrow("5 → (99990 more) → 99996");
});

test("a cycle is found exactly when the items cannot be put in order, and it follows real edges", () => {
  const graph = fc.array(fc.array(fc.nat(7).map(String), { maxLength: 2 }), { maxLength: 8 });
  fc.assert(
    fc.property(graph, (edges) => {
      const items = edges.map((blockedBy, n) => item(`${n}`, "open", ...blockedBy));
      const stuck = items.reduce((left) => left.filter(({ blockedBy }) => blockedBy.some(graphOf(left).get)), items);
      const cycle =
        findCycle(
          items.map(({ id }) => id),
          graphOf(items),
        ) ?? [];
      expect(cycle.length > 0).toBe(stuck.length > 0);
      expect(cycle.at(-1)).toBe(cycle[0]);
      cycle.slice(1).forEach((id, index) => expect(items[cycle[index]].blockedBy).toContain(id));
    }),
    { seed: 1, numRuns: 500 },
  );
});

/** Whether finishing whatever is ready, again and again, finishes everything. */
function canDrain(items) {
  const ready = items.filter((each) => isReady(each, graphOf(items)));
  if (ready.length === 0) return items.every(({ status }) => status === "done");
  return canDrain(items.map((each) => (ready.includes(each) ? { ...each, status: "done" } : each)));
}

test("with parents too, a loop is found exactly when work can never become ready, and its links break it", () => {
  const id = fc.nat(6).map(String);
  const links = fc.array(fc.tuple(fc.array(id, { maxLength: 2 }), fc.option(id, { nil: undefined, freq: 2 })), {
    maxLength: 7,
  });
  const outcomes = new Set();
  fc.assert(
    fc.property(links, (rows) => {
      const items = rows.map(([blockedBy, parent], n) => ({ ...item(`${n}`, "open", ...blockedBy), parent }));
      const ids = items.map((each) => each.id);
      const cuts = loopLinks(ids, graphOf(items));
      outcomes.add(cuts.length > 0);
      expect(cuts.length === 0).toBe(canDrain(items));
      const isCut = (each, field, target) =>
        cuts.some((cut) => cut.id === each.id && cut.field === field && cut.target === target);
      const mended = items.map((each) => ({
        ...each,
        blockedBy: each.blockedBy.filter((target) => !isCut(each, "blockedBy", target)),
        parent: isCut(each, "parent", each.parent) ? undefined : each.parent,
      }));
      expect(canDrain(mended)).toBe(true);
    }),
    { seed: 2, numRuns: 1000 },
  );
  expect(outcomes.size).toBe(2);
});
