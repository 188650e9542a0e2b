import { checkEvidence } from ".";

const TITLE = "Add the parser";

test.each([undefined, "", "  \n"])("%j is missing evidence", (text) => {
  expect(() => checkEvidence(text, TITLE)).toThrow("needs evidence");
});

test.each([
  "done",
  "Done!",
  "✅",
  "N/A",
  "I wrote the code",
  "I've implemented it and it should work now.",
  "add the PARSER.",
  "Added the parser",
  "Add the parser: done",
  "LGTM",
  "hecho",
  "完了しました",
  "готово",
])("%j is a bare claim", (text) => expect(() => checkEvidence(text, TITLE)).toThrow("is not evidence"));

test.each(["npm test: 12 pass", "exit 0", "src/parser.ts exports parse()", "tests pass", "テストが12件通過"])(
  "%j says what was checked",
  (text) => expect(checkEvidence(` ${text}\n`, TITLE)).toBe(text),
);

test("evidence has a limit", () => {
  expect(() => checkEvidence("x".repeat(2001), TITLE)).toThrow("limit of 2000");
});
