import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { repository, ROOT, runDocket, runNode, runScript, scratch, writeTodos } from "../src";

test("no line of the panel or a tool row is too wide, or drives the terminal, at 1 to 200 columns", async () => {
  const { code, stdout, stderr } = await runNode([join(ROOT, "tools/e2e/tests/panel-widths.js")], { dir: scratch() });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(Number(stdout)).toBeGreaterThan(50_000);
});

/** Runs `steps` with the panel open on 500 live todos and an archive, and resolves to what they `report`. */
async function drive(steps) {
  const dir = scratch();
  writeTodos(
    dir,
    Array.from({ length: 500 }, (_, index) => ({ title: `Task ${index + 1}` })),
  );
  writeTodos(dir, [{ title: "Task 501", status: "done" }], "todo-archive.json");
  await runDocket(["projects"], { dir });
  await runDocket(["edit", "td-9x0", "--tag", "seen"], { dir });
  const { stdout, stderr } = await runScript(
    `import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    import { loadHeadless } from "${pathToFileURL(join(ROOT, "tools/e2e/src/index.js"))}";
    let hasReadArchive = false;
    const { openSync } = fs;
    fs.openSync = (path, ...rest) => {
      hasReadArchive ||= String(path).endsWith("todo-archive.json");
      return openSync(path, ...rest);
    };
    syncBuiltinESMExports();
    const { tui, openPanel } = await loadHeadless({ dir: process.env.TODO_DIR });
    const panel = await openPanel();
    const screen = () => panel.render(160).map(tui.stripTerminalSequences).join("\\n");
    const press = (...keys) => keys.map((key) => (panel.handleInput(key), screen())).at(-1);
    const report = (...values) => console.log(JSON.stringify(values));
    ${steps}`,
    { dir },
  );
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("the archive is not read until a tab lists it", async () => {
  const [before, done, after] = await drive(`
    const back = "\\x1b[Z";
    press("\\x1b[C", "\\x1b", "4", "\\t", back, back, back, back, back);
    report(hasReadArchive, press(back), hasReadArchive);`);
  expect([before, after]).toEqual([false, true]);
  expect(done).toContain("Task 501");
});

test("after a change that moves a row, in the list or its detail, the cursor stays in its place", async () => {
  const [last, changed, inDetail, first] = await drive(
    `report(press("\\x1b[F"), press("\\r", "i", "h"), press("\\x1b[C", "i", "h", "\\x1b"), press("\\x1b[H"));`,
  );
  const titleIn = (screen) => /│ › ○ (Task \d+) /.exec(screen)[1];
  for (const screen of [last, changed, inDetail]) expect(screen).toContain("500 of 500");
  expect(new Set([last, changed, inDetail].map(titleIn)).size).toBe(3);
  expect(first).toMatch(new RegExp(`${titleIn(last)} .* high`));
});

test("inside a repository the panel keeps to it and counts the rest, until Ctrl+G", async () => {
  const dir = scratch();
  const [ours, theirs] = ["ours", "theirs"].map((name) => repository(join(scratch(), name)));
  await runDocket(["add", "Near"], { dir, cwd: ours });
  await runDocket(["add", "Far"], { dir, cwd: theirs });
  const { stdout } = await runScript(
    `import { loadHeadless } from "${pathToFileURL(join(ROOT, "tools/e2e/src/index.js"))}";
    const { tui, openPanel } = await loadHeadless({ dir: process.env.TODO_DIR, cwd: process.cwd() });
    const panel = await openPanel();
    const screen = () => panel.render(100).map(tui.stripTerminalSequences).join("\\n");
    const before = screen();
    panel.handleInput("\\x07");
    console.log(JSON.stringify([before, screen()]));`,
    { dir, cwd: ours },
  );
  const [scoped, widened] = JSON.parse(stdout);
  expect(scoped).toMatch(/Active 1[^]*1 of 1 · 1 elsewhere \(ctrl\+g\)[^]*Near/);
  expect(scoped).not.toContain("Far");
  expect(widened).toMatch(/Active 2[^]*Near[^]*Far/);
});
