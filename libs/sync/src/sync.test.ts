import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { change } from "@pi-docket/backlog";
import { blankTodo, DAY, HOUR } from "@pi-docket/domain";
import { bareRemote, filesHolding, git, historyOf, script, scratch, tipOf } from "@pi-docket/e2e";
import { machine, pair, pass, syncAll } from "../test/support";
import { initSync, stopSync } from ".";
import { BranchReader } from "./branch";
import { HISTORY_REMAINS } from "./send";

const record = (id, title, createdAt, fields?) => ({ ...blankTodo(id, createdAt), title, ...fields });
const refuseRewrites = (remote, value) => git(remote, "config", "receive.denyNonFastForwards", value);

describe("edits", () => {
  test("eight adds on one machine and one on the other are all kept", async () => {
    const { x, y } = await pair();
    for (let count = 0; count < 8; count++) x.add({ title: `From x ${count}` });
    y.add({ title: "From y" });
    expect(await x.status()).toMatchObject({ unsent: 8 });
    await x.sync();
    expect((await y.sync()).remotes).toMatchObject([{ received: 8, sent: 1, unsent: 0 }]);
    await x.sync();
    expect(x.todos()).toHaveLength(10);
    expect(y.todos()).toEqual(x.todos());
  });

  test("parts that both add offline are both kept", async () => {
    const { x, y, id } = await pair();
    for (const one of [x, y]) one.add({ title: "Check", parent: id });
    await syncAll(x, y, x);
    expect(x.detail(id).parts).toHaveLength(2);
  });

  test("an old done part arrives beside its open parent, which still counts it", async () => {
    const { x, y, id } = await pair();
    x.add({ title: "Done long ago", parent: id, status: "done" });
    const alone = x.add({ title: "Done alone", status: "done" });
    pass(30 * DAY);
    await syncAll(x, y);
    expect(y.detail(id).progress[id]).toEqual({ done: 1, total: 1 });
    expect(y.detail(alone.id).archived).toEqual([alone.id]);
  });

  test("two todos with one id both survive, and their references follow them", async () => {
    const { x, y } = await pair();
    for (const [one, name, day] of [
      [x, "x", 1],
      [y, "y", 2],
    ]) {
      one.editByHand(({ todos }) => todos.push(record("td-7", `Seven of ${name}`, `2027-01-0${day}T00:00:00.000Z`)));
      one.add({ title: `After ${name}`, blockedBy: ["td-7"] });
    }
    await x.sync();
    expect((await y.sync()).news).toEqual([expect.stringMatching(/^td-7 is now td-/)]);
    await x.sync();
    expect(y.todos()).toEqual(x.todos());
    const blockerOf = (title) => x.get(x.todos().find((todo) => todo.title === title).blockedBy[0]).title;
    expect([blockerOf("After x"), blockerOf("After y")]).toEqual(["Seven of x", "Seven of y"]);
  });

  test("a machine that is seven hours behind wins when it edits after a sync", async () => {
    const { x, y, id } = await pair({ skew: -7 * HOUR });
    y.update(id, { title: "Renew both domains" });
    x.note(id, "It is paid for");
    await syncAll(x, y, x);
    expect(x.get(id)).toMatchObject({ title: "Renew both domains", notes: expect.stringMatching(/^.*paid for$/) });
  });

  test("two new titles converge, and the loser is in the notes and the history", async () => {
    const { x, y, id } = await pair();
    x.update(id, { title: "Earlier" });
    y.update(id, { title: "Later" });
    await y.sync();
    expect((await x.sync()).news).toEqual([`${id}: two machines changed title. The other value is in its notes.`]);
    await y.sync();
    expect(y.get(id)).toMatchObject({ title: "Later", notes: '[sync] Another edit set title to "Earlier".' });
    const [arrival] = x.history().activity;
    const { name } = JSON.parse(readFileSync(join(y.dir, "machine.json"), "utf8"));
    expect(arrival).toMatchObject({
      op: "sync",
      by: name,
      todos: [{ before: { title: "Earlier" }, after: { title: "Later" } }],
    });
  });

  test("an edit by hand travels, even after a later write has hidden it", async () => {
    const { x, y, id } = await pair();
    x.editByHand(({ todos }) => Object.assign(todos[0], { priority: "high", custom: { deep: [1] } }));
    x.add({ title: "Another" });
    await syncAll(x, y);
    expect(y.get(id)).toMatchObject({ priority: "high", custom: { deep: [1] } });
  });

  test("a touched file, a prune, a setting and idle syncs make no commit", async () => {
    const { x, y, id, remote } = await pair();
    x.complete(id, "Paid the invoice");
    await syncAll(x, y);
    const tip = tipOf(remote);
    utimesSync(join(x.dir, "todo.json"), new Date(), new Date());
    y.prune({ all: true });
    y.configure("health.parkedMax", 3);
    expect(await y.status()).toMatchObject({ unsent: 0 });
    await syncAll(x, y, x, y);
    expect(tipOf(remote)).toBe(tip);
    expect(x.detail(id).archived).toEqual([]);
  });

  test("a todo that is reopened elsewhere leaves the archive, and an old one arrives in it", async () => {
    const { x, y, id, remote } = await pair();
    x.complete(id, "Paid the invoice");
    x.prune({ all: true });
    pass(30 * DAY);
    await syncAll(x, y);
    const z = machine();
    await z.init(remote);
    expect(z.detail(id).archived).toEqual([id]);
    y.restore(id);
    await syncAll(y, x);
    expect(x.detail(id)).toMatchObject({ todo: { status: "open" }, archived: [] });
  });

  test("a part that arrives under a finished parent can be worked on", async () => {
    const { x, y, id } = await pair();
    x.complete(id, "Paid the invoice");
    const part = y.add({ title: "Update the records", parent: id });
    await syncAll(y, x);
    expect(x.get(id).status).toBe("done");
    expect(x.next().id).toBe(part.id);
  });

  test("a loop is broken at the same link, whichever machine merges it", async () => {
    const results = [];
    for (const order of [
      [0, 1, 0],
      [1, 0, 1],
    ]) {
      const { x, y } = await pair();
      x.editByHand(({ todos }) => todos.push(...["td-a", "td-b"].map((id) => record(id, id, todos[0].createdAt))));
      await syncAll(x, y);
      x.update("td-a", { blockedBy: ["td-b"] });
      y.update("td-b", { blockedBy: ["td-a"] });
      await syncAll(...order.map((index) => [x, y][index]));
      expect(y.todos()).toEqual(x.todos());
      results.push(["td-a", "td-b"].map((id) => [x.get(id).blockedBy, x.get(id).notes]));
    }
    expect(results[0]).toEqual([
      [["td-b"], ""],
      [undefined, '[sync] "blocked by td-a" was removed, because it made a loop.'],
    ]);
    expect(results[1]).toEqual(results[0]);
  });
});

test("a large first sync says how far it is, on both sides", async () => {
  const url = bareRemote();
  const [x, y] = [machine(), machine()];
  x.addMany(Array.from({ length: 3000 }, (_, index) => ({ title: `Todo ${index}`, notes: "words ".repeat(30) })));
  const stages = [];
  for (const { context } of [x, y]) await initSync(context, { url }, { onProgress: (text) => stages.push(text) });
  expect(stages).toEqual(["Sending 3000 todos…", "Merging 1 MB of todos…"]);
  expect(y.todos()).toHaveLength(3000);
});

test("a trim of the journal does not make the next sync compare every todo, but an edit by hand does", async () => {
  const { x, y, id } = await pair();
  const big = x.add({ title: "Large" });
  await x.sync();
  const listing = jest.spyOn(BranchReader.prototype, "paths");
  const comparedAll = () => listing.mock.calls.splice(0).some(([, , all]) => all);
  const journal = join(x.dir, "todo-journal.jsonl");
  const { ino } = statSync(journal);
  const isTrimmed = () => statSync(journal).ino !== ino;
  for (let count = 0; count < 20 && !isTrimmed(); count++) {
    change(x.context, "edit", ({ tx }) => tx.live.put({ ...big, notes: String(count % 10).repeat(400_000) }));
    await x.status();
  }
  await x.sync();
  expect([isTrimmed(), comparedAll()]).toEqual([true, false]);

  x.editByHand(({ todos }) => (todos.find((todo) => todo.id === id).title = "By hand"));
  await syncAll(x, y);
  expect([comparedAll(), y.titles()]).toEqual([true, ["By hand", "Large"]]);
  listing.mockRestore();
});

describe("losses", () => {
  test("an emptied file costs the other machine nothing, and is filled again", async () => {
    const { x, y, id } = await pair();
    x.editByHand((document) => (document.todos = []));
    expect((await x.sync()).news).toEqual([
      `${id} had vanished here, and came back. Only a hard prune removes a todo.`,
    ]);
    await y.sync();
    expect([x.titles(), y.titles()]).toEqual([["Renew the domain"], ["Renew the domain"]]);
  });

  test("an older copy of the file, saved by an editor, takes back nothing that was synced", async () => {
    const { x, y, id } = await pair();
    const older = readFileSync(join(x.dir, "todo.json"), "utf8");
    y.note(id, "From y");
    await syncAll(y, x);
    writeFileSync(join(x.dir, "todo.json"), older.replace("Renew the domain", "Renew it"));
    await syncAll(x, y);
    expect(y.get(id)).toMatchObject({ title: "Renew it", notes: expect.stringMatching(/^.*From y$/) });
  });

  test.each([0, 3])(
    "a store put back from a backup takes back nothing that was synced (%i later adds)",
    async (adds) => {
      const { x, y, id } = await pair();
      const backup = scratch();
      cpSync(x.dir, backup, { recursive: true, filter: (path) => !path.endsWith("/sync") });
      y.note(id, "From y");
      await syncAll(y, x);
      cpSync(backup, x.dir, { recursive: true });
      for (let count = 0; count < adds; count++) x.add({ title: "Later" });
      await syncAll(x, y);
      expect([x, y].map((one) => one.get(id).notes)).toEqual(Array(2).fill(expect.stringMatching(/^.*From y$/)));
    },
  );

  test("an import that is undone after it was synced is cancelled everywhere", async () => {
    const { x, y, id } = await pair();
    change(x.context, "import", ({ tx }) => tx.live.put({ ...x.get(id), id: "td-imported" }));
    await syncAll(x, y);
    x.undo();
    expect((await x.sync()).news).toEqual([expect.stringContaining("td-imported had been synced before the undo")]);
    await y.sync();
    expect([x, y].map((one) => one.get("td-imported").status)).toEqual(["cancelled", "cancelled"]);
  });

  test("a branch that was deleted is put back, with its tombstones", async () => {
    const { x, y, id, remote } = await pair();
    x.add({ title: "Kept" });
    x.destroy(id);
    await x.sync();
    git(remote, "branch", "-D", "docket");
    expect((await x.sync()).news).toEqual([expect.stringContaining("gone from the remote")]);
    await y.sync();
    expect([x.titles(), y.titles()]).toEqual([["Kept"], ["Kept"]]);
    expect(historyOf(remote)).not.toContain("Renew");
  });

  test.each([false, true])(
    "a branch that was set back undoes nothing (another machine went on: %s)",
    async (wentOn) => {
      const { x, y, id, remote } = await pair();
      const old = tipOf(remote);
      x.update(id, { title: "Renewed", note: "It is paid for" });
      await x.sync();
      git(remote, "update-ref", "refs/heads/docket", old);
      if (wentOn) y.update(id, { addTags: ["web"] });
      await syncAll(y, x, y);
      expect(y.todos()).toEqual(x.todos());
      expect(y.get(id).notes).toContain("paid for");
      expect(y.get(id).title + y.get(id).notes).toContain("Renewed");
      expect(y.get(id).tags).toEqual(wentOn ? ["ops", "web"] : ["ops"]);
    },
  );

  test.each([
    ["deleted", (x) => rmSync(join(x.dir, "sync"), { recursive: true })],
    ["without its objects", (x) => rmSync(join(x.mirrors()[0], "objects"), { recursive: true })],
    ["without its HEAD", (x) => rmSync(join(x.mirrors()[0], "HEAD"))],
    ["cut short", (x) => writeFileSync(join(x.mirrors()[0], "../progress.json"), "{")],
    ["left with git's locks", (x) => writeFileSync(join(x.mirrors()[0], "shallow.lock"), "")],
  ])("sync's own state is rebuilt when it is %s", async (_, damage) => {
    const { x, y, id } = await pair();
    x.note(id, "From x");
    y.note(id, "From y");
    await y.sync();
    damage(x);
    await syncAll(x, y);
    expect(x.get(id).notes).toMatch(/^\[.*\] From y\n\[.*\] From x$/);
    expect(y.todos()).toEqual(x.todos());
  });

  test("a machine that lost its state while the branch was set back is not taken to be behind", async () => {
    const { x, y, id, remote } = await pair();
    const old = tipOf(remote);
    for (let count = 0; count < 6; count++) {
      x.note(id, `Note ${count}`);
      await x.sync();
    }
    await y.sync();
    git(remote, "update-ref", "refs/heads/docket", old);
    rmSync(join(x.dir, "sync"), { recursive: true });
    x.note(id, "The last note");
    await syncAll(x, y, x);
    expect([x, y].map((one) => one.get(id).notes.split("\n").length)).toEqual([7, 7]);
  });

  test("with no remote named, or after off, nothing is sent and every todo stays", async () => {
    await expect(machine().trySync()).rejects.toThrow("Sync is off");
    const { x, remote } = await pair();
    const tip = tipOf(remote);
    await stopSync(x.context);
    x.add({ title: "Private" });
    await expect(x.trySync()).rejects.toThrow("Sync is off");
    expect([tipOf(remote), x.titles().length, x.mirrors()]).toEqual([tip, 2, []]);
    expect(existsSync(join(x.dir, "sync.json"))).toBe(false);
  });
});

describe("hard prune", () => {
  test("removes the todo and its text from a stale machine, the branch's history and each mirror", async () => {
    const { x, y, id, remote } = await pair();
    y.note(id, "A stale edit");
    y.add({ title: "Kept" });
    expect(x.destroy(id).unclean).toEqual([]);
    await x.sync();
    expect((await y.sync()).news).toEqual(["A hard prune elsewhere destroyed 1 todo."]);
    await syncAll(x, y);
    for (const one of [x, y]) {
      expect(one.titles()).toEqual(["Kept"]);
      expect(filesHolding(one.dir, "Renew the domain")).toEqual([]);
      expect(one.mirrorText()).toContain("Kept");
      expect(one.mirrorText()).not.toContain("Renew");
    }
    expect(historyOf(remote)).not.toMatch(/Renew|stale edit/);
  });

  test("still reaches every machine when the remote keeps its history, and says what remains", async () => {
    const { x, y, id, remote } = await pair();
    refuseRewrites(remote, "true");
    x.destroy(id);
    expect(await x.sync()).toMatchObject({ news: [HISTORY_REMAINS], remotes: [{ historyHasDestroyed: true }] });
    const tip = tipOf(remote);
    await syncAll(y, x);
    expect([y.titles(), tipOf(remote)]).toEqual([[], tip]);
    expect(x.mirrorText() + y.mirrorText()).not.toContain("Renew");
    expect(historyOf(remote)).toContain("Renew");

    refuseRewrites(remote, "false");
    expect((await x.sync()).remotes).toMatchObject([{ historyHasDestroyed: false }]);
    expect(historyOf(remote)).not.toContain("Renew");
  });

  test("takes a todo out of the commit that was never pushed, and out of a pack that a killed git kept", async () => {
    const { x, remote } = await pair();
    const { id } = x.add({ title: "A password" });
    const hook = script(join(remote, "hooks/pre-receive"), "exit 1");
    await x.trySync();
    const packs = join(x.mirrors()[0], "objects/pack");
    for (const name of readdirSync(packs)) writeFileSync(join(packs, name.replace(/\w+$/, "keep")), "");
    rmSync(hook);
    x.destroy(id);
    await x.sync();
    expect(x.mirrorText() + historyOf(remote)).not.toContain("A password");
  });

  test("an old copy does not return, but a new todo with that id is kept", async () => {
    const { x, y, id } = await pair();
    const old = x.get(id);
    x.destroy(id);
    await syncAll(x, y);
    y.editByHand(({ todos }) => todos.push(old));
    x.editByHand(({ todos }) => todos.push(record(id, "Imported again", "2027-02-01T00:00:00.000Z")));
    await syncAll(y, x, y);
    expect([x.titles(), y.titles()]).toEqual([["Imported again"], ["Imported again"]]);
  });

  test("one from before the remote was named leaves other machines' copies alone", async () => {
    const x = machine();
    const { id } = x.add({ title: "On both" });
    const y = machine({ dir: scratch() });
    cpSync(x.dir, y.dir, { recursive: true });
    y.destroy(id);
    const remote = bareRemote();
    await y.init(remote);
    await x.init(remote);
    await syncAll(y, x);
    expect(x.titles()).toEqual(["On both"]);
    y.editByHand((document) => (document.todos = []));
    rmSync(join(y.dir, "sync"), { recursive: true });
    await syncAll(y, x);
    expect([x.titles(), y.titles()]).toEqual([["On both"], ["On both"]]);
    y.destroy(id);
    await syncAll(y, x);
    expect(x.titles()).toEqual([]);
  });
});

describe("a kill", () => {
  test("after the push, before its record, does not send an old value again", async () => {
    const { x, y, id, remote } = await pair({ skew: -HOUR });
    const stop = new AbortController();
    const landed = join(scratch(), "landed");
    const hook = script(join(remote, "hooks/post-receive"), `touch ${landed}; sleep 60`);
    const watch = setInterval(() => existsSync(landed) && stop.abort(), 5);
    x.update(id, { title: "From x", addTags: ["web"] });
    await expect(x.trySync({ signal: stop.signal })).rejects.toThrow("aborted");
    clearInterval(watch);
    rmSync(hook);
    await y.sync();
    y.update(id, { title: "From y", removeTags: ["web"] });
    await syncAll(y, x);
    expect(x.get(id)).toMatchObject({ title: "From y", tags: ["ops"], notes: "" });
  });
});
