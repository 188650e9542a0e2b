import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { filesHolding, fixture } from "@pi-docket/e2e";
import { folderWith, open, outlineOf, refusal } from "../test/support";

test.each(["backlog-md-1.52.0", "task-master-0.43.1-tasks.json"])(
  "%s adds nothing after its project is renamed, and all of it to another project",
  (name) => {
    const path = fixture(`imports/${name}`);
    const backlog = open();
    const { length } = backlog.importFile(path, { project: "shop" }).todos;
    backlog.renameProject("shop", "store");
    const again = backlog.importFile(path, { project: "store" });
    expect(again).toMatchObject({ todos: [], existing: length });
    expect(again.warnings.join()).not.toContain("differs");
    expect(backlog.importFile(path, { project: "other" }).todos).toHaveLength(length);
  },
);

test("issues without their url are known again after a rename", () => {
  const issues = JSON.stringify([{ number: 1, title: "A", state: "OPEN" }]);
  const backlog = open();
  backlog.importTodos(issues, { project: "shop" });
  backlog.renameProject("shop", "store");
  expect(backlog.importTodos(issues, { project: "store" })).toMatchObject({ todos: [], existing: 1 });
});

test("a finished parent that comes later does not end up above a stored open part, and undo puts the link back", () => {
  const bead = (id, status, parent?) => {
    const dependencies = parent && [{ type: "parent-child", depends_on_id: parent }];
    return JSON.stringify({ id, title: id, status, issue_type: "task", dependencies });
  };
  const backlog = open();
  const [part] = backlog.importTodos(bead("x-3", "open", "x-2")).todos;
  const later = backlog.importTodos([bead("x-1", "open"), bead("x-2", "closed", "x-1")].join("\n"));
  expect(later.warnings).toContain('Taken out of a parent that is finished: "x-3".');
  expect(outlineOf({ todos: [...later.todos, backlog.get(part.id)] })).toEqual([
    "open: x-1",
    "done: x-1 > x-2",
    "open: x-1 > x-3",
  ]);
  backlog.undo();
  expect(backlog.get(part.id)).toMatchObject({ parent: part.parent, notes: part.notes });
});

test("a part that left its finished parent does not keep the parent's title past a hard prune", () => {
  const backlog = open();
  const parent = { id: "td-parent", title: "Secret plans", status: "done", closedAt: "2020-01-01" };
  backlog.importTodos(JSON.stringify([parent, { title: "Part", parent: parent.id }]));
  expect(backlog.hardPrune(backlog.previewHardPrune({ all: true })).todos).toHaveLength(1);
  expect(filesHolding(backlog.dir, "Secret")).toEqual([]);
});

test("a file is the same through a link to its folder", () => {
  const cwd = folderWith({ "real/tasks.md": "# T\n- [ ] A" });
  symlinkSync(join(cwd, "real"), join(cwd, "link"));
  const backlog = open();
  backlog.importFile("real/tasks.md", { cwd });
  expect(backlog.importFile("link/tasks.md", { cwd })).toMatchObject({ todos: [], existing: 2 });
});

test("in order, an item that now comes after a new one is said to differ", () => {
  const backlog = open();
  const ordered = (text) => backlog.importTodos(text, { ordered: true }).warnings;
  ordered("# T\n- [ ] A\n- [ ] C");
  expect(ordered("# T\n- [ ] A\n- [ ] C")).toEqual([]);
  expect(ordered("# T\n- [ ] A\n- [ ] B\n- [ ] C")).toEqual([expect.stringMatching(/"blocked by" differs: "C"/)]);
});

test("an import is not undone from under a todo that has been linked to it since", () => {
  const backlog = open();
  const [imported] = backlog.importTodos("- [ ] A").todos;
  const { seq } = backlog.history().activity[0];
  const later = backlog.add({ title: "Later", blockedBy: [imported.id] });
  expect(() => backlog.undo({ seq })).toThrow(refusal("UNDO", `${later.id} now refers to`));
});

test("the notes name a checklist from elsewhere without its folders", () => {
  const path = join(folderWith({ "plan.md": "# Launch\n- [ ] Write tests\n" }), "plan.md");
  expect(open().importFile(path).todos[0].notes).toBe("file: plan.md");
});
