import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { call, CLI, createWorld, fixture, ROOT, runDocket, runNode, scratch } from "../src";
import { playScenes, scenesOf } from "./transcripts.js";

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "CHANGELOG.md",
  ...readdirSync(join(ROOT, "docs")).map((file) => `docs/${file}`),
].filter((page) => page.endsWith(".md"));
const read = (page) => readFileSync(join(ROOT, page), "utf8");

/** The pages that have code blocks in a language, each with those blocks. */
const examples = (language) =>
  PAGES.map((page) => [
    page,
    [...read(page).matchAll(/^```(.*)\n([^]*?)^```$/gm)]
      .filter(([, info]) => info === language)
      .map(([, , code]) => code),
  ]).filter(([, blocks]) => blocks.length);

test.each(examples("sh"))("the shell examples of %s run", (_, blocks) => {
  const [cwd, bin] = [scratch(), scratch()];
  symlinkSync(CLI, join(bin, "docket"));
  cpSync(fixture("imports/taskwarrior-2.6.2-export.json"), join(cwd, "taskwarrior.json"));
  const env = { PATH: `${bin}:${process.env.PATH}`, HOME: scratch() };
  const { status, stderr } = spawnSync("bash", ["--norc", "-euo", "pipefail", "-c", blocks.join("")], {
    cwd,
    env,
    encoding: "utf8",
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});

test.each(PAGES.filter((page) => scenesOf(read(page)).length > 0))("Docket prints what %s shows", (page) =>
  playScenes(scenesOf(read(page))),
);

test.each(examples("js"))("the library examples of %s run", async (_, blocks) => {
  for (const code of blocks) {
    expect(await runNode(["--input-type=module", "-e", code], { dir: scratch(), cwd: ROOT })).toMatchObject({
      code: 0,
      stderr: "",
    });
  }
});

describe.each(["todo", "plan"])("the %s tool", (tool) => {
  test.each(examples(`json ${tool}`))("takes the calls in %s", async (_, blocks) => {
    const { model, startPi } = await createWorld();
    model.push(...blocks.map((code) => call(tool, JSON.parse(code))));
    const { toolResults } = await (await startPi()).prompt("go");
    expect(toolResults.map(({ isError, text }) => isError && text)).toEqual(blocks.map(() => false));
  });
});

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const isBroken = ([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  };
  expect(
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(isBroken).map(([link]) => link),
  ).toEqual([]);
});

test("the manual has every verb, and every setting with its default", async () => {
  const lines = async (verb) => [
    ...(await runDocket([verb], { dir: scratch() })).stdout.matchAll(/^ {2}(\S+) +(.*)/gm),
  ];
  const [verbs, settings] = [
    await lines("help"),
    (await lines("config")).filter(([, key]) => !key.endsWith("reapAfterDays")),
  ];
  expect([verbs.length, settings.length]).not.toContain(0);
  for (const [, verb] of verbs) expect(read("docs/commands.md")).toContain(`\`${verb}`);
  for (const [, key, value] of settings)
    expect(read("docs/configuration.md").replace(/ +/g, " ")).toContain(`| \`${key}\` | ${value} |`);
});
