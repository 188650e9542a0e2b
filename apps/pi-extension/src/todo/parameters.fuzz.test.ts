import { openBacklog } from "@pi-docket/backlog";
import { isTodo, TodoError } from "@pi-docket/domain";
import { readJson, scratch, writeTodos } from "@pi-docket/e2e";
import { Check } from "@sinclair/typebox/value";
import fc from "fast-check";
import { ACTIONS } from "./actions";
import { parameters, repairArguments } from "./parameters";

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 5), numRuns: Number(process.env.FUZZ_RUNS ?? 600) };
const IDS = ["td-aaaa1111", "td-bbbb2222"];
const UNDECLARED = ["ids", "addBlockedBy", "removeBlockedBy", "tag", "statusFilter", "todos", "owner", "constructor"];

const fits = (schema, value) => value === undefined || (schema.enum?.includes(value) ?? Check(schema, value));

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
    fc.constantFrom(...Object.keys(ACTIONS), "create", "start", "search", "toString", 3),
    fc.constantFrom({}, { id: IDS[0] }, { title: "New" }),
    fc.oneof(fields(plain), fields(plain), fc.record({ items: fc.array(item, { maxLength: 2 }) })),
  )
  .map(([action, base, rest]) => ({ action, ...base, ...rest }));

test("any arguments are repaired to fit the schema or refused, and then run or are refused with nothing changed", async () => {
  const dir = scratch();
  writeTodos(
    dir,
    IDS.map((id) => ({ id, project: "p" })),
  );
  const backlog = openBacklog({ dir, actor: "model", idPrefixes: true });
  backlog.startUp();
  await fc.assert(
    fc.asyncProperty(fc.oneof({ arbitrary: call, weight: 9 }, plain), async (input) => {
      const revision = backlog.revision();
      try {
        const args = repairArguments(input);
        expect(Object.entries(parameters.properties).filter(([name, schema]) => !fits(schema, args[name]))).toEqual([]);
        const { text } = await ACTIONS[args.action]({ backlog, args, program: "/todo" });
        expect(text).not.toMatch(/(?![\n\t])\p{Cc}/u);
      } catch (error) {
        if (!(error instanceof TodoError)) throw error;
        expect(backlog.revision()).toBe(revision);
      }
      expect(readJson(dir, "todo.json").todos.filter((todo) => !isTodo(todo))).toEqual([]);
    }),
    RUNS,
  );
});
