// Many processes add to one store as fast as they can.
import { once } from "node:events";
import { runScript } from "@pi-docket/e2e";
import { makeStore } from "./data.js";
import { median, printTable } from "./measure.js";

const SECONDS = 4;
const ROUNDS = 3;

/** Loads the lock, says so, and then adds from the time that it is told until the end. */
const WRITER = `
  const backlog = docket.openBacklog();
  backlog.add({ title: "Warm-up" });
  const told = new Promise((resolve) => process.once("message", resolve));
  process.send("ready");
  const { start, end } = await told;
  process.disconnect();
  await new Promise((resolve) => setTimeout(resolve, start - Date.now()));
  let adds = 0;
  let longest = 0;
  while (Date.now() < end) {
    const before = performance.now();
    backlog.add({ title: "Check the new retry limit" });
    longest = Math.max(longest, performance.now() - before);
    if (Date.now() < end) adds++;
  }
  console.log(JSON.stringify({ adds, longest }));`;

async function race(count) {
  const { dir } = makeStore(50);
  const writers = [];
  for (let started = 0; started < count; started++) {
    const writer = runScript(WRITER, { dir, stdio: ["pipe", "pipe", "pipe", "ipc"] });
    await once(writer.child, "message");
    writers.push(writer);
  }
  const start = Date.now() + 300;
  for (const { child } of writers) child.send({ start, end: start + SECONDS * 1000 });
  const results = (await Promise.all(writers)).map(({ code, stdout, stderr }) => {
    if (code !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  });
  return {
    rate: results.reduce((sum, { adds }) => sum + adds, 0) / SECONDS,
    longest: Math.max(...results.map(({ longest }) => longest)),
  };
}

export async function writers() {
  const few = [];
  const many = [];
  for (let round = 0; round < ROUNDS; round++) {
    few.push(await race(4));
    many.push(await race(64));
  }
  const rateOf = (races) => median(races.map(({ rate }) => rate));
  const longestOf = (races) => Math.max(...races.map(({ longest }) => longest));
  const ratio = rateOf(many) / rateOf(few);
  const mark = (isMet) => (isMet ? "" : " **missed**");
  printTable(
    "Many writers, beside four",
    ["Work", "64 writers", "4 writers", "Ratio", "Goal"],
    [
      ["adds a second", rateOf(many), rateOf(few), ratio, `≥ 0.5${mark(ratio >= 0.5)}`],
      ["the longest add (ms)", longestOf(many), longestOf(few), "", `≤ 2,000 ms${mark(longestOf(many) <= 2000)}`],
    ],
  );
}
