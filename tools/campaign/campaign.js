// Several processes make random calls on one store while they are killed and paused, their writes fail and the files
// are cut short. After each call, what its agent sees must agree with a model of what was acknowledged.
// The seed fixes each agent's random numbers; how the processes interleave is the kernel's choice.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { mkdtempSync, rmSync, statSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { FILE_STEPS, filesIn } from "@pi-docket/e2e";
import { emptyState, nextOperation, secretOf, stateExpected, stateSeen } from "./model.js";

const number = (initial) => ({ type: "string", default: String(initial) });
const { values } = parseArgs({ options: { seconds: number(300), agents: number(4), seed: number(Date.now() % 1e6) } });
const deadline = Date.now() + values.seconds * 1000;
const dir = mkdtempSync(join(tmpdir(), "docket-campaign-"));
const tally = {};
const count = (event) => (tally[event] = (tally[event] ?? 0) + 1);

function randomFrom(seed) {
  const below = (limit) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  return { below, pick: (items) => items[below(items.length)] };
}

/** One actor, in a process that is started again whenever it dies. */
class Agent {
  destroyed = [];

  constructor(index) {
    this.name = `agent${index}z`;
    this.state = emptyState(this.name);
    this.random = randomFrom(Math.imul(Number(values.seed) + index, 2654435761));
  }

  /** Resolves to the call's `result` or `error`, or to `killed`. */
  send(call, fault) {
    this.child ??= fork(new URL("worker.js", import.meta.url), [this.name], {
      execArgv: ["--require", FILE_STEPS],
      env: { HOME: dir, TODO_DIR: dir },
    }).on("exit", (code) => {
      this.child = undefined;
      this.answer(code === null ? { killed: true } : { error: { stack: `The process exited with ${code}.` } });
    });
    this.child.removeAllListeners("message").once("message", (reply) => this.answer(reply));
    return new Promise((resolve) => {
      this.answer = resolve;
      this.child.send({ call, fault }, () => {});
    });
  }

  /** A call with no failing writes, which only a kill may stop. */
  async insist(...call) {
    const { result, error, killed } = await this.send(call);
    assert.equal(error, undefined);
    return killed ? this.insist(...call) : result;
  }

  fault() {
    const { pick, below } = this.random;
    const kind = pick(["kill", "fail", "fail", "full", "full", ...Array(10)]);
    return kind && { kind, step: below(pick([12, 50])), code: pick(["EIO", "ENOSPC", "EPERM", "EMFILE"]) };
  }

  async step(turn) {
    const { call, after, destroys } = nextOperation(this.name, this.state, `${this.name}-${turn}`, this.random);
    const fault = this.fault();
    const { result, error, killed } = await this.send(call, fault);
    if (error) assert(fault && error.code === "IO", error.stack);
    const isUncertain = killed || error?.message.includes("saved in the journal");
    count(killed ? "killed" : isUncertain ? "failed after the commit" : error ? "refused" : "acknowledged");

    // An empty transaction waits for the lock, after which nothing of this call is still to come.
    if (isUncertain) await this.insist("updateMany", [], {});
    const isVoid = error || (destroys && result?.todos.length === 0);
    const allowed = isUncertain ? [after, this.state] : [isVoid ? this.state : after];
    const seen = stateSeen(await this.insist("observe", this.name));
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

function cutShort(path, share) {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  // Truncating can also lengthen a file that was replaced meanwhile, which is damage too.
  if (size) truncateSync(path, Math.floor(size * share));
}

/** Faults from outside, which can come between any two instructions. */
async function disturb(agents) {
  const { pick, below } = randomFrom(Number(values.seed));
  while ((await sleep(below(200)), Date.now() < deadline)) {
    const { child } = pick(agents);
    const event = pick(["pauses", "pauses", "pauses", "kills from outside", "files cut short"]);
    count(event);
    if (event === "files cut short")
      cutShort(join(dir, pick(["todo.json", "todo-archive.json", "projects.json"])), below(100) / 100);
    else child?.kill(event === "pauses" ? "SIGSTOP" : "SIGKILL");
    if (event === "pauses") await sleep(below(150)).then(() => child?.kill("SIGCONT"));
  }
}

async function checkAtRest(agents) {
  const { lost, live, archived } = await agents[0].insist("doctor");
  const total = agents.reduce((sum, { state }) => sum + Object.keys(state.todos).length, 0);
  assert.deepEqual({ lost, stored: live + archived }, { lost: [], stored: total });
  for (const agent of agents)
    assert.deepEqual(stateSeen(await agent.insist("observe", agent.name)), stateExpected(agent.state));

  const secrets = agents.flatMap(({ destroyed }) => destroyed.map(secretOf));
  tally["destroyed for good"] = secrets.length;
  for (const [name, text] of Object.entries(filesIn(dir)))
    assert(!secrets.some((secret) => text.includes(secret)), `${name} still holds a destroyed todo.`);
}

const agents = Array.from({ length: values.agents }, (_, index) => new Agent(index));
console.log(`${values.agents} agents for ${values.seconds} s, seed ${values.seed}, in ${dir}`);
try {
  await Promise.all([disturb(agents), ...agents.map((agent) => agent.run())]);
  await checkAtRest(agents);
  assert(tally.acknowledged && tally.killed && tally.refused, "The campaign was too short to show anything.");
  rmSync(dir, { recursive: true });
  console.log("The store agreed with the model throughout.", tally);
} catch (error) {
  console.error(error, tally, `The store is left in ${dir}.`);
  process.exitCode = 1;
}
for (const { child } of agents) child?.kill("SIGKILL");
process.exit();
