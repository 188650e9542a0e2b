import { loadHeadless } from "@pi-docket/e2e";
import { usedStore } from "./cli.js";
import { median, printBySize } from "./measure.js";
import { SIZE_NAMES, SIZES } from "./wide.js";

const COLUMNS = 100;
const KEYS = {
  "move down": ["\x1b[B"],
  "page down": ["\x1b[6~"],
  "type into the filter": ["f"],
  "clear the filter": ["\x1b"],
  "open the detail view": ["\x1b[C"],
  "leave it": ["\x1b[D"],
  "delete, a durable write": ["\r", "d"],
  "go to Done": ["\t", "\t"],
  "go to Archive": ["\t"],
  "go to Projects": ["\t"],
};

/** Each round has a store that this process has never read, so nothing is timed warm that a person meets cold. */
async function round(size) {
  const { openPanel } = await loadHeadless({ dir: usedStore(...size).dir, rows: 40 });
  const times = {};
  const time = async (name, work) => {
    const start = performance.now();
    await work();
    times[name] = performance.now() - start;
  };
  let panel;
  await time("open", async () => (panel = await openPanel()).render(COLUMNS));
  for (const [name, keys] of Object.entries(KEYS))
    await time(name, () => keys.forEach((key) => (panel.handleInput(key), panel.render(COLUMNS))));
  panel.dispose();
  return times;
}

export async function panel() {
  const results = [];
  for (const size of SIZES) {
    const rounds = [];
    while (rounds.length < 5) rounds.push(await round(size));
    results.push(
      Object.fromEntries(Object.keys(rounds[0]).map((name) => [name, median(rounds.map((times) => times[name]))])),
    );
  }
  printBySize("The panel, from a key to its rendered lines (ms)", SIZE_NAMES, results);
}
