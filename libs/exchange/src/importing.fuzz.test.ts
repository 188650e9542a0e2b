import { findCycle, graphOf, isTodo, TodoError } from "@pi-docket/domain";
import { scratch } from "@pi-docket/e2e";
import fc from "fast-check";
import { openBacklog } from "../test/support";

const KEYS = `id uuid title description text notes status priority project tags labels depends dependencies blockedBy
  annotations comments due wait until entry end created_at closed_at createdAt closedAt owner assignee`.split(/\s+/);

const value = fc.oneof(
  fc.constantFrom("a", "b", ["a"], "done", "20270101T000000Z", "2027-01-01", 1e21, "x".repeat(9000), { toString: 0 }),
  fc.constantFrom([{ depends_on_id: "a", type: "blocks" }], [{ description: null }], [null], "__proto__"),
  fc.jsonValue({ maxDepth: 2 }),
);
const records = (base) =>
  fc.array(
    fc
      .tuple(fc.constantFrom("a", "b"), fc.dictionary(fc.constantFrom(...KEYS), value, { maxKeys: 3 }))
      .map(([id, fields]) => ({ ...base(id), ...fields })),
    { minLength: 1, maxLength: 3 },
  );
const markdown = fc.constantFrom("- [ ] ", "- [x] ", "\n", "  ", "# ", "a", "```", "<!--", "-->", "---\n", "\x1b");
const file = fc.oneof(
  records((uuid) => ({ uuid, description: "T", status: "pending" })).map((tasks) => JSON.stringify(tasks)),
  records((id) => ({ id, title: "B", issue_type: "task" })).map((rows) =>
    rows.map((row) => JSON.stringify(row)).join("\n"),
  ),
  records((id) => ({ id, title: "D" })).map((todos) => JSON.stringify({ version: 3, todos })),
  fc.array(markdown, { maxLength: 20, size: "max" }).map((pieces) => pieces.join("")),
);

test("any file is refused clearly, or gives sound todos with distinct ids and no cycle", () => {
  const backlog = openBacklog({ dir: scratch() });
  fc.assert(
    fc.property(file, (text) => {
      try {
        const { todos } = backlog.importTodos(text, { dryRun: true });
        const byId = new Map(todos.map((todo) => [todo.id, todo]));
        expect(todos.filter((todo) => !isTodo(todo))).toEqual([]);
        expect(byId.size).toBe(todos.length);
        expect(findCycle(byId.keys(), graphOf([...byId.values()]))).toBeUndefined();
      } catch (error) {
        if (!(error instanceof TodoError)) throw error;
      }
    }),
    { seed: 1, numRuns: 800 },
  );
});
