import fc from "fast-check";
import { folderWith, open, outlineOf, titlesOf } from "../test/support";

const parsed = (text) => JSON.parse(text);

test.each(["json", "markdown"])("any tree comes back from %s", (format) => {
  const node = fc.record({ up: fc.nat(3), isRoot: fc.nat(5), notes: fc.constantFrom("", "- [ ] x\n```") });
  fc.assert(
    fc.property(fc.array(node, { minLength: 1, maxLength: 25, size: "max" }), (nodes) => {
      const from = open();
      const todos = from.addMany(
        nodes.map(({ up, isRoot, notes }, n) => ({
          id: `td-${n}`,
          title: `T${n}`,
          notes,
          project: n % 7 ? "api" : "web",
          parent: n > up && isRoot > 0 ? `td-${n - 1 - up}` : undefined,
        })),
      );
      const imported = open().importTodos(from.exportTodos({ format }), { dryRun: true });
      const shape = (list) =>
        Object.fromEntries(list.map(({ id, parent, notes, project }) => [id, [parent, notes, project]]));
      expect(shape(imported.todos)).toEqual(shape(todos));
      expect(imported.warnings).toEqual([]);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("Markdown nests the parts, to any depth, and an item added there by hand is a part", () => {
  const from = open();
  from.addMany(
    Array.from({ length: 80 }, (_, n) => ({ id: `td-${n}`, title: `T${n}`, parent: n ? `td-${n - 1}` : undefined })),
  );
  const markdown = from.exportTodos({ format: "markdown" });
  expect(markdown).toContain("- [ ] T0\n  - id: td-0\n  - [ ] T1\n    - id: td-1; parent: td-0\n");
  expect(outlineOf(open().importTodos(markdown)).at(-1)).toBe("open: T78 > T79");
  expect(from.importTodos(`${markdown}  - [ ] Added`).todos).toMatchObject([{ title: "Added", parent: "td-0" }]);
});

test("filters let one project leave without the rest, and with none it is the whole store", () => {
  const backlog = open({ cwd: folderWith({ ".git/HEAD": "ref: refs/heads/main" }) });
  const [, old] = backlog.addMany([
    { title: "Ours", project: "api", tags: ["bug"] },
    { title: "Old", project: "api", status: "done" },
    { title: "Theirs", project: "secret" },
  ]);
  backlog.prune({ all: true });
  backlog.setProjectCap("api", 5);
  backlog.setProjectCap("secret", 5);
  const text = backlog.exportTodos({ project: "api" });
  expect(parsed(text)).toMatchObject({ total: 2, archived: [old.id], projects: [{ name: "api" }] });
  expect(text).not.toMatch(/secret|Theirs/);
  expect(titlesOf(parsed(backlog.exportTodos({ tag: "bug" })))).toEqual(["Ours"]);
  expect(titlesOf(parsed(backlog.exportTodos({ archived: true })))).toEqual(["Old"]);
  expect(titlesOf(parsed(backlog.exportTodos({ status: "open" })))).toEqual(["Ours", "Theirs"]);
  expect(titlesOf(parsed(backlog.exportTodos()))).toEqual(["Old", "Ours", "Theirs"]);
});

test("a backup that is imported inside a repository brings that project's cap", () => {
  const cwd = folderWith({ ".git/HEAD": "ref: refs/heads/main" });
  const from = open({ cwd });
  from.setProjectCap(from.add({ title: "One" }).project, 3);
  const to = open({ cwd });
  expect(to.importTodos(from.exportTodos()).warnings).toEqual([]);
  expect(parsed(to.exportTodos()).projects).toMatchObject([{ maxOpen: 3 }]);
});
