// What pi and `docket` load, and what happens when some of it is not there.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { call, createWorld, ROOT, scratch } from "../src";

const CLONE = ["package.json", "apps/pi-extension/docket.ts", "tools/build/bundle.js"];

function copyOf(paths) {
  const dir = scratch();
  for (const path of paths) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    cpSync(join(ROOT, path), join(dir, path), { recursive: true });
  }
  return dir;
}

test("a clone with its dependencies and no build is built when pi first starts", async () => {
  const clone = copyOf([...CLONE, "tools/build", "tsconfig.base.json"]);
  for (const path of ["node_modules", "libs", "apps/cli", "apps/mcp", "apps/pi-extension/src"]) {
    symlinkSync(join(ROOT, path), join(clone, path));
  }
  const { model, startPi, docket } = await createWorld();
  const pi = await startPi({ extensions: [clone] });
  model.push(call("todo", { action: "add", title: "Renew the domain", due: "jan 15" }), "Noted.");
  await pi.prompt("Remember this");
  expect([pi.errors, pi.stderr()]).toEqual([[], ""]);
  expect((await docket("list")).stdout).toContain("Renew the domain");
  expect(existsSync(join(clone, "dist/cli/cli.cjs"))).toBe(true);
});

test("with nothing to build from, pi starts, answers, and says what to run", async () => {
  const clone = copyOf(CLONE);
  const { model, startPi, runPi } = await createWorld();
  const advice = `In ${clone}/, run \`npm install\` and \`node tools/build/bundle.js\``;

  const pi = await startPi({ extensions: [clone] });
  expect(pi.notifications).toEqual([{ type: "error", message: expect.stringContaining(advice) }]);
  expect(pi.notifications[0].message).toMatch(/Cause: .*Cannot find package 'tsup'/);

  model.push("Hello.");
  const printed = await runPi(["-p", "hello"], { extensions: [clone] });
  expect(printed).toEqual({ code: 0, stdout: "Hello.\n", stderr: expect.stringContaining(advice) });
});

test("a package whose bundle is damaged says to install it again", async () => {
  const damaged = copyOf(["package.json", "apps/pi-extension/docket.ts", "dist/pi/extension.js"]);
  const pi = await (await createWorld()).startPi({ extensions: [damaged] });
  expect(pi.notifications).toEqual([{ type: "error", message: expect.stringContaining("`pi install <source>`") }]);
});

test("chrono-node is read only for a date that needs it", async () => {
  const installed = copyOf(["package.json", "apps/pi-extension/docket.ts", "dist"]);
  symlinkSync(join(ROOT, "node_modules"), join(installed, "node_modules"));
  const chrono = join(installed, "dist/chrono.cjs");
  writeFileSync(chrono, `${readFileSync(chrono)};console.error("chrono-node was read");`);
  const { model, runPi } = await createWorld();
  const stderrOfAdding = async (...dates) => {
    model.push(...dates.map((due) => call("todo", { action: "add", title: `Due ${due}`, due })), "Noted.");
    return (await runPi(["-p", "Remember these"], { extensions: [installed] })).stderr;
  };
  expect(await stderrOfAdding("2031-01-15", "2031-01-15T09:00Z", "tomorrow", "fri", "2w")).toBe("");
  expect(await stderrOfAdding("next friday")).toBe("chrono-node was read\n");
});
