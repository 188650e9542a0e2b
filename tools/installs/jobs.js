// The main job of each thing that can be installed.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bareRemote, call, connectTo, fixture, ROOT, scratch, systemOf } from "@pi-docket/e2e";
import { NODES, run } from "./programs.js";

/** A new project with these dependencies. Nothing is hoisted, so a package finds only what it declares. */
export async function installProject(dependencies, overrides = {}) {
  const dir = scratch();
  writeFileSync(join(dir, "package.json"), JSON.stringify({ private: true, type: "module", dependencies, overrides }));
  await run(["npm", "install", "--install-strategy=nested", "--prefer-offline", "--no-audit"], dir);
  return dir;
}

/** The first TypeScript block of a lib's README, and the text block after it, which is what it prints. */
export function exampleOf(lib) {
  const readme = readFileSync(join(ROOT, "libs", lib, "README.md"), "utf8");
  const [, source, output] = /```ts\n([^]*?)```(?:[^]*?```text\n([^]*?)```)?/.exec(readme) ?? [];
  assert.ok(source, `libs/${lib}/README.md has no example.`);
  return { source, output };
}

/** Compiles the example strictly, with the packages' own declarations checked too, and runs it. */
export async function runExample(project, { source, output }) {
  const modules = join(ROOT, "node_modules");
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2023",
    types: ["node"],
    typeRoots: [join(modules, "@types")],
  };
  writeFileSync(join(project, "example.ts"), source);
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["example.ts"] }));
  await run([process.execPath, join(modules, "typescript/bin/tsc")], project);
  for (const node of NODES) {
    const printed = await run([node, "example.js"], project, { TODO_DIR: scratch(), HOME: scratch() });
    if (output !== undefined) assert.equal(printed.trimEnd(), output.trimEnd());
  }
}

/** Writing needs the native lock, and a date in words and an import each need a file that loads late. */
export async function runCli(bin) {
  for (const node of NODES) {
    const dir = scratch();
    const docket = (...args) => run([node, bin, ...args], dir, { TODO_DIR: dir });
    await docket("add", "Water the plants", "--due", "next friday");
    assert.match(await docket("list"), /Water the plants/);
    assert.match(await docket("import", fixture("checklists/03-nested-no-groups.md")), /^Imported 5 todos/);
  }
}

/** The server is a bundle of its own. */
export async function runMcp(bin) {
  for (const node of NODES) {
    const dir = scratch();
    const server = await connectTo({ command: node, args: [bin, "mcp"], cwd: dir, env: { HOME: dir, TODO_DIR: dir } });
    const { text } = await server.call("todo", { action: "add", title: "Water the plants", due: "jan 15" });
    assert.match(text, /^Added \[td-/);
    assert.match((await server.call("plan", { action: "load", markdown: "- [ ] Fill the can" })).text, /Fill the can/);
    await server.client.close();
    assert.deepEqual(server.problems, []);
  }
}

/** Sync is a chunk that loads late. The second todo leaves by the background sync that `add` starts. */
export async function runSync(bin) {
  for (const node of NODES) {
    const remote = bareRemote();
    const machine =
      (dir) =>
      (...args) =>
        run([node, bin, ...args], dir, { HOME: dir, TODO_DIR: dir });
    const desktop = machine(scratch());
    const laptop = machine(scratch());
    await desktop("add", "Water the plants");
    await desktop("sync", "init", remote);
    await laptop("sync", "init", remote);
    assert.match(await laptop("list"), /Water the plants/);

    await desktop("add", "Feed the cat");
    for (let tries = 0; tries < 50 && !(await laptop("list")).includes("Feed the cat"); tries++) await laptop("sync");
    assert.match(await laptop("list"), /Feed the cat/);
  }
}

/** pi starts with no warning, the model adds a todo, `/todo` imports more, and the next session is told. */
export async function runExtension({ model, startPi, runPi }) {
  const pi = await startPi({ extensions: [] });
  model.push(call("todo", { action: "add", title: "Rotate the certificates", due: "jan 15" }), "Noted.");
  assert.match((await pi.prompt("Remember this")).toolResults[0].text, /td-\w{8}/);
  const { notifications } = await pi.command(`/todo import "${fixture("checklists/03-nested-no-groups.md")}"`);
  assert.match(notifications[0].message, /^Imported 5 todos/);
  assert.deepEqual([pi.errors, pi.stderr()], [[], ""]);

  assert.equal((await runPi(["-p", "hello"], { extensions: [] })).code, 0);
  assert.match(systemOf(model.requests.at(-1)), /## Open TODOs[^]*Rotate the certificates/);
}
