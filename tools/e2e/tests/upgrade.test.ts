// What Docket 0.1 wrote opens whole. Nothing here depends on today's date.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shelfName } from "../fixtures/docket-0.1/shelf-name.js";
import { createWorld, filesIn, fixture, planCall, play, readJson, runDocket, scratch } from "../src";

const old = (name) => fixture(`docket-0.1/${name}`);
const OLD_ROOT = "/example/garden";
const { todos } = readJson(old("export.json"));
const idOf = (title) => todos.find((todo) => todo.title === title).id;
const byId = (list) => Object.fromEntries(list.map((todo) => [todo.id, todo]));

function docketOn(dir) {
  const text = async (...args) => {
    const { code, stdout, stderr } = await runDocket(args, { dir, env: { TZ: "America/New_York" } });
    expect([args, code, code && stderr]).toEqual([args, 0, 0]);
    return stdout;
  };
  return { text, json: async (...args) => JSON.parse(await text(...args, "--json")) };
}

function oldStore(dir = scratch()) {
  cpSync(old("store"), dir, { recursive: true });
  return docketOn(dir);
}

describe("the store", () => {
  test("has every todo with every field and claim, live and archived, and needs no repair", async () => {
    const docket = oldStore();
    expect(byId(JSON.parse(await docket.text("export")).todos)).toEqual(byId(todos));
    expect(await docket.text("finished")).toContain("Order compost");
    expect(await docket.text("doctor")).toMatch(/nothing (is )?wrong|no problem/i);
  });

  test("keeps what its dates, blockers, projects and settings meant", async () => {
    const docket = oldStore();
    const shown = (title) => docket.text("show", idOf(title));
    expect(await shown("Build the raised beds")).toContain("2099-03-06");
    expect(await shown("Collect the seedlings")).toContain("2099-04-10");
    expect(await shown("Plant the garlic")).toContain("2099-10-01");
    expect(await shown("Renew the allotment lease")).toMatch(/2020-05-01.*overdue/);

    const ready = (await docket.json("ready")).todos.map(({ title }) => title);
    expect(ready[0]).toBe("Renew the allotment lease");
    for (const waiting of ["Build the raised beds", "Plant the garlic"]) expect(ready).not.toContain(waiting);
    expect(await docket.text("done", idOf("Test the soil"))).toContain("Build the raised beds");

    expect(await docket.text("projects")).toMatch(/workshop.*\b5\b/);
    expect(await docket.text("config", "get", "plan.nudge")).toContain("false");
  });

  test("has its whole history, and undo goes back past the undo in it", async () => {
    const docket = oldStore();
    expect(await docket.json("history", "--limit", "100")).toMatchObject(readJson(old("history.json")));
    await docket.text("undo");
    await docket.text("undo");
    const now = byId(JSON.parse(await docket.text("export")).todos);
    expect(now[idOf("Test the soil")].priority).toBe("med");
    expect(now[idOf("Build the raised beds")].title).toBe("Build the raised beds");
  });
});

test("the JSON export imports whole into an empty store, and adds nothing to its own", async () => {
  const empty = docketOn(scratch());
  await empty.text("import", old("export.json"));
  expect(byId(JSON.parse(await empty.text("export")).todos)).toEqual(byId(todos));

  const own = oldStore();
  await own.text("import", old("export.json"));
  expect(byId(JSON.parse(await own.text("export")).todos)).toEqual(byId(todos));
});

describe("the plan", () => {
  /** The old store, with its working tree moved to the sandbox. A shelf's folder is named by a hash of that path. */
  async function oldWorld() {
    const world = await createWorld();
    const { cwd, root } = world.sandbox;
    const store = join(root, "store");
    oldStore(store);
    execFileSync("git", ["init", "--quiet"], { cwd });
    cpSync(old("spring.md"), join(cwd, "spring.md"));
    const moved = (text) => text.replaceAll(OLD_ROOT, cwd);
    const shelfOf = (path) => join(store, "plans", shelfName(path));
    renameSync(shelfOf(OLD_ROOT), shelfOf(cwd));
    for (const [name, text] of Object.entries(filesIn(shelfOf(cwd))))
      writeFileSync(join(shelfOf(cwd), name), moved(text));
    const session = join(root, "session.jsonl");
    writeFileSync(session, moved(readFileSync(old("session.jsonl"), "utf8")));
    return { world, store, session };
  }

  async function expectWholePlan(world, pi) {
    const [{ details }] = await play(world, pi, planCall.read());
    expect(details.steps).toMatchObject([
      { id: "sow:peas", title: "Peas", status: "done", group: "Sow" },
      { id: "sow:beans", status: "done", notes: "- Soak them overnight", evidence: "Two rows sown, 24 seeds" },
      { id: "sow:squash", status: "in_progress" },
      { id: "1", title: "Label the rows", status: "open", blockedBy: ["sow:squash"] },
    ]);
    await pi.command("/tasks save");
    expect(readFileSync(join(world.sandbox.cwd, "spring.md"), "utf8")).toMatch(/\[x\] Beans[^]*\[\/\] Squash/);
    expect([pi.errors, pi.stderr()]).toEqual([[], ""]);
  }

  test("on the shelf is taken up by a new session", async () => {
    const { world, store } = await oldWorld();
    await expectWholePlan(world, await world.startPi({ env: { TODO_DIR: store } }));
  });

  test("in a session comes back with it, from the session alone", async () => {
    const { world, session } = await oldWorld();
    const pi = await world.startPi({ args: ["--session", session], env: { TODO_DIR: scratch() } });
    await expectWholePlan(world, pi);
    expect(JSON.stringify(world.model.requests[0])).toContain(`Added [${idOf("Net the brassicas")}]`);
  });
});
