// Plays a page's transcripts in order, on one store, and checks that Docket prints what the page shows.
//
//   A `console` block has commands after `$`, or after `laptop$` on a second machine, each with its output.
//   A `text pi@BRANCH` block has a prompt after `>`, and tool calls after `●`, each with its indented result.
//   The comment `<!-- pi@BRANCH is killed -->` kills that session.
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, CLI, createWorld, fixture, git, repository } from "../src/index.js";

const START = Date.parse("2027-01-04T09:00Z");
const HOME = "/home/ann";
const ID = /td-\w{8}/g;
const SCENE = /^```(?:console|text pi@(\S+))\n([^]*?)^```$|^<!-- pi@(\S+) is killed -->$/gm;

export const scenesOf = (page) =>
  [...page.matchAll(SCENE)].map(([, branch, text, killed]) => ({ branch, text, killed }));

/** Without what depends on how fast the test runs: times of day, ages and the padding around them. */
const timeless = (text) =>
  text
    .replace(/\b09:\d\d\b/g, "09:00")
    .replace(/ +(now|\d+m) +/g, " now ")
    .trim();

export async function playScenes(scenes) {
  const { model, sandbox, startPi } = await createWorld();
  const { root, home } = sandbox;
  const api = repository(join(home, "api"), { origin: "git@example.com:acme/api.git" });
  writeFileSync(join(api, "login.js"), 'app.get("/login", (_, response) => response.redirect("/login"));\n');
  git(api, "add", "login.js");
  git(api, "commit", "-m", "Add the login page");
  mkdirSync(join(root, "bin"));
  symlinkSync(CLI, join(root, "bin/docket"));
  writeFileSync(join(root, "hours"), String((START - Date.now()) / 3_600_000));
  const clock = {
    TZ: "UTC",
    CLOCK_FILE: join(root, "hours"),
    NODE_OPTIONS: `--require "${fixture("shifted-clock.cjs")}"`,
  };
  const sessions = new Map();
  /** For each id on the page, the one that this run gave that todo. */
  const realIds = new Map();
  const withRealIds = (text) => text.replace(ID, (id) => realIds.get(id) ?? id);

  function expectAsShown(printed, shown) {
    const printedIds = printed.match(ID) ?? [];
    for (const [index, id] of (shown.match(ID) ?? []).entries())
      if (!realIds.has(id)) realIds.set(id, printedIds[index]);
    expect(timeless(printed.replaceAll(home, HOME))).toBe(timeless(withRealIds(shown)));
  }

  function playShell(text) {
    for (const step of text.split(/^(?=\w*\$ )/m)) {
      const [, machine, command, shown] = /^(\w*)\$ (.*)\n([^]*)/.exec(step);
      const store = machine ? join(root, machine) : sandbox.store;
      const env = { ...clock, PATH: `${join(root, "bin")}:${process.env.PATH}`, HOME: home, TODO_DIR: store };
      const { stdout, stderr } = spawnSync("bash", ["--norc", "-c", withRealIds(command)], { cwd: api, env });
      expectAsShown(`${stdout}${stderr}`, shown);
    }
  }

  async function playSession(branch, text) {
    const cwd = branch === "main" ? api : `${api}-${branch}`;
    if (!sessions.has(branch)) sessions.set(branch, await startPi({ cwd, env: clock }));
    const prompt = /^> (.*)/m.exec(text)?.[1] ?? "Go on";
    for (const [, tool, args, shown] of text.matchAll(/^● (\w+) (\{[^]*?\})\n((?:\n? {2}.*\n)+)/gm)) {
      model.push(call(tool, JSON.parse(withRealIds(args))));
      const { toolResults } = await sessions.get(branch).prompt(prompt);
      expectAsShown(toolResults[0].text, shown.replace(/^ {2}/gm, ""));
    }
  }

  for (const { branch, text, killed } of scenes) {
    if (killed) await sessions.get(killed).kill();
    else if (branch) await playSession(branch, text);
    else playShell(text);
  }
}
