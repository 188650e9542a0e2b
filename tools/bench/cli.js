import { setTimeout } from "node:timers/promises";
import { bareRemote, CLI } from "@pi-docket/e2e";
import { checkoutFor, makeStore } from "./data.js";
import {
  count,
  docket,
  medians,
  node,
  printRatios,
  printTable,
  ratioCells,
  run,
  timed,
  usageProbe,
} from "./measure.js";

/** Each gives a verb's arguments for a store. */
export const EVERYDAY = {
  list: () => ["list"],
  ready: () => ["ready"],
  search: () => ["search", "flaky", "login"],
  show: ({ pick }) => ["show", pick()],
  add: () => ["add", `Check retry limit ${Math.random()}`],
  edit: ({ pick }) => ["edit", pick().slice(3, 10), "--priority", "high"],
  note: ({ pick }) => ["note", pick(), "Tried again"],
  done: ({ pick }) => ["done", pick()],
  next: () => ["next"],
  context: () => ["context"],
};

const CHANGING = ["add", "edit", "note", "done", "next"];

export const verbTrials = (verbs, store, program) =>
  Object.fromEntries(
    Object.entries(verbs).map(([name, argsFor]) => [
      name,
      timed(
        (args) => docket(store.dir, args, { cwd: store.cwd, program }),
        () => argsFor(store),
      ),
    ]),
  );

/** A store that Docket has written to before, as any that is in use, and a repository to work in. */
export function usedStore(live, archived, options) {
  const store = makeStore(live, archived, undefined, options);
  const cwd = checkoutFor(store.dir);
  docket(store.dir, ["edit", store.pick(), "--priority", "low"], { cwd });
  return { ...store, cwd };
}

/** The trials with sync on. Each waits, untimed, for the background sync that it may have started. */
function syncedTrials(size) {
  const store = usedStore(size);
  docket(store.dir, ["sync", "init", bareRemote()]);
  const settling = ([name, trial]) => [
    `synced ${name}`,
    async () => {
      const time = trial();
      if (CHANGING.includes(name)) await setTimeout(size > 1000 ? 700 : 400);
      return time;
    },
  ];
  return Object.fromEntries(Object.entries(verbTrials(EVERYDAY, store)).map(settling));
}

export async function cli() {
  for (const [size, goal] of [
    [1000, 1.2],
    [10_000, 3],
  ]) {
    const bare = timed(() => node(["-e", "0"]));
    const times = await medians({ bare, ...verbTrials(EVERYDAY, usedStore(size)) }, 21);
    const synced = await medians({ bare, ...syncedTrials(size) }, 7);
    const rows = Object.keys(EVERYDAY).map((name) => [
      name,
      times[name],
      times.bare,
      ...ratioCells(times[name] / times.bare, goal),
      synced[`synced ${name}`] / synced.bare,
    ]);
    const head = ["Verb", "Docket", "Baseline", "Ratio", "Goal", "Ratio with sync on"];
    printTable(`CLI with ${count(size)} live, beside \`node -e 0\` (ms)`, head, rows);
  }

  const store = usedStore(10_000);
  const probe = usageProbe();
  const peak = (argsFor) => () => {
    // Through a shell that forks, since a process starts with the peak of the one that it replaces.
    run("sh", ["-c", '"$@"; exit', "sh", process.execPath, ...argsFor()], {
      env: { TODO_DIR: store.dir, ...probe.env },
    });
    return probe.read().maxRSS / 1024;
  };
  const peaks = Object.entries(EVERYDAY).map(([name, argsFor]) => [name, peak(() => [CLI, ...argsFor(store)])]);
  const { bare, ...sizes } = await medians({ bare: peak(() => ["-e", "0"]), ...Object.fromEntries(peaks) }, 3);
  const [name, highest] = Object.entries(sizes).sort(([, a], [, b]) => b - a)[0];
  printRatios("CLI peak memory, beside `node -e 0` (MB)", [
    [`the highest verb (${name}), 10,000 live`, highest, bare, 3],
  ]);

  const health = (archived) => verbTrials({ health: () => ["health"] }, usedStore(200, archived)).health;
  const { large, none } = await medians({ large: health(100_000), none: health(0) }, 31);
  printRatios("CLI with 100,000 archived, beside none (ms)", [["health", large, none, 1.2]]);
}
