import { mkdirSync } from "node:fs";
import { createWorld, ROOT } from "@pi-docket/e2e";
import { makeStore } from "./data.js";
import { medians, printRatios, usageProbe } from "./measure.js";
import { peerPath } from "./peers.js";

export async function worldWith(live, archived) {
  const world = await createWorld();
  mkdirSync(world.sandbox.store, { recursive: true });
  return { ...world, ...makeStore(live, archived, world.sandbox.store) };
}

async function startAndStop(world, options) {
  const start = performance.now();
  const pi = await world.startPi({ args: ["--no-session"], ...options });
  const elapsed = performance.now() - start;
  await pi.stop();
  return elapsed;
}

export async function piStart() {
  const [small, huge] = [await worldWith(200, 0), await worldWith(200, 100_000)];
  const { none, large } = await medians({ none: () => startAndStop(small), large: () => startAndStop(huge) }, 21);
  printRatios("pi with 100,000 archived, beside none (ms)", [["start", large, none, 1.2]]);

  const rpiv = peerPath("@juicesharp/rpiv-todo");
  if (!rpiv) return console.log("\nrpiv-todo is not installed.");
  const probe = usageProbe();
  const cpu =
    (...extensions) =>
    async () => {
      await startAndStop(small, { extensions, env: probe.env });
      const { userCPUTime, systemCPUTime } = probe.read();
      return (userCPUTime + systemCPUTime) / 1000;
    };
  const { bare, ours, theirs } = await medians({ bare: cpu(), ours: cpu(ROOT), theirs: cpu(rpiv) }, 41);
  printRatios("CPU added to pi's warm start, beside rpiv-todo's (ms)", [
    ["start and quit, 200 live", ours - bare, theirs - bare, 0.5],
  ]);
}
