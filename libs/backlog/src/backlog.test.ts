import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY, HOUR } from "@pi-docket/domain";
import { readJson, scratch, writeTodos } from "@pi-docket/e2e";
import { openBacklog } from ".";

let dir, time, backlog;
const as = (actor, options) => openBacklog({ dir, clock: () => new Date(time++), actor, idPrefixes: true, ...options });
const add = (title, fields) => backlog.add({ title, ...fields }).id;
const titles = ({ todos }) => todos.map(({ title }) => title);

beforeEach(() => {
  [dir, time] = [scratch(), new Date(2027, 0, 2, 12).getTime()];
  backlog = as();
});

describe("lists", () => {
  test("counts are exact whatever the page, and every status is sorted", () => {
    backlog.addMany(Array.from({ length: 35 }, (_, index) => ({ title: `T${index}` })));
    add("Urgent but done", { priority: "critical", status: "done" });
    expect(backlog.list()).toMatchObject({ total: 35, todos: { length: 20 } });
    expect(backlog.list({ page: 2 }).todos).toHaveLength(15);
    expect(titles(backlog.list({ status: "all", limit: 2 }))).toEqual(["Urgent but done", "T0"]);
    for (const filter of [{ page: 0 }, { limit: 0 }, { limit: -1 }, { limit: 1.5 }])
      expect(() => backlog.list(filter)).toThrow("at least 1");
  });

  test("since includes its day, and before does not", () => {
    add("Today");
    expect(["since", "before"].map((field) => backlog.list({ [field]: "2027-01-02" }).total)).toEqual([1, 0]);
  });

  test("search wants every word, in any order, field, case and accent, live or archived", () => {
    backlog.complete(add("Corriger l'échappement", { tags: ["csv"] }), "12 rows round-trip");
    backlog.prune({ all: true });
    add("Export", { notes: "ECHAPPEMENT of CSV" });
    add("Échappement alone");
    expect(titles(backlog.search("CSV echappement"))).toEqual(["Export", "Corriger l'échappement"]);
    expect(backlog.search("round-trip").archived).toHaveLength(1);
  });

  test("a title that is already open in the project is found, with its id", () => {
    const first = add("Fix it", { project: "a" });
    add("Fix it", { project: "b" });
    expect(backlog.twinsOf([backlog.add({ title: "fix IT", project: "a" })])).toMatchObject([{ id: first }]);
  });
});

describe("ids", () => {
  test("a prefix works with or without td-, and an ambiguous or short one says why not", () => {
    writeTodos(dir, [{ id: "td-abcd1111" }, { id: "td-abcd2222" }, { id: "7" }]);
    expect(["abcd1", "td-abcd2", "ABCD1111", "7"].map((id) => backlog.get(id).title)).toEqual([
      "Todo 0",
      "Todo 1",
      "Todo 0",
      "Todo 2",
    ]);
    expect(() => backlog.get("abcd")).toThrow(/td-abcd1111 "Todo 0", td-abcd2222 "Todo 1"/);
    expect(() => backlog.get("abc")).toThrow("4 characters");
  });

  test("an archived todo's id is not drawn again", () => {
    const random = jest.spyOn(Math, "random").mockReturnValue(0.5);
    const archived = backlog.complete(add("B")).id;
    backlog.prune({ all: true });
    random.mockReturnValueOnce(0.5).mockReturnValue(0.25);
    const added = add("C");
    random.mockRestore();
    backlog.restore(archived);
    expect(backlog.list().todos.map(({ id }) => id)).toEqual([archived, added]);
    expect(added).not.toBe(archived);
  });
});

describe("changes", () => {
  test.each([
    [{ title: "x".repeat(121) }, "limit of 120"],
    [{ title: " \n" }, "needs a title"],
    [{ project: "p".repeat(101) }, "limit of 100"],
    [{ tags: Array.from({ length: 51 }, (_, index) => `t${index}`) }, "limit of 50"],
    [{ notes: "é".repeat(4097) }, "8194 bytes of notes, over the limit of 8192"],
    [{ priority: "banana" }, "low, med, high, critical"],
    [{ evidence: "done" }, "is not evidence"],
  ])("a batch with a bad todo adds nothing: %#", (fields, message) => {
    expect(() => backlog.addMany([{ title: "Good" }, { title: "Bad", ...fields }])).toThrow(message);
    expect(backlog.list().total).toBe(0);
  });

  test("a stored todo that is over a limit can still be edited, and keeps its unknown keys", () => {
    const [{ id }] = writeTodos(dir, [{ title: "t".repeat(300), notes: "n".repeat(9000), colour: "plum" }]);
    expect(backlog.update(id, { priority: "high" })).toMatchObject({
      priority: "high",
      colour: "plum",
      notes: "n".repeat(9000),
    });
  });

  test("closedAt follows the status, from parked too, and reopening clears evidence and leaves no empty field", () => {
    const id = backlog.park(add("A"), "3d").id;
    expect(backlog.complete(id, "npm test: 12 passed")).toMatchObject({
      closedAt: expect.any(String),
      evidence: "npm test: 12 passed",
    });
    expect(backlog.prune()).toEqual([]);
    expect(Object.keys(backlog.restore(id))).toHaveLength(11);
    expect(backlog.get(id).closedAt).toBeNull();
  });

  test("a note is dated and attributed, and survives an edit that began before it", () => {
    const id = add("A", { notes: "Draft" });
    as("agent-1").note(id, "Tried twice");
    expect(backlog.editNotes(id, "Draft", "Final\n").todos[0].notes).toBe(
      "Final\n[2027-01-02 12:00 agent-1] Tried twice",
    );
    expect(() => backlog.editNotes(id, "Draft", "Other")).toThrow("rewrote");
  });

  test("clear archives, and cancels what was open", () => {
    const id = add("A");
    backlog.clear("open");
    expect(backlog.detail(id)).toMatchObject({ todo: { status: "cancelled" }, archived: [id] });
    expect(backlog.restore(id).status).toBe("open");
    expect(backlog.archiveOverview().total).toBe(0);
  });
});

describe("dependencies", () => {
  test("a missing blocker, a self-reference and a cycle are refused by name", () => {
    const a = add("A");
    const b = add("B", { blockedBy: [a] });
    expect(() => add("C", { blockedBy: ["td-nowhere1"] })).toThrow("td-nowhere1");
    expect(() => backlog.update(a, { blockedBy: [a] })).toThrow("blocked by itself");
    expect(() => backlog.update(a, { addBlockedBy: [b] })).toThrow(`${a} → ${b} → ${a}`);
  });

  test("a blocked todo cannot start or finish, and finishing its last blocker reports it", () => {
    const [a, b] = [add("A"), add("B", { project: "elsewhere" })];
    const c = add("C", { blockedBy: [a.slice(3, 9), b] });
    expect(backlog.block().text).toContain(`C · ⊘ blocked by ${a}, ${b}`);
    for (const status of ["in_progress", "done"])
      expect(() => backlog.update(c, { status, force: true })).toThrow("is blocked by");
    expect(backlog.updateMany([a], { status: "done" }).ready).toEqual([]);
    expect(backlog.updateMany([b], { status: "cancelled" }).ready).toMatchObject([{ id: c, blockedBy: [a, b] }]);
  });

  test("a todo and its blocker can be finished together, in either order", () => {
    const a = add("A");
    expect(backlog.updateMany([add("B", { blockedBy: [a] }), a], { status: "done" }).todos).toHaveLength(2);
  });

  test("a destroyed blocker does not block, and its edge can be dropped", () => {
    const a = add("A", { status: "parked" });
    const b = add("B", { blockedBy: [a] });
    backlog.hardPrune(backlog.previewHardPrune({ box: "parked", all: true }));
    expect(titles(backlog.list({ status: "ready" }))).toEqual(["B"]);
    expect(backlog.update(b, { removeBlockedBy: [a] })).not.toHaveProperty("blockedBy");
  });

  test("ready todos rank by overdue, priority, due date and age", () => {
    for (const [title, fields] of Object.entries({
      old: {},
      young: {},
      due: { due: "3d" },
      high: { priority: "high" },
      late: { priority: "low", due: "yesterday" },
    }))
      add(title, fields);
    expect(titles(backlog.list({ status: "ready" }))).toEqual(["late", "high", "due", "old", "young"]);
    expect(titles(backlog.list())[0]).toBe("late");
  });
});

describe("claims", () => {
  test("a held todo is refused to others by name, unless forced", () => {
    const id = add("A");
    expect(as("one").next()).toMatchObject({ id, status: "in_progress", owner: "one" });
    expect(as("two").next()).toBeUndefined();
    expect(() => as("two").start(id)).toThrow("held by one. Choose other work");
    expect(as("two").start(id, { force: true }).owner).toBe("two");
  });

  test("a lapsed claim protects nothing, and competes by rank", () => {
    const held = as("one").start(add("Held", { priority: "critical" })).id;
    add("Ready");
    time += 2 * HOUR;
    backlog.note(held, "Is anyone on this?");
    expect([1, 2, 3].map(() => as("two").next()?.title)).toEqual(["Held", "Ready", undefined]);
  });

  test("releasing clears the owner and nothing else", () => {
    const { owner, ...rest } = as("one").start(add("A"));
    as("two").start(add("B"));
    expect(as(owner).release()).toEqual([rest]);
  });

  test("next keeps to the current project unless asked, and leaves unclaimed work in progress alone", () => {
    add("Theirs", { project: "b" });
    as("library").add({ title: "Run", source: "armory-fleet", status: "in_progress" });
    const here = as("one", { project: "a" });
    expect(here.next()).toBeUndefined();
    expect(here.nothingReady()).toContain("1 ready in other projects");
    expect([1, 2].map(() => here.next({ all: true })?.title)).toEqual(["Theirs", undefined]);
  });
});

describe("projects", () => {
  test("a cap refuses an add and a move, but not an un-park, a restore or a merge", () => {
    const [parked, done] = ["parked", "done"].map((status) => add(status, { project: "p", status }));
    const outside = add("Outside", { project: "q" });
    backlog.setProjectCap("p", 1);
    add("Fits", { project: "p" });
    expect(() => add("Over", { project: "p" })).toThrow("Run: docket projects cap p 2");
    expect(() => backlog.update(outside, { project: "p" })).toThrow(expect.objectContaining({ code: "CAP" }));
    backlog.update(parked, { status: "open" });
    backlog.restore(done);
    expect(backlog.renameProject("q", "p")).toMatchObject({ merged: true, todos: 1 });
    expect(backlog.projects().rows).toMatchObject([{ name: "p", open: 4, maxOpen: 1, over: true }]);
  });

  test("a rename covers live, archive and registry, and keeps the cap and every age", () => {
    backlog.complete(add("Archived", { project: "old" }));
    backlog.prune({ all: true });
    add("Live", { project: "old" });
    backlog.setProjectCap("old", 4);
    const everything = () => [...backlog.list().todos, ...backlog.list({ archived: true }).todos];
    const before = everything();
    backlog.renameProject("old", "new");
    expect(everything()).toEqual(before.map((todo) => ({ ...todo, project: "new" })));
    expect(readJson(dir, "projects.json").projects).toMatchObject([{ name: "new", maxOpen: 4 }]);
    expect(() => backlog.renameProject("nwe", "x")).toThrow("Did you mean new?");
  });
});

describe("at the start of a session", () => {
  beforeEach(() => {
    backlog.complete(add("Finished"));
    add("Run", { source: "armory-fleet" });
    add("Forgotten");
    add("Later", { until: "3d" });
    time += 15 * DAY;
  });

  test("old work is pruned, reaped, woken or flagged, once, with no false alarm", () => {
    expect(backlog.startUp()).toMatchObject({
      pruned: [{ title: "Finished" }],
      reaped: [{ title: "Run", status: "cancelled" }],
      woken: [{ title: "Later", status: "open" }],
      reapedSoFar: 1,
      health: { orphan: { count: 1 } },
      notices: [],
    });
    expect(backlog.startUp()).toMatchObject({ pruned: [], reaped: [], woken: [], notices: [] });
    add("Another run", { source: "armory-fleet" });
    time += 3 * DAY;
    expect(backlog.startUp().reapedSoFar).toBe(2);
  });

  test("a config with a typo is reported and left alone, and nothing is pruned or reaped", () => {
    const [path, text] = [join(dir, "todo.config.json"), '{ "reap": { "polcy": {} } }'];
    writeFileSync(path, text);
    expect(backlog.startUp()).toMatchObject({
      pruned: [],
      reaped: [],
      notices: [{ text: expect.stringContaining(path) }],
    });
    for (const refused of [backlog.prune, backlog.previewHardPrune]) expect(() => refused()).toThrow("polcy");
    expect(readFileSync(path, "utf8")).toBe(text);
  });
});

test("a hard prune takes only what its preview showed, and leaves that text in no file", () => {
  const secret = add("The secret title", { notes: "hunter2" });
  backlog.note(secret, "again hunter2");
  backlog.complete(secret);
  backlog.prune({ all: true });
  const preview = backlog.previewHardPrune({ all: true });
  backlog.complete(add("Came later"));
  backlog.prune({ all: true });

  expect(backlog.hardPrune(preview)).toMatchObject({ todos: [{ id: secret }], unclean: [] });
  expect(
    readdirSync(dir).filter((file) => /hunter2|secret title/.test(readFileSync(join(dir, file), "latin1"))),
  ).toEqual([]);
  expect(titles(backlog.list({ archived: true }))).toEqual(["Came later"]);
  expect(backlog.doctor({ repair: true }).lost).toEqual([]);
  expect(() => backlog.undo()).toThrow("for good");
});

describe("undo", () => {
  test("an agent reverses its own last change, and the person theirs or any by its number", () => {
    const [a, b] = [add("A"), add("B")];
    as("one").park(a);
    as("two").park(b);
    expect(as("one").undo()).toMatchObject({ op: "park", todos: [{ id: a }] });
    expect(() => as("one").undo()).toThrow("no change to undo");
    expect([backlog.undo({ seq: 4 }), backlog.undo()].map(({ op, actor }) => [op, actor])).toEqual([
      ["park", "two"],
      ["add", "user"],
    ]);
    expect(backlog.get(b).status).toBe("cancelled");
  });

  test("it refuses when the record has changed since, and passes over housekeeping", () => {
    const id = add("A");
    as("one").start(id);
    as("two").note(id, "Mine");
    expect(() => as("one").undo()).toThrow(`${id} has changed since`);
    as("one").release();
    expect([as("two").undo().op, as("one").undo().op]).toEqual(["note", "start"]);
    expect(backlog.get(id)).toMatchObject({ status: "open", notes: "" });
  });

  test("it does not bring back an edge that would now close a cycle", () => {
    const a = add("A");
    const b = add("B", { blockedBy: [a] });
    as("one").update(b, { blockedBy: [] });
    as("two").update(a, { blockedBy: [b] });
    expect(() => as("one").undo()).toThrow("cycle");
  });

  test("history tells who changed one todo, newest first", () => {
    const id = add("A");
    add("Other");
    as("one").complete(id);
    backlog.prune({ all: true });
    expect(backlog.history({ ids: [id], limit: 2 })).toMatchObject({
      total: 3,
      activity: [
        { op: "prune", todos: [{ movedTo: "archive" }] },
        { op: "complete", actor: "one" },
      ],
    });
  });
});

test("unclaimed work is left alone for two hours, and released work wins ties", () => {
  const library = as("library");
  library.add({ title: "Unclaimed", status: "in_progress", priority: "high" });
  add("Older");
  time += 1000;
  as("one").start(add("Released"));
  as("one").release();
  expect([1, 2, 3].map(() => as("two").next()?.title)).toEqual(["Released", "Older", undefined]);
  time += 2 * HOUR;
  expect(as("two").next().title).toBe("Unclaimed");
});

test("armory-todo's functions may still finish a held todo, and start a finished one", () => {
  const { id } = as("one").start(add("A"));
  expect(as("library").complete(id).status).toBe("done");
  expect(as("library").start(id).status).toBe("in_progress");
});
