import { loadHeadless, scratch, writeTodos } from "@pi-docket/e2e";
import { usedStore } from "./cli.js";
import { count, docket, median, printBySize } from "./measure.js";
import { SIZE_NAMES, SIZES } from "./wide.js";

const ROUNDS = 5;
const ENTER = "\r";
const ESCAPE = "\x1b";
const DOWN = "\x1b[B";
const RIGHT = "\x1b[C";
const LEFT = "\x1b[D";
const HOME = "\x1b[H";
const END = "\x1b[F";
const SELECT_ALL = "\x01";
const UNDO = "\x1a";

/** Each is the keys to time, and what the screen must then show. */
const EVERYDAY = {
  "move down": [[DOWN], "2 of"],
  "page down": [["\x1b[6~"], " of "],
  "type into the filter": [["f"], "esc clear"],
  "clear the filter": [[ESCAPE], "esc close"],
  "open the detail view": [[RIGHT], "esc back"],
  "leave it": [[LEFT], "esc close"],
  "delete, a durable write": [[ENTER, "d"], "Cancelled"],
  "go to Done": [["\t", "\t"], "✓"],
  "go to Archive": [["\t"], "reaped"],
  "go to Agents": [["\t"], "live agent"],
  "go to Projects": [["\t"], "in progress"],
};

const TRIAGE = {
  fold: [[LEFT], "1 of 1 "],
  unfold: [[RIGHT], "▾"],
  "fold all": [["\x1b[1;2D"], "1 of 1 "],
  "unfold all": [["\x1b[1;2C"], "▾"],
  "open the top's detail view": [[RIGHT], "parts"],
  "add a part": [["a", "z", ENTER], "Added"],
  "go to the last row": [[ESCAPE, END], "○ z"],
  "go to the row above": [["\x1b[A"], "Todo"],
  "open its detail view": [[RIGHT], "part of"],
  "open the list of blockers to pick": [["b"], "Pick what blocks"],
  "pick one": [[END, ENTER], "Updated"],
  "remove it": [["b", DOWN, ENTER], "no longer blocked"],
  "change the parent": [["o", "o", "z", ENTER], "Updated"],
  "filter by priority": [[ESCAPE, "!", "m"], "esc clear"],
  "select one": [[ESCAPE, HOME, " "], "1 selected"],
  "select all": [[SELECT_ALL], "selected"],
  "tag them all": [[ENTER, "t", "q", ENTER], "tags +q"],
  "undo that": [[UNDO], "Undid"],
  "complete them all": [[SELECT_ALL, ENTER, "c"], "Completed"],
  "undo that too": [[UNDO], "Undid"],
  "park them all until a date": [[SELECT_ALL, ENTER, "l", "3", "d", ENTER], "Parked"],
  "list the keys": [["?"], "Keys"],
};

const SHAPES = {
  "one parent": () => "td-0",
  "a chain": (index) => `td-${index - 1}`,
};
const TREE_SIZES = [50, 1000, 10_000];

function treeStore(size, parentOf) {
  const dir = scratch();
  const todos = Array.from({ length: size }, (_, index) => ({
    id: `td-${index}`,
    parent: index > 0 ? parentOf(index) : undefined,
  }));
  writeTodos(dir, todos);
  docket(dir, ["edit", "td-0", "--priority", "high"]);
  return dir;
}

/** Each round has a store that this process has never read, so nothing is timed warm that a person meets cold. */
async function round(dir, steps, columns) {
  const { openPanel, tui } = await loadHeadless({ dir, rows: 40 });
  let start = performance.now();
  const panel = await openPanel();
  let lines = panel.render(columns);
  const times = { open: performance.now() - start };
  for (const [name, [keys, expected]] of Object.entries(steps)) {
    start = performance.now();
    for (const key of keys) {
      panel.handleInput(key);
      lines = panel.render(columns);
    }
    times[name] = performance.now() - start;
    const screen = lines.map(tui.stripTerminalSequences).join("\n");
    if (!screen.includes(expected)) throw new Error(`"${name}" did not show "${expected}":\n${screen}`);
  }
  panel.dispose();
  return times;
}

async function measure(makeStore, steps, columns) {
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await round(makeStore(), steps, columns));
  return Object.fromEntries(Object.keys(rounds[0]).map((name) => [name, median(rounds.map((times) => times[name]))]));
}

export async function panel() {
  const everyday = [];
  for (const size of SIZES) everyday.push(await measure(() => usedStore(...size).dir, EVERYDAY, 100));
  printBySize("The panel, from a key to its rendered lines (ms)", SIZE_NAMES, everyday);

  const names = [];
  const triage = [];
  for (const [shape, parentOf] of Object.entries(SHAPES)) {
    for (const size of TREE_SIZES) {
      names.push(`${count(size)}, ${shape}`);
      triage.push(await measure(() => treeStore(size, parentOf), TRIAGE, 160));
    }
  }
  printBySize("Triage in the panel, with the preview beside the list (ms)", names, triage);
}
