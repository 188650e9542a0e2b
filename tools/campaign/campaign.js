// Several processes make random calls on one store while they are killed and paused, their writes fail, the files
// are cut short, the lock file is deleted, and an editor and a program without the lock write too.
// After each call, what its agent sees must agree with a model of what was acknowledged.
// The seed fixes each agent's random numbers; how the processes interleave is the kernel's choice.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { filesIn } from "@pi-docket/e2e";
import { Actor, randomFrom } from "./actor.js";
import { emptyState, nextOperation, secretOf, stateExpected, stateSeen } from "./model.js";
import { addUnlocked, cutShort, editByHand } from "./outsiders.js";

const number = (initial) => ({ type: "string", default: String(initial) });
const { values } = parseArgs({ options: { seconds: number(300), agents: number(4), seed: number(Date.now() % 1e6) } });
const deadline = Date.now() + values.seconds * 1000;
const dir = mkdtempSync(join(tmpdir(), "docket-campaign-"));
const tally = {};
/** The ids of the todos that the editor and the program without the lock have added. */
const outsideIds = [];
/** Counts up when an outsider starts, and again when Docket has taken its write in. It is odd in between. */
let outsideClock = 0;

function count(event) {
  tally[event] = (tally[event] ?? 0) + 1;
}

class Agent extends Actor {
  destroyed = [];

  constructor(index) {
    super(`agent${index}z`, dir, randomFrom(Math.imul(Number(values.seed) + index, 2654435761)));
    this.state = emptyState(this.name);
  }

  /** A reader can see an outsider's file before Docket has merged it, so such a look does not count. */
  async observe() {
    for (;;) {
      const before = outsideClock;
      const seen = await this.insist("observe", this.name);
      if (before % 2 === 0 && before === outsideClock) return stateSeen(seen);
    }
  }

  async step(turn) {
    const { call, after, destroys } = nextOperation(this.name, this.state, `${this.name}-${turn}`, this.random);
    const fault = this.fault();
    const { result, error, killed } = await this.send(call, fault);
    // Another agent may have archived a todo since the change that is to be undone.
    if (error) assert((fault && error.code === "IO") || error.message?.includes("has changed since"), error.stack);
    if (call[0] === "undo" && result) count("undos");
    const isUncertain = killed || error?.message.includes("saved in the journal");
    count(killed ? "killed" : isUncertain ? "failed after the commit" : error ? "refused" : "acknowledged");

    // An empty transaction waits for the lock, after which nothing of this call is still to come.
    if (isUncertain) await this.insist("updateMany", [], {});
    const isVoid = error || (destroys && result?.todos.length === 0);
    const allowed = isUncertain ? [after, this.state] : [isVoid ? this.state : after];
    const seen = await this.observe();
    const state = allowed.find((candidate) => isDeepStrictEqual(seen, stateExpected(candidate)));
    if (!state) console.error({ call: call[0], fault, error, killed });
    assert.deepEqual(seen, stateExpected(state ?? allowed[0]));
    if (destroys && state === after) this.destroyed.push(destroys);
    this.state = state;
  }

  async run() {
    for (let turn = 1; Date.now() < deadline; turn++) await this.step(turn);
  }
}

/** Outsiders write one at a time, since Docket cannot keep them from overwriting each other. */
async function writeFromOutside(write, bystander, pause) {
  const id = `outside-${outsideClock}`;
  outsideClock++;
  if (await write(join(dir, "todo.json"), id, pause)) outsideIds.push(id);
  await bystander.insist("updateMany", [], {});
  outsideClock++;
}

/** Faults from outside, which can come between any two instructions. */
async function disturb(agents, bystander) {
  const { pick, below } = randomFrom(Number(values.seed));
  const events = {
    async pauses({ child }) {
      child?.kill("SIGSTOP");
      await sleep(below(150));
      child?.kill("SIGCONT");
    },
    "kills from outside": ({ child }) => child?.kill("SIGKILL"),
    "files cut short": () =>
      cutShort(join(dir, pick(["todo.json", "todo-archive.json", "projects.json"])), below(100) / 100),
    "lock files deleted": () => rmSync(join(dir, "todo.lock"), { force: true }),
    "edits by hand": () => writeFromOutside(editByHand, bystander, below(60)),
    "writes without the lock": () => writeFromOutside(addUnlocked, bystander, below(10)),
  };
  while (Date.now() < deadline) {
    await sleep(below(200));
    const event = pick(["pauses", "pauses", ...Object.keys(events)]);
    count(event);
    await events[event](pick(agents));
  }
}

async function checkAtRest(agents) {
  const { lost, findings, live, archived } = await agents[0].insist("doctor");
  const total = agents.reduce((sum, { state }) => sum + Object.keys(state.todos).length, outsideIds.length);
  assert.deepEqual({ lost, findings, stored: live + archived }, { lost: [], findings: [], stored: total });
  for (const id of outsideIds) await agents[0].insist("get", id);
  for (const agent of agents) assert.deepEqual(await agent.observe(), stateExpected(agent.state));

  const secrets = agents.flatMap(({ destroyed }) => destroyed.map(secretOf));
  tally["destroyed for good"] = secrets.length;
  for (const [name, text] of Object.entries(filesIn(dir)))
    assert(!secrets.some((secret) => text.includes(secret)), `${name} still holds a destroyed todo.`);
}

const agents = Array.from({ length: values.agents }, (_, index) => new Agent(index));
const bystander = new Agent(agents.length);
console.log(`${values.agents} agents for ${values.seconds} s, seed ${values.seed}, in ${dir}`);
try {
  await Promise.all([disturb(agents, bystander), ...agents.map((agent) => agent.run())]);
  await checkAtRest(agents);
  assert(
    tally.acknowledged && tally.killed && tally.refused && outsideIds.length,
    "The campaign was too short to show anything.",
  );
  rmSync(dir, { recursive: true });
  console.log("The store agreed with the model throughout.", tally);
} catch (error) {
  console.error(error, tally, `The store is left in ${dir}.`);
  process.exitCode = 1;
}
for (const { child } of [...agents, bystander]) child?.kill("SIGKILL");
process.exit();
