// Installs Docket outside the checkout in each way that a user can, and runs what was installed.
import assert from "node:assert/strict";
import { existsSync, globSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { cleanUp, createWorld, PI, readJson, ROOT } from "@pi-docket/e2e";
import { publint } from "publint";
import { exampleOf, installProject, runCli, runExample, runExtension, runMcp, runSync } from "./jobs.js";
import { NODE_20, run } from "./programs.js";
import { makeRepository, pack, serveRepository } from "./sources.js";

after(cleanUp);

/** A machine on which pi has installed `source`. HOME stays, since npm finds its registry there. */
async function worldWith(source, { settings, env: extraEnv } = {}) {
  const world = await createWorld({ settings });
  const { agentDir, cwd, store } = world.sandbox;
  const env = { PI_CODING_AGENT_DIR: agentDir, TODO_DIR: store, PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };
  await run([process.execPath, PI, "install", source], cwd, { ...env, ...extraEnv });
  return world;
}

/** Checks the files that were really shipped. */
async function checkPackage(pkgDir) {
  assert.deepEqual((await publint({ pkgDir, pack: false, level: "warning" })).messages, []);
  assert.equal(readFileSync(join(pkgDir, "LICENSE"), "utf8"), readFileSync(join(ROOT, "LICENSE"), "utf8"));
}

async function checkDocketFrom(spec, t) {
  const project = await installProject({ "pi-docket": spec });
  const installed = join(project, "node_modules/pi-docket");
  const example = exampleOf("api");
  await t.test("the package", async () => {
    await checkPackage(installed);
    assert.match(readFileSync(join(installed, "dist/THIRD-PARTY-NOTICES.txt"), "utf8"), /^lowdb .*\n\n.*MIT/m);
  });
  const bin = join(project, "node_modules/.bin/docket");
  await t.test("the CLI", () => runCli(bin));
  await t.test("docket mcp", () => runMcp(bin));
  await t.test("docket sync", () => runSync(bin));
  await t.test("the library", () =>
    runExample(project, { ...example, source: example.source.replaceAll("@pi-docket/api", "pi-docket") }),
  );
  await t.test("the extension", async () => runExtension(await worldWith(installed)));
}

console.log(NODE_20 ? `Node 20 is ${NODE_20}.` : "PATH has no Node 20, so nothing is tried on it.");

test("pi install, from a git server", async (t) => {
  const source = await serveRepository(await makeRepository());
  const noScripts = { npm_config_ignore_scripts: "true", pnpm_config_ignore_scripts: "true" };

  await t.test("with npm", async () => runExtension(await worldWith(source)));

  await t.test("with npm's ignore-scripts, and several sessions that start at once", async () => {
    const world = await worldWith(source, { env: noScripts });
    const clones = join(world.sandbox.agentDir, "git");
    assert.equal(globSync("*/team/docket/package.json", { cwd: clones }).length, 1);
    assert.deepEqual(globSync("*/team/docket/dist", { cwd: clones }), []);
    const firstRuns = await Promise.all([1, 2, 3].map(() => world.runPi(["-p", "hello"], { extensions: [] })));
    for (const { code, stderr } of firstRuns) assert.deepEqual([code, stderr], [0, ""]);
    await runExtension(world);
  });

  for (const version of ["10", "latest"]) {
    const bin = join(await installProject({ pnpm: version }), "node_modules/.bin");
    const settings = { npmCommand: ["pnpm"] };
    const env = { PATH: bin + delimiter + process.env.PATH };
    await t.test(`with pnpm ${version}`, async () => runExtension(await worldWith(source, { settings, env })));
    await t.test(`with pnpm ${version} and ignore-scripts`, async () =>
      runExtension(await worldWith(source, { settings, env: { ...env, ...noScripts } })),
    );
  }
});

test("npm install, from the tarball", async (t) => checkDocketFrom(`file:${await pack(ROOT)}`, t));

test("npm install, from git", async (t) => checkDocketFrom(`git+${pathToFileURL(await makeRepository())}`, t));

test("each lib alone", async (t) => {
  const libs = readdirSync(join(ROOT, "libs")).filter((lib) => existsSync(join(ROOT, "libs", lib, "package.json")));
  const tarballs = {};
  for (const lib of libs) tarballs[`@pi-docket/${lib}`] = `file:${await pack(join(ROOT, "libs", lib))}`;

  for (const lib of libs) {
    await t.test(lib, async () => {
      const { name, exports } = readJson(ROOT, "libs", lib, "package.json");
      const { source, output } = exampleOf(lib);
      const used = [name, ...source.match(/@pi-docket\/[\w-]+/g)];
      const project = await installProject(Object.fromEntries(used.map((name) => [name, tarballs[name]])), tarballs);
      await checkPackage(join(project, "node_modules", name));
      const entries = Object.keys(exports).map(
        (path, index) => `export * as entry${index} from "${name}${path.slice(1)}";\n`,
      );
      await runExample(project, { source: source + entries.join(""), output });
    });
  }
});
