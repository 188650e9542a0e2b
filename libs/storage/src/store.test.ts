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
