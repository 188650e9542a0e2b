import { CLI } from "@pi-docket/e2e";
import { makeStore } from "./data.js";
import { count, docket, medians, node, printRatios, run, timed, usageProbe } from "./measure.js";

/** Each gives a verb's arguments for a store. */
export const EVERYDAY = {
  list: () => ["list"],
  ready: () => ["ready"],
  search: () => ["search", "flaky", "login"],
  show: ({ pick }) => ["show", pick()],
  add: () => ["add", "Check the new retry limit", "--project", "fix-service"],
  edit: ({ pick }) => ["edit", pick().slice(3, 10), "--priority", "high"],
  note: ({ pick }) => ["note", pick(), "Tried again"],
  done: ({ pick }) => ["done", pick()],
  next: () => ["next"],
  context: () => ["context"],
};

export const verbTrials = (verbs, store) =>
  Object.fromEntries(
    Object.entries(verbs).map(([name, argsFor]) => [
      name,
      timed(
        (args) => docket(store.dir, args),
        () => argsFor(store),
      ),
    ]),
  );

/** A store that Docket has written to before, as any that is in use. */
export function usedStore(live, archived) {
  const store = makeStore(live, archived);
  docket(store.dir, ["edit", store.pick(), "--priority", "low"]);
  return store;
}

export async function cli() {
  const rows = [];
  for (const [size, goal] of [
    [1000, 1.8],
    [10_000, 3],
  ]) {
    const { bare, ...times } = await medians(
      { bare: timed(() => node(["-e", "0"])), ...verbTrials(EVERYDAY, usedStore(size)) },
      15,
    );
    rows.push(...Object.entries(times).map(([name, time]) => [`${name}, ${count(size)} live`, time, bare, goal]));
  }
  printRatios("CLI, beside `node -e 0` (ms)", rows);

  const [store, probe] = [usedStore(10_000), usageProbe()];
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
