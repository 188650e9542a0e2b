import { blankTodo } from "@pi-docket/domain";
import fc from "fast-check";
import { mergeTodo } from "./merge";
import { mergeNotes } from "./merge-notes";

const at = (hour) => `2027-01-04T${hour}:00:00.000Z`;
const BASE = { ...blankTodo("td-1", at(10)), title: "Base", tags: ["a", "b"] };

/** The remote's edit is the later one, unless a side says otherwise. */
function merge(local, remote, base = {}) {
  const ancestor = { ...BASE, ...base };
  return mergeTodo(
    ancestor,
    { ...ancestor, updatedAt: at(11), ...local },
    { ...ancestor, updatedAt: at(12), ...remote },
  );
}

test("a field that one side changed follows that side, whatever the clocks say", () => {
  const { todo, conflicts } = merge({ title: "Mine", updatedAt: at("01") }, { priority: "high", origin: "beads:1" });
  expect(todo).toEqual({ ...BASE, title: "Mine", priority: "high", origin: "beads:1", updatedAt: at(12) });
  expect(conflicts).toEqual([]);
});

test("of two values the later wins, and the other goes into the notes, once", () => {
  const first = merge(
    { title: "Mine", due: undefined, updatedAt: at(13) },
    { title: "Theirs", due: at(20) },
    { due: at(15) },
  );
  expect(first.todo).toMatchObject({ title: "Mine" });
  expect(first.todo).not.toHaveProperty("due");
  expect(first.todo.notes).toBe(
    `[sync] Another edit set title to "Theirs".\n[sync] Another edit set due to "${at(20)}".`,
  );
  expect(merge(first.todo, { title: "Theirs" }).todo.notes).toBe(first.todo.notes);
});

test("done wins over a later status, and brings its own fields", () => {
  const { todo } = merge({ status: "done", closedAt: at(11) }, { status: "parked", until: at(20) });
  expect(todo).toMatchObject({
    status: "done",
    closedAt: at(11),
    notes: expect.stringContaining('status to "parked"'),
  });
  expect(todo).not.toHaveProperty("until");
});

test("the claim that was pushed wins, even over the same name and a later time", () => {
  const claim = { status: "in_progress", owner: "bot" };
  const { todo } = merge(
    { ...claim, claimedAt: at(13), updatedAt: at(13) },
    { ...claim, ownerMachine: "y", claimedAt: at(12) },
  );
  expect(todo).toMatchObject({ ownerMachine: "y", claimedAt: at(12), notes: "" });
});

test("sets merge by member, and one that ends up empty is absent", () => {
  const { todo } = merge(
    { tags: ["b", "c"], blockedBy: ["x"] },
    { tags: ["a", "d"], blockedBy: ["y"] },
    { blockedBy: ["x", "y"] },
  );
  expect(todo.tags).toEqual(["d", "c"]);
  expect(todo).not.toHaveProperty("blockedBy");
});

test.each([
  ["both append", "a", "a\nb", "a\nc", "a\nc\nb"],
  ["one edits and one appends", "a\nb", "a\nB", "a\nb\nc", "a\nc\nB"],
  ["both write one line in different places", "a\nb", "x\na\nb", "a\nb\nx", "x\na\nb"],
  ["two notes end alike", "", "[2027-01 x] a\n  ok", "[2027-01 y] b\n  ok", "[2027-01 y] b\n  ok\n[2027-01 x] a\n  ok"],
  ["both add a block of code", "a\nb", "```\nx\n```\na\nb", "a\nb\n```\ny\n```", "```\nx\n```\na\nb\n```\ny\n```"],
  ["one clears and one appends", "a\nb", "", "a\nb\nc", "c"],
])("notes: %s", (_, base, local, remote, merged) => expect(mergeNotes(base, local, remote)).toBe(merged));

test("notes have each line that was added and none that was removed, at any length", () => {
  const pool = [..."abcdefgh", "constructor"];
  const lines = fc.shuffledSubarray(pool);
  const padding = Array.from({ length: 2100 }, (_, index) => `line ${index}`);
  const property = fc.property(lines, lines, lines, fc.nat(20), (base, local, remote, size) => {
    const common = size === 0 ? padding : [];
    const text = (side) => [...common, ...side].join("\n");
    const isKept = (line) => [local, remote].filter((side) => side.includes(line)).length > Number(base.includes(line));
    const merged = mergeNotes(text(base), text(local), text(remote)).split("\n").filter(Boolean);
    expect(merged.sort()).toEqual([...common, ...pool.filter(isKept)].sort());
  });
  fc.assert(property, { seed: 15, numRuns: 500 });
});
