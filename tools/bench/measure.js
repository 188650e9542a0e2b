import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CLI, scratch } from "@pi-docket/e2e";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A trial that gives the milliseconds `work` took. `prepare` is not timed, and its result goes to `work`. */
export const timed = (work, prepare) => () => {
  const input = prepare?.();
  const start = performance.now();
  work(input);
  return performance.now() - start;
};

/** The median of each trial. They take turns, so that a change in the machine's speed reaches all alike. */
export async function medians(trials, rounds) {
  const samples = Object.entries(trials).map(([name, trial]) => ({ name, trial, values: [] }));
  const warmUps = Math.ceil(rounds / 5);
  for (let round = 0; round < warmUps + rounds; round++)
    for (const { trial, values } of samples) values.push(await trial());
  return Object.fromEntries(samples.map(({ name, values }) => [name, median(values.slice(warmUps))]));
}

/** Runs a program to its end, with only PATH inherited, and throws if it fails. */
export function run(program, args, { env, ...options } = {}) {
  const result = spawnSync(program, args, {
    env: { PATH: process.env.PATH, ...env },
    cwd: "/",
    maxBuffer: Infinity,
    ...options,
  });
  if (result.status !== 0) throw new Error(`${program} ${args.join(" ")}: ${result.error ?? result.stderr}`);
  return result.stdout.toString();
}

export const node = (args, env) => run(process.execPath, args, { env });
export const docket = (dir, args, { cwd = "/", program = process.execPath } = {}) =>
  run(program, [CLI, ...args], { cwd, env: { TODO_DIR: dir } });

/** The Node that `npm run bench` was started with, which may be older than the one that pi needs. */
export const SYSTEM_NODE = process.env.DOCKET_SYSTEM_NODE ?? process.execPath;

/** `env` makes a Node process leave its resource usage for `read`. */
export function usageProbe() {
  const file = join(scratch(), "usage.json");
  const env = {
    BENCH_USAGE: file,
    NODE_OPTIONS: `--require "${fileURLToPath(new URL("usage.cjs", import.meta.url))}"`,
  };
  return { env, read: () => JSON.parse(readFileSync(file, "utf8")) };
}

const figure = (value) =>
  typeof value === "number"
    ? Number(value.toPrecision(value < 1 ? 2 : 3)).toLocaleString("en", { maximumFractionDigits: 4 })
    : value;

export function printTable(title, head, rows) {
  const line = (cells) => `| ${cells.map(figure).join(" | ")} |`;
  console.log([`\n### ${title}\n`, line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n"));
}

export const ratioCells = (ratio, goal) => [ratio, `≤ ${goal}${ratio > goal ? " **missed**" : ""}`];

/** Rows of [work, measured, baseline, goal]. */
export const printRatios = (title, rows) =>
  printTable(
    title,
    ["Work", "Docket", "Baseline", "Ratio", "Goal"],
    rows.map(([work, value, baseline, goal]) => [work, value, baseline, ...ratioCells(value / baseline, goal)]),
  );

/** One row for each name in the results, and one column for each size. */
export const printBySize = (title, sizes, results) =>
  printTable(
    title,
    ["Work", ...sizes],
    Object.keys(results[0]).map((name) => [name, ...results.map((result) => result[name] ?? "")]),
  );

export const count = (number) => number.toLocaleString("en");
