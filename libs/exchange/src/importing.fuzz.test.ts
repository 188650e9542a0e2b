import { findCycle, graphOf, isFinished, isTodo, TodoError } from "@pi-docket/domain";
import fc from "fast-check";
import { open } from "../test/support";

const KEYS = `id uuid title description text notes status priority project tags labels depends dependencies blockedBy
  annotations comments due wait scheduled until entry end created_at closed_at createdAt closedAt owner assignee parent
  subtasks subIssues state stateReason url ephemeral comment_count _type`.split(/\s+/);

const value = fc.oneof(
  fc.constantFrom("a", "b", ["a"], "done", "20270101T000000Z", "2027-01-01", 1e21, "x".repeat(9000), { toString: 0 }),
  fc.constantFrom([{ depends_on_id: "a", type: "blocks" }], [{ depends_on_id: "a", type: "parent-child" }]),
  fc.constantFrom([{ description: null }], [null], "__proto__", { number: "a" }, [{ id: 1, title: "S" }]),
  fc.jsonValue({ maxDepth: 2 }),
);
const noise = fc.dictionary(fc.constantFrom(...KEYS), value, { maxKeys: 3 });

/** Files of up to three records with noise in them, and the titles that the noise leaves alone. */
const files = (titleKey, base, write) =>
  fc.array(noise, { minLength: 1, maxLength: 3 }).map((noises) => {
    const records = noises.map((fields, n) => ({ ...base("abc"[n]), [titleKey]: `T${n}`, ...fields }));
    const mayVanish = noises.some((fields) => ["id", "uuid", "url", "ephemeral", "_type"].some((key) => key in fields));
    const titles = records
      .map((record) => record[titleKey])
      .filter((title) => /^T\d$/.test(JSON.stringify(title).slice(1, -1)));
    return { text: write(records), titles: mayVanish ? [] : titles };
  });

const json = (records) => JSON.stringify(records);
const frontMatter = (record) => Object.entries(record).map(([key, each]) => `${key}: ${json(each)}\n`);
const piece = fc.constantFrom("- [ ] ", "- [x] ", "- ", "\n", "  ", "# ", "a", "```", "<!--", "-->", "---\n", "\x1b");

const FILES = {
  taskwarrior: files("description", (uuid) => ({ uuid, status: "pending" }), json),
  beads: files(
    "title",
    (id) => ({ id, issue_type: "task" }),
    (records) => records.map(json).join("\n"),
  ),
  json: files(
    "title",
    (id) => ({ id }),
    (todos) => json({ version: 3, todos }),
  ),
  github: files("title", (number) => ({ number, state: "OPEN" }), json),
  taskmaster: files(
    "title",
    (id) => ({ id, status: "pending" }),
    (tasks) => json({ master: { tasks } }),
  ),
  "backlog.md": files(
    "title",
    () => ({ id: "task-1", status: "To Do", created_date: "2027-01-01" }),
    ([record]) => `---\n${frontMatter(record).join("")}---\n`,
  ).map(({ text, titles }) => ({ text, titles: titles.filter((title) => title === "T0") })),
  markdown: fc
    .array(piece, { maxLength: 20, size: "max" })
    .map((pieces) => ({ text: `- [ ] T0\n\n${pieces.join("")}`, titles: ["T0"] })),
};
const RUNS = 150;

function importOrRefuse(backlog, text, options) {
  try {
    return backlog.importTodos(text, options);
  } catch (error) {
    if (error instanceof TodoError) return undefined;
    throw error;
  }
}

function expectSound(todos) {
  const graph = graphOf(todos);
  const ids = todos.map(({ id }) => id);
  expect(todos.filter((todo) => !isTodo(todo))).toEqual([]);
  expect(new Set(ids).size).toBe(todos.length);
  expect(findCycle(ids, graph)).toBeUndefined();
  const hasFinishedParent = ({ parent }) => graph.get(parent) && isFinished(graph.get(parent));
  expect(todos.filter((todo) => !isFinished(todo) && hasFinishedParent(todo))).toEqual([]);
}

test.each(Object.keys(FILES))("a noisy %s file mostly imports: every record, soundly, and once", (format) => {
  const empty = open();
  let accepted = 0;
  fc.assert(
    fc.property(FILES[format], ({ text, titles }) => {
      const preview = importOrRefuse(empty, text, { dryRun: true });
      if (!preview) return;
      expectSound(preview.todos);
      if (preview.format !== format) return;
      expect(preview.todos.map(({ title }) => title)).toEqual(expect.arrayContaining(titles));
      accepted += 1;
      // Writing is slow, so only some are stored.
      if (accepted % 10 !== 0) return;
      const backlog = open();
      expect(backlog.importTodos(text)).toEqual(preview);
      expect(preview.todos.map(({ id }) => backlog.get(id).title)).toEqual(preview.todos.map(({ title }) => title));
      expect(backlog.importTodos(text)).toMatchObject({ todos: [], existing: preview.todos.length });
    }),
    { seed: 1, numRuns: RUNS },
  );
  expect(accepted / RUNS).toBeGreaterThan(0.6);
});
