// Three machines edit and sync while their syncs are killed and their writes fail, sync's state is deleted, and the
// remote goes away, loses the branch or is set back. At rest, every machine must have all that was acknowledged, once.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { filesIn, git, historyOf, tipOf } from "@pi-docket/e2e";
import { Actor, randomFrom } from "./actor.js";
import { secretOf } from "./model.js";

const number = (initial) => ({ type: "string", default: String(initial) });
const { values } = parseArgs({ options: { seconds: number(120), seed: number(Date.now() % 1e6) } });
const deadline = Date.now() + values.seconds * 1000;
const root = mkdtempSync(join(tmpdir(), "docket-campaign-"));
const remote = join(root, "remote.git");
const random = randomFrom(Math.imul(Number(values.seed), 2654435761));
const { pick, below } = random;
const tally = {};
/** For each todo that was added, the notes that were acknowledged. */
const notes = new Map();
const destroyed = new Set();

function count(event) {
  tally[event] = (tally[event] ?? 0) + 1;
}

/** One process edits, and another syncs and suffers the faults. */
function machine(name) {
  const dir = join(root, name);
  return { name, dir, editor: new Actor(name, dir, random), syncer: new Actor(name, dir, random) };
}

const todosOf = async ({ editor }) => (await editor.insist("observe", "secret")).todos;

async function edit(one, unique) {
  const todos = await todosOf(one);
  const { id } = pick(todos) ?? {};
  const kind =
    todos.length < 10 ? "adds" : pick(["adds", "links", "edits", "edits", ...Array(8).fill("notes"), "hard prunes"]);
  const calls = {
    adds: ["addMany", [{ id: unique, title: secretOf(unique), tags: [unique] }]],
    links: ["update", id, { addBlockedBy: [pick(todos)?.id] }],
    edits: ["update", id, { priority: pick(["low", "high"]), status: pick(["open", "parked"]) }],
    notes: ["note", id, `<${unique}>`],
    "hard prunes": ["destroy", pick(["active", "parked"]), id],
  };
  const { result, error } = await one.editor.send(calls[kind]);
  // A sync may have just destroyed the todo, and a link may make a loop.
  if (error) return assert(["NOT_FOUND", "DEPENDENCY"].includes(error.code), error.stack);
  count(kind);
  if (kind === "adds") notes.set(unique, []);
  if (kind === "notes") notes.get(id).push(`<${unique}>`);
  if (kind === "hard prunes") for (const todo of result.todos) destroyed.add(todo.id);
}

async function keepEditing(one) {
  for (let turn = 0; Date.now() < deadline; turn++) {
    await edit(one, `${one.name}-${turn}`);
    await sleep(below(400));
  }
}

async function keepSyncing({ syncer, dir }) {
  while (Date.now() < deadline) {
    const { result, error, killed } = await syncer.send(["sync"], syncer.fault());
    if (error) assert.equal(error.code, "IO", error.stack);
    count(killed ? "syncs killed" : error || result.remotes[0].error ? "syncs failed" : "syncs done");
    // A killed sync's git may still be writing there.
    if (killed || below(25) > 0) continue;
    rmSync(join(dir, "sync"), { recursive: true, maxRetries: 5 });
    count("sync's state deleted");
  }
}

async function disturb(machines) {
  const tips = [];
  const moveBranch = (...args) => {
    try {
      git(remote, "update-ref", ...args);
    } catch (error) {
      assert.match(error.message, /cannot lock ref/);
    }
  };
  const events = {
    "kills from outside": () => pick(machines).syncer.child?.kill("SIGKILL"),
    async outages() {
      renameSync(remote, `${remote}.away`);
      await sleep(below(1000));
      renameSync(`${remote}.away`, remote);
    },
    "branches deleted": () => moveBranch("-d", "refs/heads/docket"),
    "branches set back": () => moveBranch("refs/heads/docket", pick(tips.slice(-4))),
  };
  while (Date.now() < deadline) {
    tips.push(tipOf(remote) || tips.at(-1));
    await sleep(below(2000));
    const event = pick(["kills from outside", "kills from outside", ...Object.keys(events)]);
    count(event);
    await events[event]();
  }
}

async function syncAll(machines) {
  for (const { syncer } of machines) assert.equal((await syncer.insist("sync")).remotes[0].error, undefined);
}

async function checkAtRest(machines) {
  await syncAll([...machines, ...machines]);
  const tip = tipOf(remote);
  await syncAll(machines);
  assert.equal(tipOf(remote), tip, "A further round made a commit.");

  const byId = async (one) => Object.fromEntries((await todosOf(one)).map((todo) => [todo.id, todo]));
  const todos = await byId(machines[0]);
  for (const one of machines) assert.deepEqual(await byId(one), todos);
  assert.deepEqual(Object.keys(todos).sort(), [...notes.keys()].filter((id) => !destroyed.has(id)).sort());
  for (const { id, notes: text } of Object.values(todos))
    assert.deepEqual((text.match(/<.*>/g) ?? []).sort(), notes.get(id).sort());

  const texts = [historyOf(remote), ...machines.flatMap(({ dir }) => Object.values(filesIn(dir)))];
  for (const id of destroyed) assert(!texts.some((text) => text.includes(secretOf(id))), `The text of ${id} remains.`);
}

const machines = ["x", "y", "z"].map(machine);
console.log(`3 machines for ${values.seconds} s, seed ${values.seed}, in ${root}`);
try {
  mkdirSync(remote);
  git(remote, "init", "--bare");
  for (const { syncer } of machines) await syncer.insist("initSync", { url: remote });
  await Promise.all([disturb(machines), ...machines.map(keepEditing), ...machines.map(keepSyncing)]);
  await checkAtRest(machines);
  assert(
    tally["syncs done"] && tally["syncs killed"] && destroyed.size,
    "The campaign was too short to show anything.",
  );
  rmSync(root, { recursive: true });
  console.log("The machines agreed with the model.", tally);
} catch (error) {
  console.error(error, tally, `The stores are left in ${root}.`);
  process.exitCode = 1;
}
for (const { editor, syncer } of machines) for (const { child } of [editor, syncer]) child?.kill("SIGKILL");
process.exit();
