// Each operation is stopped at every one of its steps in turn, by a kill and by a failing disk.
import { join } from "node:path";
import { FILE_STEPS, filesHolding, filesIn, readJson, runScript, scratch } from "../src";

const PRELUDE = `
  const open = (dir, days = 0) => docket.openBacklog({ dir, clock: () => new Date(Date.UTC(2027, 0, 1 + days)) });
  function seed(dir) {
    const backlog = open(dir);
    backlog.addMany(["open", "done", "archived", "secret"].map((id) => ({ id, title: "Is " + id, project: "old" })));
    backlog.addMany([{ id: "stale", title: "Is stale", source: "armory-fleet" }]);
    backlog.setProjectCap("old", 9);
    backlog.update("secret", { status: "done", notes: "hunter2", tags: ["secret"] });
    const copy = backlog.loadStore();
    backlog.saveStore({ ...copy, todos: copy.todos.filter(({ id }) => id !== "secret") });
    backlog.doctor({ repair: true });
    backlog.complete("archived");
    backlog.prune({ all: true });
    backlog.complete("done");
    return open(dir, 3);
  }
  const hardPrune = (backlog) => backlog.hardPrune(backlog.previewHardPrune({ all: true, tags: ["secret"] }));
  const seenIn = (dir) => [false, true]
    .flatMap((archived) => open(dir).list({ archived, status: "all" }).todos.map(({ id }) => id))
    .sort();
`;

const OPERATIONS = {
  add: `backlog.addMany([{ id: "new", title: "Is new" }])`,
  prune: `backlog.prune({ all: true })`,
  reap: `const { notices } = backlog.startUp(), failure = notices.find(({ text }) => text.includes("failed"));
         if (failure) throw Object.assign(new Error(failure.text), { code: "IO" })`,
  restore: `backlog.restore("archived")`,
  rename: `backlog.renameProject("old", "new")`,
  "hard prune": `hardPrune(backlog)`,
};

async function run(dir, source) {
  const { signal, stdout, stderr } = await runScript(PRELUDE + source, { dir, nodeArgs: ["--require", FILE_STEPS] });
  expect(stderr).toBe("");
  return signal ?? JSON.parse(stdout);
}

/** Every record of the three files, as another program would read them. */
const stored = (dir) => ({
  live: readJson(dir, "todo.json").todos.filter(({ id }) => id !== "next"),
  archive: readJson(dir, "todo-archive.json").todos,
  projects: readJson(dir, "projects.json").projects,
});
const idsIn = ({ live, archive }) => [...live, ...archive].map(({ id }) => id).sort();

describe.each(Object.entries(OPERATIONS))("%s", (name, operation) => {
  let root, steps, before, after;
  const dirAt = (step) => join(root, String(step));
  const dirs = () => steps.map((_, step) => dirAt(step));
  const perform = `(backlog) => { ${operation} }`;

  beforeEach(async () => {
    root = scratch();
    steps = await run(
      root,
      `seed(process.env.HOME + "/before");
       const backlog = seed(process.env.HOME + "/after"), steps = [];
       globalThis.onFileStep = (call) => steps.push(call);
       (${perform})(backlog);
       console.log(JSON.stringify(steps));`,
    );
    [before, after] = [stored(dirAt("before")), stored(dirAt("after"))];
    expect(after).not.toEqual(before);
  });

  /** Has a new process read each store and add to it, and returns whether the operation took place there. */
  async function outcomes() {
    const seen = await run(
      root,
      `console.log(JSON.stringify(${JSON.stringify(dirs())}.map((dir, step) => {
         const add = () => open(dir).addMany([{ id: "next", title: "Is next" }]);
         if (step % 2) add();
         const ids = seenIn(dir).filter((id) => id !== "next");
         add();
         return { ids, lost: open(dir).doctor().lost, reaped: open(dir).archiveOverview().reaped };
       })));`,
    );
    return steps.map((_, step) => {
      const state = stored(dirAt(step));
      expect([before, after]).toContainEqual(state);
      const isDone = JSON.stringify(state) !== JSON.stringify(before);
      expect(seen[step]).toEqual({ ids: idsIn(state), lost: [], reaped: Number(isDone && name === "reap") });
      if (isDone && name === "hard prune") expect(filesHolding(dirAt(step), "hunter2")).toEqual([]);
      return isDone;
    });
  }

  test("killed at any step is done whole or not at all, loses nothing and blocks nobody", async () => {
    await run(root, `console.log(${JSON.stringify(dirs())}.map(seed).length)`);
    for (const step of steps.keys()) {
      const killed = await run(
        dirAt(step),
        `const backlog = open(process.env.TODO_DIR, 3);
         let left = ${step};
         globalThis.onFileStep = () => left-- || process.kill(process.pid, "SIGKILL");
         (${perform})(backlog);`,
      );
      expect(killed).toBe("SIGKILL");
    }
    // Done from the moment that the journal's line is whole.
    expect(await outcomes()).toEqual(steps.map((_, step) => step >= steps.indexOf("fdatasync")));
  });

  test.each([
    ["fails once", "left-- === 0"],
    ["is full from then on", "left-- <= 0"],
  ])("on a disk that, at any step, %s says truly whether it was done", async (_, fails) => {
    const errors = await run(
      root,
      `console.log(JSON.stringify(${JSON.stringify(steps)}.map((_, left) => {
         globalThis.onFileStep = undefined;
         const backlog = seed(process.env.HOME + "/" + left);
         globalThis.onFileStep = (call) => { if (${fails} && call !== "rm") throw systemError("ENOSPC"); };
         try { (${perform})(backlog); } catch ({ code, message }) { return code + " " + message; }
       })));`,
    );
    const temporary = Object.keys(filesIn(root)).filter((file) => file.endsWith("-tmp"));
    expect(temporary).toEqual([]);
    for (const [step, isDone] of (await outcomes()).entries()) {
      const error = errors[step];
      if (error) expect(error).toMatch(/^IO .*Could not \w+ \S+: no space left on device \(ENOSPC\)\./);
      if (!error?.includes("may be saved"))
        expect([step, error, isDone]).toEqual([step, error, !error || error.includes("is saved in the journal")]);
    }
  });
});
