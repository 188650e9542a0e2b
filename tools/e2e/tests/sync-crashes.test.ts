// A sync is killed at each of its steps in turn: before each commit to a file, and after each run of git.
import { bareRemote, FILE_STEPS, historyOf, LIBRARY, runScript, scratch } from "../src";

const VICTIM = `
  import cp from "node:child_process";
  const backlog = docket.openBacklog();
  let left = Number(process.env.STEP);
  const step = () => left-- === 0 && process.kill(process.pid, "SIGKILL");
  globalThis.onFileStep = (call) => ["rename", "fdatasync"].includes(call) && step();
  const { spawn } = cp;
  cp.spawn = (...args) => spawn(...args).on("exit", step);
  await backlog.sync();
`;

/** Runs the rounds in one process, and only the sync that is killed in another. */
const driver = (prepare) => `
  import assert from "node:assert";
  import { spawnSync } from "node:child_process";
  const [x, y] = [process.env.TODO_DIR, process.env.OTHER].map((dir) => docket.openBacklog({ dir }));
  const all = (backlog) => [false, true].flatMap((archived) => backlog.list({ archived, status: "all" }).todos);
  const syncAll = async (...machines) => {
    for (const one of machines) assert.equal((await one.sync()).remotes[0].error, undefined);
  };
  const { id } = x.add({ title: "Start" });
  for (const one of [x, y]) await one.initSync({ url: process.env.REMOTE });
  const source = 'import * as docket from "' + process.env.LIBRARY + '";' + ${JSON.stringify(VICTIM)};

  let step = 0;
  for (let isKilled = true; isKilled; step++) {
    ${prepare}
    x.update(id, { source: "x" + step, note: "<x" + step + ">" });
    y.update(id, { title: "y" + step, note: "<y" + step + ">" });
    await syncAll(y);
    const args = ["--require", process.env.FILE_STEPS, "--input-type=module", "-e", source];
    const victim = spawnSync(process.execPath, args, { env: { ...process.env, STEP: step }, encoding: "utf8" });
    isKilled = victim.signal === "SIGKILL";
    assert.equal(victim.stderr, "");

    // Each overwrites what it has seen of the other's. That is no conflict, however far the sync came.
    await syncAll(y);
    const expected = { title: "y" + step, source: "x" + step };
    if (x.get(id).title === expected.title) expected.title = x.update(id, { title: "then x" }).title;
    if (y.get(id).source === expected.source) expected.source = y.update(id, { source: "then y" }).source;
    await syncAll(y, x, y);
    const [todo, ...others] = all(x);
    assert.deepEqual([all(y), others], [[todo], []]);
    assert.deepEqual({ title: todo.title, source: todo.source }, expected);
    const notes = todo.notes.split("\\n").map((line) => line.replace(/^\\[\\d.*?\\] /, ""));
    assert.deepEqual(notes.slice(2 * step).sort(), ["<x" + step + ">", "<y" + step + ">"]);
  }
  console.log(step);
`;

const HARD_PRUNES = `
  for (const one of [x, y]) one.add({ title: "hunter2", status: "parked", tags: [one === x ? "x" : "y"] });
  await syncAll(x, y, x);
  for (const one of [x, y]) one.hardPrune(one.previewHardPrune({ all: true, box: "parked", tags: [one === x ? "x" : "y"] }));
`;

test.each([
  ["edits", ""],
  ["edits and hard prunes", HARD_PRUNES],
])(
  "a kill at any step of a sync of %s on both sides loses and doubles nothing",
  async (_, prepare) => {
    const env = { OTHER: scratch(), REMOTE: bareRemote(), FILE_STEPS, LIBRARY };
    const { stdout, stderr } = await runScript(driver(prepare), { dir: scratch(), env });
    expect(stderr).toBe("");
    expect(Number(stdout)).toBeGreaterThan(12);
    expect(historyOf(env.REMOTE)).not.toContain("hunter2");
  },
  300_000,
);

test("a write before each run of git during a sync is neither lost nor doubled", async () => {
  const { stdout, stderr } = await runScript(
    `import cp from "node:child_process";
    const [x, y] = [process.env.TODO_DIR, process.env.OTHER].map((dir) => docket.openBacklog({ dir }));
    const { id } = x.add({ title: "Start" });
    for (const one of [x, y]) await one.initSync({ url: process.env.REMOTE });
    const written = ["From y"];
    y.note(id, "From y");
    await y.sync();
    const { spawn } = cp;
    cp.spawn = (...args) => {
      written.push("Note " + written.length);
      x.note(id, written.at(-1));
      return spawn(...args);
    };
    await x.sync();
    cp.spawn = spawn;
    for (const one of [x, y]) await one.sync();
    console.log(JSON.stringify([written, y.get(id).notes.replace(/^\\[.*?\\] /gm, "").split("\\n")]));`,
    { dir: scratch(), env: { OTHER: scratch(), REMOTE: bareRemote() } },
  );
  expect(stderr).toBe("");
  const [written, arrived] = JSON.parse(stdout);
  expect(written.length).toBeGreaterThan(6);
  expect(arrived.sort()).toEqual(written.sort());
});
