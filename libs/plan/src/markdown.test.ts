import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parseChecklist } from "./markdown";

const fixture = (name) => readFileSync(join(__dirname, "../../../tools/e2e/fixtures/checklists", name), "utf8");
const titles = (text) => parseChecklist(text).items.map((item) => item.title);
const ids = (text) => parseChecklist(text).items.map((item) => item.id);

test.each(Object.entries(JSON.parse(fixture("expected.json"))))("%s loads as expected", (name, expected) => {
  const { title, items } = parseChecklist(fixture(name));
  expect(title).toBe(expected.title);
  expect(
    items.map(({ group = null, title, depth, status, oddMarker }) => [group, { title, depth, status }, oddMarker]),
  ).toEqual(
    expected.groups.flatMap((group) =>
      group.items.map(({ reportedMarker, ...item }) => [group.title, item, reportedMarker]),
    ),
  );
});

describe("ids", () => {
  test("are the group's slug and the item's", () => {
    expect(
      ids("- [ ] Loose end\n## Task 1: Setup\n- [ ] Confirm env\n- [ ] Señal única\n## 検索\n- [ ] ガイドを書く"),
    ).toEqual(["loose-end", "task-1-setup:confirm-env", "task-1-setup:senal-unica", "検索:ガイドを書く"]);
  });

  test("number a repeat without taking another item's id", () => {
    expect(ids("- [ ] Test 2\n- [ ] Test\n- [ ] Test\n- [ ] test!")).toEqual(["test-2", "test", "test-3", "test-4"]);
  });

  test("of long titles that differ only at the end do not depend on their order", () => {
    const [first, second] = ["north", "south"].map((end) => `- [ ] ${"survey the field ".repeat(9)}${end}\n`);
    expect(ids(first + second)).toEqual(ids(second + first).reverse());
  });

  test("are unique, bounded and free of spaces and commas, whatever the titles", () => {
    const title = fc.oneof(fc.string({ unit: "grapheme", maxLength: 90 }), fc.constantFrom("a", "a 2", "🎉", "!"));
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.constantFrom("## ", "- [ ] ", "- [x] "), title)), (rows) => {
        const all = ids(rows.map((row) => row.join("")).join("\n"));
        expect(new Set(all).size).toBe(all.length);
        for (const id of all) expect(id).toMatch(/^[^\s,]{1,90}$/u);
      }),
      { seed: 1 },
    );
  });
});

test("a Kiro task keeps its detail bullets as notes", () => {
  const text =
    "- [ ] 1. Index\n  - Use a trie\n    - compressed\n  - [ ]* 1.1 Test it\n    - _Requirements: 2.1_\n  - Last";
  expect(parseChecklist(text).items).toMatchObject([
    { title: "1. Index", notes: "- Use a trie\n  - compressed\n- Last", line: 1 },
    { title: "1.1 Test it", notes: "- _Requirements: 2.1_", depth: 1, line: 4 },
  ]);
});

test("a table within an item is kept in its notes", () => {
  const table = "| a | b |\n| - | - |\n| 1 | 2 |";
  expect(parseChecklist(`- [ ] A\n\n${table.replace(/^/gm, "  ")}`).items).toMatchObject([{ notes: table }]);
});

test("an Obsidian note loads with its callouts, tabs and signs", () => {
  const text =
    "---\ntags: [a]\ntitle: >-\n  Weekly\n  review\n---\n> [!todo]\n> - [>] Call [[Vet]]\n\n- Home\n\t- [x] Mop ✅ 2026-01-02";
  expect(parseChecklist(text)).toMatchObject({
    title: "Weekly review",
    oddMarkers: 1,
    items: [
      { title: "Call [[Vet]]", status: "open", line: 8 },
      { title: "Mop ✅ 2026-01-02", status: "done", depth: 0 },
    ],
  });
});

test.each([
  ["- [] A", "open"],
  ["- [ x] A", "done"],
  ["- [x]A", "done"],
  ["- [✔️] A", "done"],
  ["-\u00a0[\u00a0]\u00a0A", "open"],
  ["\ufeff- [/] A\r", "in_progress"],
  ["- [ ]\n  A", "open"],
  ["\x1b[32m- [x] A\x1b[0m\0", "done"],
  ["---\n- [ ] A\n\n---", "open"],
  ["---\ntitle: a: b: {{c\n---\n- [ ] A", "open"],
])("%j is one item", (text, status) => {
  expect(parseChecklist(text).items).toMatchObject([{ title: "A", status }]);
});

test("links, labels and empty boxes are not items", () => {
  expect(titles("- [x](https://example.com)\n- [1] A source\n- [P] parallel\n- [ ]\n- [[Note]]")).toEqual([]);
});

test("a comment inside a code span is part of the title", () => {
  expect(titles("- [ ] Strip `<!-- x -->` tags <!-- id: 1 --> now")).toEqual(["Strip `<!-- x -->` tags now"]);
});

test("later top-level headings are groups", () => {
  const { title, items } = parseChecklist("Trip\n====\n- [ ] A\n# Packing\n- [ ] B");
  expect([title, ...items.map((item) => item.group)]).toEqual(["Trip", undefined, "Packing"]);
});

test("checkboxes that are not items are counted, and do not join a title", () => {
  const { items, skipped } = parseChecklist(
    "- [ ] A\n[ ] B\n\n-[x] C\n\n```\n- [ ] D\n```\n\n    - [ ] E\n\n<!-- - [ ] F -->",
  );
  expect(items).toMatchObject([{ title: "A" }]);
  expect(skipped).toEqual({ inCode: 3, withoutBullet: 2, plainBullets: 0 });
});

test("a list with no checkbox is its bullets, nested as they are", () => {
  const text = "# Chores\n- Mop [the hall](x)\n  Twice\n\n  With soap\n  - Buy soap\n## Later\n1. Dust\n-\n";
  expect(parseChecklist(text)).toMatchObject({
    title: "Chores",
    hasCheckboxes: false,
    skipped: { plainBullets: 0 },
    items: [
      { title: "Mop [the hall](x) Twice", status: "open", depth: 0, notes: "With soap" },
      { title: "Buy soap", depth: 1 },
      { id: "later:dust", group: "Later", line: 8 },
    ],
  });
});

test("a plain bullet among checkboxes is counted, unless it is an item's detail", () => {
  const { items, skipped } = parseChecklist("- [ ] A\n  - a detail\n- Forgot the box\n- [ ]\n- [x] B");
  expect(items.map(({ title }) => title)).toEqual(["A", "B"]);
  expect(skipped.plainBullets).toBe(1);
});

test.each([
  ["**Bold**, _slanted_ and ***both***.", "Bold, slanted and both."],
  ["**T7:** Read [the *guide*](https://example.com) ![logo](a.png)", "T7: Read the guide logo"],
  ["Call `a_*b*_c` at <https://example.com>", "Call a_*b*_c at https://example.com"],
  ["Fish \\& chips &amp; peas&#10;now", "Fish & chips & peas now"],
  ["**重要**な修正", "重要な修正"],
  ...[
    "Edit __init__.py and snake_case_name",
    "Lint src/*.ts and lib/*.ts, then **/*.js and **/*.md",
    "Check 2*3*4",
    "Return Vec<T> from [P] [[Note]]",
    "Use ~~MySQL~~ Postgres",
    "[](https://example.com)x",
  ].map((text) => [text, text.replace("[](https://example.com)", "")]),
])("the plain title of %j is %j", (title, plainTitle) => {
  expect(parseChecklist(`# ${title}\n- [ ] ${title}`)).toMatchObject({ plainTitle, items: [{ title, plainTitle }] });
});

test("a long heading is cut, and two that differ only past the cut still give different ids", () => {
  const long = "word ".repeat(12_000);
  const { title, items } = parseChecklist(`# ${long}\n## ${long}a\n- [ ] A\n## ${long}b\n- [ ] A`);
  for (const heading of [title, items[0].group]) expect(heading).toMatch(/^[word ]{199}…$/);
  expect(items[0].id.split(":")[0]).not.toBe(items[1].id.split(":")[0]);
});

test("more than 2 MB is refused", () => {
  expect(() => parseChecklist("é".repeat(1_100_000))).toThrow("limit of 2 MB");
});

test("a spec-kit list of hundreds of tasks loads without its legend, under its nearest headings", () => {
  const tasks = (phase) =>
    Array.from({ length: 100 }, (_, n) => `- [${n ? " " : "X"}] T${phase}${n} [P] [US1] Edit src/a_${n}.py`);
  const head = [
    '---\n\ndescription: "Task list"\n---',
    "# Tasks: Finder",
    "## Format",
    "- **[P]**: Can run in parallel",
  ];
  const phases = [1, 2, 3].flatMap((phase) => [`## Phase ${phase}`, "### Tests ⚠️", ...tasks(phase), "\n---\n"]);
  const { title, items, skipped } = parseChecklist([...head, ...phases].join("\n"));
  expect([title, items.length, skipped]).toEqual([
    "Tasks: Finder",
    300,
    { inCode: 0, withoutBullet: 0, plainBullets: 1 },
  ]);
  expect(items[200]).toMatchObject({ id: "tests:t30-p-us1-edit-src-a-0-py", group: "Tests ⚠️", status: "done" });
});

test("an OpenSpec list has groups and no title", () => {
  const checklist = parseChecklist("## 1. Схема\n- [x] 1.1 Добавить поле\n\n## 2. API\n- [ ] 2.1 إضافة المسار");
  expect(checklist.title).toBeUndefined();
  expect(checklist.items.map(({ group, status }) => `${group} ${status}`)).toEqual(["1. Схема done", "2. API open"]);
});
