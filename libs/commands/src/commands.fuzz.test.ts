import { commandLine, isTodo, TodoError } from "@pi-docket/domain";
import { readJson, scratch, writeTodos } from "@pi-docket/e2e";
import fc from "fast-check";
import { FLAGS } from "./flags";
import { flagsOf, splitLine } from "./grammar";
import { runCommand } from "./run";
import { verbTable } from "./verbs";

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 4), numRuns: Number(process.env.FUZZ_RUNS ?? 400) };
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
  const crashes = [];
  // Import and export take paths, which a random word must not choose.
  const verbs = verbTable()
    .filter(({ name }) => name !== "import" && name !== "export")
    .map((verb) => ({
      ...verb,
      async run(call) {
        try {
          return await verb.run(call);
        } catch (error) {
          if (!(error instanceof TodoError)) crashes.push(error);
          throw error;
        }
      },
    }));
  const value = fc.oneof(
    fc.constantFrom(...ids, "aaaa", "p", "rename", "cap", "done", "high", "3d", "health.parkedMax", "reap.policy"),
    fc.constantFrom("", "--", "-", "0", "-1", "1e9", "9".repeat(30), "9999-12-31", "9999w", "0000-01-01", "2027-13"),
    fc.constantFrom("__proto__", "constructor", "[1]", "{}", "\x1b[2J", "\u009b", "a\0b", "x".repeat(9000)),
    fc.constantFrom(...Object.keys(FLAGS).map((name) => `--${name}`)),
    typed,
  );
  const command = fc.constantFrom(...verbs).chain((verb) => {
    const flag = fc
      .tuple(fc.constantFrom(...flagsOf(verb)), value)
      .map(([name, text]) => (FLAGS[name].value ? `--${name}=${text}` : `--${name}`));
    return fc
      .tuple(fc.array(value, { maxLength: 3 }), fc.array(flag, { maxLength: 3 }))
      .map((parts) => [verb.name, ...parts.flat()]);
  });
  await fc.assert(
    fc.asyncProperty(command, async (args) => {
      const words = args.map((word) => ({ value: word, typed: word }));
      const { code, output, messages } = await runCommand(words, { program: "docket", cwd: dir }, verbs);
      expect(crashes.splice(0)).toEqual([]);
      if (code) expect(output || messages.join()).not.toBe("");
      expect([output, ...messages].join()).not.toMatch(/(?![\n\t])\p{Cc}|Cannot read prop|is not a function/u);
      expect(readJson(dir, "todo.json").todos.filter((todo) => !isTodo(todo))).toEqual([]);
    }),
    RUNS,
  );
});
