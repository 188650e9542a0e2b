// Run by panel-headless.test.ts, in a process of its own. Prints how many lines it checked.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { loadHeadless } from "../src/index.js";

const dir = process.env.TODO_DIR;
const { tui, theme, tools, terminal, openPanel } = await loadHeadless({ dir });

const PIECES = [
  ...["漢字かな한글", "👩‍👩‍👧‍👦", "🇯🇵", "❤️", "مرحبا بالعالم", "שלום", "\u202e", "e\u0301\u0301", "कि", "\ud83d"],
  ...["\x1b[2J", "\x1b[41m", "\x1b]0;title\x07", "\x1b", "\x9b1A", "\r", "\n", "\t", "\b", "&#27;[2J"],
  ...["word ", "x".repeat(90), "\n```js\n", "\n| a | b |\n|-|-|\n| ", "\n> - ", "\n# ", "[a](http://b/", ")", "**"],
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 12, size: "max" }).map((pieces) => pieces.join(""));
const TIME = "2020-02-02T02:02:02.000Z";
const todo = fc.record({
  ...{ title: text, notes: text, project: text, source: text, evidence: text, owner: text },
  tags: fc.array(text, { maxLength: 2 }),
  priority: fc.constantFrom("low", "critical"),
});
const STATUSES = ["in_progress", "open", "parked", "done"];

const TAB = "\t";
const ENTER = "\r";
const ESCAPE = "\x1b";
const RIGHT = "\x1b[C";
const END = "\x1b[F";
/** Keys that pass through every screen and popup. */
const tour = (pasted) => [
  ...["?", ESCAPE, " ", " ", ENTER, "b", "a", ESCAPE, ENTER, "t", ESCAPE, ESCAPE, "\x1b[H"],
  ...[ENTER, "e", ESCAPE, ENTER, "n", ESCAPE, RIGHT, END, "p", ESCAPE, `\x1b[200~${pasted}x\x1b[201~`],
  ...[TAB, TAB, RIGHT, TAB, END, ENTER, TAB, TAB, ENTER, "r", ESCAPE, TAB, ENTER, "x", ENTER],
];

let checked = 0;
function assertFits(component, width, height = Infinity) {
  const lines = component.render(width);
  assert.ok(lines.length > 0 && lines.length <= height);
  for (const line of lines) {
    assert.ok(tui.visibleWidth(line) <= width, `wider than ${width}: ${JSON.stringify(line)}`);
    assert.doesNotMatch(tui.stripTerminalSequences(line), /[\p{Cc}\u202e]/u);
    assert.ok(!["[2J", "[41m", "]0;"].some((code) => line.includes(`\x1b${code}`)), JSON.stringify(line));
  }
  checked += lines.length;
}

function fillStore(records) {
  const todos = records.map((record, index) => ({
    ...record,
    ...{ id: `td-${index}`, status: STATUSES[index] ?? "done", blockedBy: index === 1 ? ["td-0"] : undefined },
    parent: index === 2 || index === 3 ? "td-0" : undefined,
    ...{ createdAt: TIME, updatedAt: TIME, due: TIME, closedAt: index >= 3 ? TIME : null },
  }));
  const save = (name, some) => writeFileSync(join(dir, name), JSON.stringify({ version: 3, todos: some }));
  save("todo.json", todos.slice(0, 4));
  save("todo-archive.json", todos.slice(4));
}

/** Each run takes every eighth width, so that the runs together take them all. */
const RUNS = 8;
let run = 0;
await fc.assert(
  fc.asyncProperty(
    fc.array(todo, { minLength: 5, maxLength: 5 }),
    text,
    fc.integer({ min: 8, max: 50 }),
    async (records, loose, rows) => {
      const first = 1 + (run++ % RUNS);
      const widths = Array.from({ length: 200 / RUNS }, (_, index) => first + index * RUNS);
      fillStore(records);
      terminal.rows = rows;
      const panel = await openPanel();
      for (const key of ["", ...tour(loose)]) {
        panel.handleInput(key);
        for (const width of widths) assertFits(panel, width, rows);
      }
      panel.dispose();

      for (const tool of tools.values())
        for (const expanded of [false, true]) {
          const args = { action: loose, id: loose, steps: records, ...records[0] };
          const context = { args, expanded, outputPad: 1, keyText: () => "ctrl+o" };
          const result = { content: [{ type: "text", text: `${records[1].notes}\n${loose}` }] };
          const parts = [tool.renderCall(args, theme, context), tool.renderResult(result, context, theme, context)];
          for (const part of parts) for (const width of widths) assertFits(part, width);
        }
    },
  ),
  { seed: 6, numRuns: RUNS, endOnFailure: true },
);
console.log(checked);
