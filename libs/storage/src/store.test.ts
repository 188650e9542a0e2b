import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { filesIn, readJson, scratch } from "@pi-docket/e2e";
import { idsOf, open, project, todo } from "../test/support";
import { takeLock } from "./lock";

describe("a transaction", () => {
  test("leaves plain version 3 JSON, in private files in a private folder", () => {
    const { dir, put, archive, path } = open(join(scratch(), "new"));
    put("a", "b");
    archive("b");
    expect(readJson(dir, "todo.json")).toEqual({ version: 3, updatedAt: expect.any(String), todos: [todo("a")] });
    expect(statSync(dir).mode & 0o777).toBe(0o700);
    expect(Object.fromEntries(readdirSync(dir).map((name) => [name, statSync(path(name)).mode & 0o777]))).toEqual({
      "todo.json": 0o600,
      "todo-archive.json": 0o600,
      "todo-archive.index": 0o600,
      "todo-journal.jsonl": 0o600,
      "todo.lock": 0o600,
      ".todo-guard": 0o600,
    });
  });

  test("sees its own changes, and makes none if it throws", () => {
    const { dir, put, change, live } = open();
    put("a");
    const before = filesIn(dir);
    const giveUp = (tx) => {
      tx.live.put(todo("b"));
      tx.live.remove("a");
      tx.projects.put(project("p"));
      throw new Error(`Saw ${idsOf(tx.live.all())}`);
    };
    expect(() => change(giveUp)).toThrow("Saw b");
    expect(filesIn(dir)).toEqual(before);
    expect(idsOf(live())).toEqual(["a"]);
  });

  test.each([
    [
      "a year that the schema refuses",
      todo("b", { due: "+010000-01-01T04:59:59.999Z" }),
      /b cannot be stored: due cannot be/,
    ],
    ["an id that is a number", todo(42), /42 cannot be stored: id cannot be/],
    ["a project that would be read back trimmed", todo("b", { project: " p" }), /would not be read back/],
  ])("refuses %s, and changes nothing", (_, record, message) => {
    const { dir, put } = open();
    put("a");
    const before = filesIn(dir);
    expect(() => put("fine", record)).toThrow(message);
    expect(filesIn(dir)).toEqual(before);
  });

  test("refuses a store too large to read back, before making its text", () => {
    const { dir, put, change } = open();
    put("a");
    const before = filesIn(dir);
    const notes = "x".repeat(60_000);
    const addMany = (tx) => Array.from({ length: 50_000 }, (_, id) => tx.live.put(todo(String(id), { notes })));
    expect(() => change(addMany)).toThrow(expect.objectContaining({ code: "LIMIT" }));
    expect(filesIn(dir)).toEqual(before);
  });

  test("refuses an entry that the journal would pass over", () => {
    const { store } = open();
    const put = (tx) => tx.live.put(todo("a"));
    expect(() => store.transact({ actor: 7, op: "add" }, () => new Date(), put)).toThrow("could not be read back");
  });

  test("finds exactly the todos that refer to an id, or start with a prefix, with its own changes", () => {
    const { dir, put } = open();
    put(
      "ab",
      todo("b", { blockedBy: ["ab"] }),
      todo("c", { parent: "ab" }),
      todo("d", { notes: "ab", blockedBy: ["abc"] }),
    );
    const found = open(dir).change(({ live }) => {
      live.put(todo("abc", { blockedBy: ["ab"] }));
      live.put(todo("b"));
      return [idsOf(live.referringTo(["ab"])), idsOf(live.withIdPrefix("ab"))];
    });
    expect(found).toEqual([
      ["c", "abc"],
      ["ab", "abc"],
    ]);
  });

  test("that changes nothing writes nothing", () => {
    const { put, change, store } = open();
    put("a");
    const revision = store.revision();
    change((tx) => tx.live.put(tx.live.get("a")));
    expect(store.revision()).toBe(revision);
  });

  test("builds on another process's changes, even of the same size in the same instant", () => {
    const first = open();
    const second = open(first.dir);
    first.put(todo("a", { count: 100 }));
    for (let round = 0; round < 90; round++) {
      (round % 3 ? first : second).change((tx) => tx.live.put(todo("a", { count: tx.live.get("a").count + 1 })));
    }
    expect(second.live()).toEqual([todo("a", { count: 190 })]);
  });

  test.each([
    ["an existing file", true],
    ["a file that does not exist yet", false],
  ])("writes through a link to %s, and keeps the link", (_, exists) => {
    const { put, path } = open();
    const target = join(scratch(), "dotfile.json");
    if (exists) {
      put("a");
      renameSync(path("todo.json"), target);
    }
    symlinkSync(target, path("todo.json"));
    put("a", "b");
    expect(lstatSync(path("todo.json")).isSymbolicLink()).toBe(true);
    expect(idsOf(readJson(target).todos)).toEqual(["a", "b"]);
  });

  test("shares one store between a folder and a link to it", () => {
    const real = open();
    const link = join(scratch(), "link");
    symlinkSync(real.dir, link);
    real.put("a");
    open(link).put("b");
    expect(idsOf(real.live())).toEqual(["a", "b"]);
  });

  test("names a store file that is a folder", () => {
    const { path, put, live } = open();
    mkdirSync(path("todo.json"));
    for (const use of [live, () => put("a")]) expect(use).toThrow(/Could not read .*todo\.json: .*\(EISDIR\)/);
  });
});

describe("a reader", () => {
  test("of a store that does not exist creates nothing", () => {
    const { dir, live, archived, store } = open(join(scratch(), "none"));
    store.catchUp();
    expect([live(), archived(), store.read((view) => view.archiveSummary().total)]).toEqual([[], [], 0]);
    expect(existsSync(dir)).toBe(false);
  });

  test("does not wait for the lock, and parses nothing twice", () => {
    const { dir, put, path } = open();
    put("a");
    const release = takeLock(path("todo.lock"));
    const { live } = open(dir);
    expect(idsOf(live())).toEqual(["a"]);
    expect(live()).toBe(live());
    release();
  });

  const orders = [
    ["live", "archive"],
    ["archive", "live"],
  ];
  test.each(["archive", "restore"].flatMap((move) => orders.map((order) => [move, ...order])))(
    "sees a todo once when an %s comes between its reads of %s and %s",
    (move, first, second) => {
      const writer = open();
      writer.put("a", "b");
      writer.archive(...(move === "restore" ? ["a", "b"] : ["b"]));
      const interruptions = [() => writer[move]("a")];
      const seen = open(writer.dir).store.read((view) => {
        const before = view[first].all();
        interruptions.pop()?.();
        return idsOf([...before, ...view[second].all()]);
      });
      expect(seen.sort()).toEqual(["a", "b"]);
    },
  );

  test("that is interrupted at every try takes the lock, rather than starve", () => {
    const writer = open();
    writer.put("a");
    const seen = open(writer.dir).store.read(({ live, archive }) => {
      const before = live.all();
      const release = takeLock(writer.path("todo.lock"));
      release?.();
      if (release) writer[before.length ? "archive" : "restore"]("a");
      return idsOf([...before, ...archive.all()]);
    });
    expect(seen).toEqual(["a"]);
  });
});

test("todos are found by title in any case, whether or not the file has been parsed", () => {
  const { dir, put } = open();
  const titles = ["Fix the API", "fix the api", "Fix the API now", 'Größe "prüfen"', 'GRÖßE "PRÜFEN"', "検索"];
  const filler = Array.from({ length: 200 }, (_, index) => todo(`filler-${index}`));
  put(...titles.map((title, index) => todo(`t${index}`, { title })), ...filler);
  const cases = { "FIX THE API": ["t0", "t1"], 'größe "prüfen"': ["t3", "t4"], 検索: ["t5"], Fix: [] };
  for (const [title, ids] of Object.entries(cases)) {
    const { store, live } = open(dir);
    const find = () => idsOf(store.read((view) => view.live.titled([title])));
    expect(find()).toEqual(ids);
    live();
    expect(find()).toEqual(ids);
  }
});
