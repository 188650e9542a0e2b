import { commandLine, isTodo } from "@pi-docket/domain";
import { readJson, scratch, writeTodos } from "@pi-docket/e2e";
import fc from "fast-check";
import { flagsOf } from "./flags";
import { splitLine } from "./grammar";
import { runCommand } from "./run";
import { todoVerbs } from "./todo-verbs";
import { verbName } from "./verb";

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 4), numRuns: Number(process.env.FUZZ_RUNS ?? 800) };
const typed = fc.string({ unit: fc.constantFrom(..."ab '\"\\-=\n🙂", "--x=", "'\\''") });

test("splitting a line drops nothing but the space between its words", () => {
  const squeezed = (text) => text.replace(/\s/g, "");
  fc.assert(
    fc.property(typed, (line) => {
      expect(splitLine(line).reduce((all, word) => all + squeezed(word.typed), "")).toBe(squeezed(line));
    }),
    RUNS,
  );
});

test("a command that Docket prints splits into the words that it was made of", () => {
  fc.assert(
    fc.property(fc.array(typed), (words) => {
      const shown = words.map((word) => word.replace(/(?!\t)\p{Cc}/gu, "\ufffd"));
      expect(splitLine(commandLine("/todo", words)).map(({ value }) => value)).toEqual(["/todo", ...shown]);
    }),
    RUNS,
  );
});

test("any command succeeds or is refused with a reason, prints no control code, and leaves a valid store", async () => {
  const dir = (process.env.TODO_DIR = scratch());
  const ids = ["td-aaaa1111", "td-aaaa2222", "td-bbbb3333"];
  writeTodos(
    dir,
    ids.map((id) => ({ id, project: "p" })),
  );
  const succeeded = [];
  const STATUS_AFTER = {
    start: "in_progress",
    stop: "open",
    done: "done",
    park: "parked",
    rm: "cancelled",
    restore: "open",
  };
  // These take paths and remotes, which a random word must not choose.
  const verbs = todoVerbs("docket").verbs.filter((verb) => !/^(import|export|sync|share)/.test(verbName(verb)));
  const value = fc.oneof(
    fc.constantFrom(...ids, "aaaa", "p", "rename", "cap", "done", "high", "3d", "health.parkedMax", "reap.policy"),
    fc.constantFrom("", "--", "-", "0", "-1", "1e9", "9".repeat(30), "9999-12-31", "9999w", "0000-01-01", "2027-13"),
    fc.constantFrom("__proto__", "constructor", "[1]", "{}", "\x1b[2J", "\u009b", "a\0b", "x".repeat(9000)),
    fc.constantFrom(...verbs.flatMap(flagsOf).map(({ name }) => `--${name}`)),
    typed,
  );
  const command = fc.constantFrom(...verbs).chain((verb) => {
    const flag = fc
      .tuple(fc.constantFrom(...flagsOf(verb)), value)
      .map(([{ name, valueName }, text]) => (valueName ? `--${name}=${text}` : `--${name}`));
    return fc
      .tuple(
        fc.oneof(fc.array(value, { maxLength: 3 }), fc.subarray(ids, { maxLength: 1 })),
        fc.oneof(fc.array(flag, { maxLength: 3 }), fc.constant([])),
      )
      .map((parts) => [...verbName(verb).split(" "), ...parts.flat()]);
  });
  await fc.assert(
    fc.asyncProperty(command, async (args) => {
      const words = args.map((word) => ({ value: word, typed: word }));
      const { code, output, messages } = await runCommand(words, { program: "docket", cwd: dir });
      if (code) expect(output || messages.join()).not.toBe("");
      expect([output, ...messages].join()).not.toMatch(
        /(?![\n\t])\p{Cc}|Cannot read prop|Cannot destructure|is not (a function|iterable)|Invalid time/u,
      );
      const { todos } = readJson(dir, "todo.json");
      expect(todos.filter((todo) => !isTodo(todo))).toEqual([]);
      if (code !== 0 || args.includes("--help")) return;
      succeeded.push(args[0]);
      const named = todos.find(({ id }) => id === args[1]);
      if (named && STATUS_AFTER[args[0]]) expect(named.status).toBe(STATUS_AFTER[args[0]]);
    }),
    RUNS,
  );
  expect(succeeded.length).toBeGreaterThan(RUNS.numRuns / 5);
  expect(new Set(succeeded).size).toBeGreaterThan(verbs.length / 2);
});
