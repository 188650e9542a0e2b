import { isTodo, joinLines, TodoError } from "@pi-docket/domain";
import { readJson } from "@pi-docket/e2e";
import fc from "fast-check";
import { openTools } from "../../test/support";
import { todoTool } from "..";

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 5), numRuns: Number(process.env.FUZZ_RUNS ?? 600) };
const IDS = ["td-aaaa1111", "td-bbbb2222"];
const UNDECLARED = ["source", "limit", "tag", "statusFilter", "todos", "owner", "constructor"];

const { parameters } = todoTool();

function fits(schema, value) {
  if (value === undefined) return true;
  if (schema.type === "array") return Array.isArray(value) && value.every((item) => fits(schema.items, item));
  if (schema.type === "object")
    return Object.entries(schema.properties).every(([name, each]) => fits(each, value[name]));
  return schema.type === "integer" ? Number.isInteger(value) : typeof value === schema.type;
}

const key = fc.constantFrom(...Object.keys(parameters.properties).slice(1), ...UNDECLARED);
const plain = fc.oneof(
  fc.constantFrom(...IDS, IDS, "p", "Done", "in-progress", "medium", "ready", "3d", "9999-12-31", "notes", true, 7),
  fc.constantFrom("", [], {}, 0, null, false, -1, 1e21, "[", "__proto__", "\x1b[2J", "x".repeat(9000)),
  fc.jsonValue({ maxDepth: 2 }),
  fc.json({ maxDepth: 1 }),
);
const fields = (value) => fc.dictionary(key, value, { maxKeys: 3, noNullPrototype: true });
const item = fields(plain).map((rest) => ({ title: "Item", ...rest }));
const call = fc
  .tuple(
    fc.constantFrom(...parameters.properties.action.enum, "add", "update", "create", "toString", 3),
    fc.constantFrom({}, { id: IDS[0] }, { id: IDS[1], priority: "high" }, { title: "New" }),
    fc.oneof(fc.constant({}), fields(plain), fc.record({ items: fc.array(item, { maxLength: 2 }) })),
  )
  .map(([action, base, rest]) => ({ action, ...base, ...rest }));

test("any arguments are repaired to fit the schema or refused, and then run or are refused with nothing changed", async () => {
  const { dir, backlog, tools, todo } = openTools();
  backlog.addMany(IDS.map((id) => ({ id, title: id, project: "p" })));
  const STATUS_AFTER = { start: "in_progress", stop: "open", complete: "done", park: "parked", delete: "cancelled" };
  const succeeded = [];
  await fc.assert(
    fc.asyncProperty(fc.oneof({ arbitrary: call, weight: 9 }, plain), async (input) => {
      const revision = backlog.revision();
      let answer;
      try {
        expect(fits(parameters, tools.todo.read(input))).toBe(true);
        answer = await todo(input);
      } catch (error) {
        if (!(error instanceof TodoError)) throw error;
        return expect(backlog.revision()).toBe(revision);
      }
      const { action, title, ids } = tools.todo.read(input);
      succeeded.push(action);
      expect(answer.text).not.toMatch(/(?![\n\t])\p{Cc}/u);
      expect(readJson(dir, "todo.json").todos.filter((stored) => !isTodo(stored))).toEqual([]);
      if (action === "add" && title) expect(backlog.get(answer.data.todo.id).title).toBe(joinLines(title));
      if (STATUS_AFTER[action]) expect(backlog.get(ids[0]).status).toBe(STATUS_AFTER[action]);
    }),
    RUNS,
  );
  expect(succeeded.length).toBeGreaterThan(RUNS.numRuns / 4);
  expect(succeeded).toEqual(expect.arrayContaining(["add", "update", "complete", "park", "next", "undo", "list"]));
});
