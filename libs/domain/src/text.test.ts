import fc from "fast-check";
import { byteLength, commandLine, fold, oneLine, printable, splitTitle } from ".";

const hostile = fc
  .array(
    fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("\n## x", "\x1b[2J", "\x1b]0;t\x07", "\r", "\u2028", "\x9b", "\u202e"),
    ),
  )
  .map((parts) => parts.join(""));

test("any text is shown as one bounded line with no control characters", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const line = oneLine(text, 30);
      expect(line).not.toMatch(/[\p{Cc}\u2028\u2029\u202e]/u);
      expect([...line].length).toBeLessThanOrEqual(30);
      expect(byteLength(text)).toBe(Buffer.byteLength(text));
    }),
    { seed: 1 },
  );
});

test.each(["Ship 🚀 to 👩‍💻", "مراجعة النص", "a < b && c", "C:\\logs"])("%s is shown as it is", (text) => {
  expect(oneLine(text)).toBe(text);
});

test("notes keep their lines and tabs, and lose their escape codes", () => {
  expect(printable("a\r\n\t\x1b[31mb\x1b[0m\x07")).toBe("a\n\tb");
});

test("an empty text is untitled, and a long line is cut without splitting a character", () => {
  expect(splitTitle(" \n")).toEqual({ title: "(untitled)", notes: "" });
  expect(splitTitle("🚀".repeat(130))).toEqual({ title: "🚀".repeat(120), notes: "🚀".repeat(130) });
});

test("folding drops case and accents, and keeps letters that differ", () => {
  expect(fold("Échappé Straße Łódź ＡＢ")).toBe("echappe strasse lodz ab");
  expect(fold("が")).not.toBe(fold("か"));
});

test("a suggested command quotes what a shell would act on", () => {
  expect(commandLine("docket", ["list", "--project=it's $(x)"])).toBe(`docket list '--project=it'\\''s $(x)'`);
});
