import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";
import { NO_PLAN, setCollapsed, toggle, toggleGroups } from "@pi-docket/plan";
import fc from "fast-check";
import { widgetLines } from "./widget-lines";

const tui = { truncateToWidth, visibleWidth };
const draw = (plan, canvas) =>
  widgetLines(plan, { width: 40, height: 8, tui, paint: (_, text) => text, ...canvas }).map(({ text }) => text);
const planOf = (steps) => ({
  ...NO_PLAN,
  steps: steps.map((step, index) => ({ id: `${index + 1}`, title: `Job ${index + 1}`, status: "open", ...step })),
});

const garden = planOf([
  { group: "Bed", status: "done", unverified: true },
  { group: "Bed", status: "in_progress", activeForm: "Digging" },
  { group: "Shop", blockedBy: ["2"] },
  { group: "Bed" },
]);

test("shows progress, groups with their counts, the active form and the marks", () => {
  expect(draw(garden)).toEqual([
    "▾ Plan 1/4 · 1 unverified",
    "  ▾ Bed 1/3",
    "    ✓ 1 Job 1 · unverified",
    "    ⏵ 2 Digging",
    "    ○ 4 Job 4",
    "  ▾ Shop 0/1",
    "    ⊘ 3 Job 3 · blocked by 2",
  ]);
});

test("the step in progress shows in a closed group and in a folded widget", () => {
  expect(draw(toggleGroups(garden)).slice(1)).toEqual(["  ▸ Bed 1/3", "    ⏵ 2 Digging", "  ▸ Shop 0/1"]);
  expect(draw(toggle(garden)).slice(1)).toEqual(["  ⏵ 2 Digging"]);
  expect(draw(setCollapsed(toggle(toggleGroups(garden)), false))).toEqual(draw(garden));
});

test("23 steps on a short terminal show the active one and how many more", () => {
  const plan = planOf(
    Array.from({ length: 23 }, (_, index) => ({ status: index < 14 ? "done" : index === 14 ? "in_progress" : "open" })),
  );
  expect(draw(plan, { height: 6 }).slice(1)).toEqual([
    "  ✓ 14 Job 14",
    "  ⏵ 15 Job 15",
    "  ○ 16 Job 16",
    "  ○ 17 Job 17",
    "  +19 more",
  ]);
  expect(draw(plan, { height: 3 }).slice(1)).toEqual(["  ⏵ 15 Job 15", "  +22 more"]);
});

test("the group that was clicked stays in view", () => {
  const plan = planOf(Array.from({ length: 40 }, (_, index) => ({ group: `G${Math.floor(index / 10)}` })));
  expect(draw(plan, { focus: "G2" }).join("\n")).toContain("▾ G2 0/10\n    ○ 21 Job 21");
});

test("at any size, with any text, every line fits and the active step is there", () => {
  const awkward = fc.constantFrom(
    "図".repeat(60),
    "🎉",
    "👨‍👩‍👧",
    "שלום עולם",
    "مرحبا",
    "\x1b[31m",
    "\x1b]0;x\x07",
    "\x1b[2J",
    "\n",
    "\t",
    "\u202e",
    "é",
  );
  const text = fc
    .array(fc.oneof(awkward, fc.string({ unit: "grapheme" })), { maxLength: 3 })
    .map((parts) => parts.join(""));
  const status = fc.constantFrom("open", "in_progress", "done", "cancelled");
  const group = fc.oneof(fc.constantFrom("A", "B"), text);
  const step = fc.record(
    {
      id: text,
      title: text,
      status,
      group,
      owner: text,
      activeForm: text,
      depth: fc.nat(9),
      unverified: fc.boolean(),
      blockedBy: fc.constant(["1"]),
    },
    { requiredKeys: ["title"] },
  );
  const head = fc.record({ title: text, folded: fc.boolean(), collapsed: fc.subarray(["A", "B"]) });
  const size = fc.record({ width: fc.integer({ min: 1, max: 200 }), height: fc.integer({ min: 3, max: 16 }) });
  const paint = (_, words) => `\x1b[38;5;4m${words}\x1b[39m`;
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30, size: "max" }), head, size, (steps, fields, { width, height }) => {
      const plan = { ...planOf(steps), ...fields };
      const lines = draw(plan, { width, height, paint, hint: "alt+t fold" });
      expect(lines.length).toBeLessThanOrEqual(height);
      for (const line of lines) {
        expect(visibleWidth(line)).toBeLessThanOrEqual(width);
        expect(line.replaceAll("\x1b[38;5;4m", "").replaceAll("\x1b[39m", "").replaceAll("\x1b[0m", "")).not.toMatch(
          /\p{Cc}/u,
        );
      }
      if (width > 20 && steps.some((each) => each.status === "in_progress")) expect(lines.join()).toContain("⏵");
    }),
    {
      seed: 1,
      numRuns: 300,
      examples: [1, 22, 80].map((width) => [
        [{ title: `${"図".repeat(60)}🎉`, group: "図".repeat(60) }],
        { title: "図".repeat(60) },
        { width, height: 8 },
      ]),
    },
  );
});

test("subagents share the height with the plan, and those that do not fit are counted", () => {
  const canvas = { width: 30, tui, paint: (_, text) => text };
  for (const plan of [NO_PLAN, garden, toggle(garden)]) {
    for (let height = 3; height <= 16; height++) {
      for (let count = 1; count <= 20; count++) {
        const subagents = Array(count).fill({ name: "pi@review", done: 1, total: 3, active: "界\n".repeat(40) });
        const lines = widgetLines(plan, { ...canvas, height }, subagents).map(({ text }) => text);
        const shown = lines.filter((line) => line.startsWith("↳ pi@review 1/3")).length;
        expect(shown + Number(/\+(\d+) subagent/.exec(lines.at(-1))?.[1] ?? 0)).toBe(count);
        expect(lines.length).toBeLessThanOrEqual(height);
        expect(lines.every((line) => visibleWidth(line) <= 30 && !line.includes("\n"))).toBe(true);
        if (plan !== NO_PLAN) expect(lines[0]).toContain("Plan 1/4");
      }
    }
  }
});
