import { DAY, findCycle, graphOf, isTodo, TodoError } from "@pi-docket/domain";
import { armoryStore, readJson } from "@pi-docket/e2e";
import fc from "fast-check";
import { openBacklog } from ".";

const project = (n) => ["harbor-api", "kite-app", "new", ""][n % 4];

/** Each takes the backlog, a way to pick a todo's id, and a number. */
const CHANGES = {
  add: (backlog, pick, n) =>
    backlog.add({ title: `New ${n}`, project: project(n), source: n % 5 ? "" : "armory-fleet" }),
  edit: (backlog, pick, n) =>
    backlog.update(pick(n), { title: `Edited ${n}`, project: project(n), due: n % 2 ? "3d" : "" }),
  link: (backlog, pick, n) => backlog.update(pick(n), { addBlockedBy: [pick(n >> 3)] }),
  next: (backlog) => backlog.next(),
  note: (backlog, pick, n) => backlog.note(pick(n), `Note ${n}`),
  complete: (backlog, pick, n) => backlog.updateMany([pick(n), pick(n + 1)], { status: "done", evidence: `run ${n}` }),
  cancel: (backlog, pick, n) => backlog.cancel(pick(n)),
  park: (backlog, pick, n) => backlog.park(pick(n), "2d"),
  restore: (backlog, pick, n) => backlog.restore(pick(n)),
  prune: (backlog) => backlog.prune({ all: true }),
  clear: (backlog, pick, n) => backlog.clear(n % 2 ? "open" : "parked"),
  rename: (backlog, pick, n) => backlog.renameProject(project(n), project(n >> 2)),
  cap: (backlog, pick, n) => backlog.setProjectCap(project(n), n % 7),
};

const OTHERS = {
  undo: (backlog) => backlog.undo(),
  startUp: (backlog) => backlog.startUp(),
  hardPrune: (backlog, pick, n) =>
    backlog.hardPrune(backlog.previewHardPrune({ box: ["archive", "parked"][n % 2], olderThan: 30 })),
};

const sequencesOf = (operations) =>
  fc.array(fc.tuple(fc.constantFrom(...Object.keys(operations)), fc.nat(999)), { minLength: 5, maxLength: 25 });

function session() {
  const dir = armoryStore("v3");
  let time = Date.parse("2027-01-02T12:00:00Z");
  const backlog = openBacklog({ dir, clock: () => new Date((time += DAY / 4)) });
  const stored = () =>
    ["todo.json", "todo-archive.json"].flatMap((file) => readJson(dir, file).todos.map((todo) => ({ file, todo })));
  const run = (operation, n) => {
    const all = stored();
    try {
      return operation(backlog, (index) => all[index % all.length].todo.id, n);
    } catch (error) {
      if (!(error instanceof TodoError) || error.code === "IO") throw error;
    }
  };
  return { dir, backlog, stored, run };
}

test("any sequence of changes, undone in order, gives back the starting todos, with added ones cancelled", () => {
  fc.assert(
    fc.property(sequencesOf(CHANGES), (sequence) => {
      const { dir, backlog, stored, run } = session();
      const byId = () => new Map(stored().map((place) => [place.todo.id, place]));
      const registry = () => new Set(readJson(dir, "projects.json").projects);
      const [start, projects] = [byId(), registry()];
      for (const [name, n] of sequence) run(CHANGES[name], n);
      for (let left = backlog.history().total; left > 0; left--) backlog.undo();

      const end = byId();
      for (const [id, place] of start) expect(end.get(id)).toEqual(place);
      for (const [id, { todo }] of end) expect(start.has(id) || todo.status === "cancelled").toBe(true);
      expect(registry()).toEqual(projects);
      expect(() => backlog.undo()).toThrow("no change to undo");
    }),
    { seed: 2, numRuns: 30 },
  );
});

test("nothing but hard prune makes a todo unreachable, and the store stays a valid version 3 with no cycle", () => {
  const operations = { ...CHANGES, ...OTHERS };
  fc.assert(
    fc.property(sequencesOf(operations), (sequence) => {
      const { dir, backlog, stored, run } = session();
      const expected = new Set(stored().map(({ todo }) => todo.id));
      for (const [name, n] of sequence) {
        const result = run(operations[name], n);
        if (name === "add" && result) expected.add(result.id);
        if (name === "hardPrune") for (const { id } of result.todos) expected.delete(id);
        expect(
          stored()
            .map(({ todo }) => todo.id)
            .sort(),
        ).toEqual([...expected].sort());
      }
      const todos = new Map([...expected].map((id) => [id, backlog.get(id)]));
      expect([...todos.values()].every(isTodo)).toBe(true);
      expect(findCycle(todos.keys(), graphOf([...todos.values()]))).toBeUndefined();
      expect(readJson(dir, "todo.json").version).toBe(3);
      expect(backlog.archiveOverview().total).toBe(readJson(dir, "todo-archive.json").todos.length);
    }),
    { seed: 3, numRuns: 30 },
  );
});
