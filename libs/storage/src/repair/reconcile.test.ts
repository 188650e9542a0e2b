import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { armoryStore, filesIn, fixture, readJson, scratch } from "@pi-docket/e2e";
import { AT, idsOf, open, project, todo } from "../../test/support";

const named = (dir, part) => readdirSync(dir).filter((name) => name.includes(part));
const strays = ({ store }) => store.strayTodos().map(({ todo }) => todo);

describe("an edit by hand", () => {
  test("is read at once, and survives writes and later damage, with its unknown keys", () => {
    const { put, edit, live, write, text, notices } = open();
    put("a");
    edit((document) => {
      document.mine = { kept: true };
      Object.assign(document.todos[0], { title: "By hand", colour: "red" });
    });
    const edited = todo("a", { title: "By hand", colour: "red" });
    expect(live()).toEqual([edited]);
    put("b");
    expect(notices()).toEqual([]);
    write("todo.json", "{");
    expect(live()).toEqual([edited, todo("b")]);
    put("c");
    expect(JSON.parse(text()).mine).toEqual({ kept: true });
  });

  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  test.each([
    ["a byte-order mark", (text) => `\ufeff${text}`],
    ["UTF-16", utf16],
    ["big-endian UTF-16", (text) => utf16(text).swap16()],
    ["CRLF and tabs", (text) => text.replaceAll("\n", "\r\n").replaceAll("  ", "\t")],
    ["comments and a trailing comma", (text) => `// mine\n${text.replace("\n  ]", ", /* more */ ]")}`],
    ["a bare list", (text) => JSON.stringify(JSON.parse(text).todos)],
  ])("with %s reads as a clean file does, and is plain JSON after a write", (_, save) => {
    const { put, write, text, live, notices } = open();
    const first = todo("a", { title: "Café ☕ // no comment" });
    put(first);
    write("todo.json", save(text()));
    expect(live()).toEqual([first]);
    put("b");
    expect([JSON.parse(text()).todos, notices()]).toEqual([[first, todo("b")], []]);
  });

  test("may add a todo with only a title, whose id then stays the same", () => {
    const { dir, put, edit, live } = open();
    put("a");
    edit(({ todos }) => todos.push({ title: "Typed", status: "In Progress", tags: "x, y" }));
    const [, typed] = live();
    expect(typed).toMatchObject({ title: "Typed", status: "in_progress", tags: ["x", "y"] });
    put("b");
    expect(open(dir).live()[1]).toEqual(typed);
  });

  test("that leaves spaces around a project's name still means that project", () => {
    const { write, store } = open();
    write("todo.json", JSON.stringify([todo("a", { project: " shop " })]));
    write("projects.json", JSON.stringify([{ ...project("shop "), maxOpen: 2 }]));
    expect(store.read(({ live, projects }) => projects.get(live.get("a").project))).toEqual(project("shop", 2));
  });

  test("that copies a record with its id keeps both", () => {
    const { put, edit, live } = open();
    put("a");
    edit(({ todos }) => todos.push({ ...todos[0], title: "Copy" }));
    put("b");
    expect(live().map(({ title }) => title)).toEqual(["Title of a", "Copy", "Title of b"]);
    expect(new Set(idsOf(live())).size).toBe(3);
  });
});

describe("a file that cannot be used is named, and nothing changes", () => {
  const newer = () => '{"version":4,"todos":[]}';
  test.each([
    ["a newer version", "todo.json", newer, "VERSION"],
    ["a newer archive", "todo-archive.json", newer, "VERSION"],
    ["a newer version, cut short", "todo.json", () => '{"version":4,"todos":[{', "VERSION"],
    ["Latin-1", "todo.json", (text) => Buffer.from(text.replace("Title", "Café"), "latin1"), "INVALID"],
  ])("%s", (_, name, content, code) => {
    const { dir, put, write, text, archived, path } = open();
    put("a");
    write(name, content(text()));
    const before = filesIn(dir);
    for (const use of [archived, () => put("b")])
      expect(use).toThrow(expect.objectContaining({ code, message: expect.stringContaining(path(name)) }));
    expect(filesIn(dir)).toEqual(before);
  });
});

describe("damage", () => {
  test("at any length of truncation brings back every todo, and keeps the damaged file", () => {
    const { dir, put, text, write, live, notices, age } = open();
    const todos = put("a", "b", "c");
    for (let end = 0; end < text().length - 2; end += 37) {
      const cut = text().slice(0, end);
      write("todo.json", cut);
      age("todo.json");
      expect(live()).toEqual(todos);
      expect(text(named(dir, ".bad-").at(-1))).toBe(cut);
      expect(notices()).toEqual([expect.stringMatching(/todo\.json was damaged .* 3 records came back/)]);
    }
  });

  test("from a typo keeps the other edits made with it", () => {
    const { put, text, write, live } = open();
    put("a", "b");
    write("todo.json", text().replace("Title of a", "Edited").replace('"Title of b",', '"Title of b"'));
    expect(live()).toEqual([todo("a", { title: "Edited" }), todo("b")]);
  });

  test("that garbles a record's letters does not replace the committed record", () => {
    const { put, text, write, live } = open();
    const todos = put(todo("a", { title: "Café" }));
    write("todo.json", Buffer.from(text().slice(0, -3), "latin1"));
    expect(live()).toEqual(todos);
  });

  test("never takes updatedAt back, so that an old copy stays stale", () => {
    const { put, edit, write, store } = open();
    const updatedAt = () => store.read((view) => view.table("live").header.updatedAt);
    put("a");
    edit(() => {});
    store.catchUp();
    const old = updatedAt();
    put("b");
    write("todo.json", "");
    expect(updatedAt()).not.toBe(old);
  });

  test("whose repair cannot be saved is served from memory, and set aside only once", () => {
    const { dir, put, write, path, live, notices, text, age } = open();
    put("a");
    write("todo.json", "{");
    age("todo.json");
    mkdirSync(path("todo.json.docket-tmp"));
    for (let tries = 0; tries < 3; tries++) expect(() => put("b")).toThrow(/Could not write .*todo\.json/);
    expect(idsOf(live())).toEqual(["a"]);
    expect(notices().at(-1)).toMatch(/needs repair, which could not be saved/);
    expect(named(dir, ".bad-")).toHaveLength(1);
    expect(JSON.parse(text("todo-notices.json"))).toHaveLength(1);
  });

  test("to one record sets it aside, and the rest work", () => {
    const store = open();
    store.put("a", "b");
    store.edit(({ todos }) => todos.push(null) && (todos[0].status = "banana"));
    expect(idsOf(store.live())).toEqual(["b"]);
    expect(store.notices()).toEqual([expect.stringContaining("Set aside 2 malformed records")]);
    expect(strays(store)).toEqual([todo("a", { notes: 'status: "banana"' })]);
  });
});

describe("todos that vanish", () => {
  test.each([
    ["from the list", ({ edit }) => edit(({ todos }) => todos.splice(0))],
    ["with the file", ({ path }) => rmSync(path("todo.json"))],
    ["in a transaction", ({ change }) => change((tx) => ["a", "b"].map((id) => tx.live.remove(id)))],
  ])("%s stay gone, are kept in a snapshot, and the next session is told once", (_, remove) => {
    const store = open();
    const todos = store.put("a", "b");
    remove(store);
    store.put("c");
    expect([idsOf(store.live()), strays(store)]).toEqual([["c"], todos]);
    const told = [open(store.dir), open(store.dir)].map((session) => (session.store.catchUp(), session.notices()));
    expect(told).toEqual([[expect.stringContaining("2 todos vanished")], []]);
  });

  test("are not those that Docket or another program archived", () => {
    const { dir, put, archive, edit, store, notices } = open();
    put("a", "b");
    archive("a");
    edit(({ todos }) => todos.pop());
    edit(({ todos }) => todos.push(todo("b")), "todo-archive.json");
    store.catchUp();
    expect([notices(), named(dir, "vanished")]).toEqual([[], []]);
  });

  test("are kept in the newest ten snapshots, even if the clock has gone back", () => {
    const store = open();
    store.write("todo.json.vanished-9000000000000", JSON.stringify([todo("future")]));
    for (let round = 0; round < 12; round++) {
      store.put(String(round));
      store.edit(({ todos }) => todos.pop());
      store.store.catchUp();
    }
    expect(idsOf(strays(store))).toEqual(["2", "3", "4", "5", "6", "7", "8", "9", "10", "11"]);
  });

  test("are not announced by a transaction that could not be written", () => {
    const { put, path, change, notices } = open();
    put("a");
    mkdirSync(path("todo.json.docket-tmp"));
    expect(() => change((tx) => tx.live.remove("a"))).toThrow("Could not write");
    expect(notices()).toEqual([]);
  });
});

describe("armory-todo's wipe alert", () => {
  test("for an ordinary prune is dismissed", () => {
    const { store, notices, path } = open(armoryStore("v3"));
    store.catchUp();
    expect([notices(), existsSync(path(".wipe-alert"))]).toEqual([[], false]);
  });

  test.each(["catchUp", "verify"])("for a real loss makes %s keep the lost todos", (method) => {
    const store = open();
    store.write("todo.json", JSON.stringify({ version: 3, updatedAt: AT, todos: [todo("kept")] }));
    store.write("todo.json.bak-drop-1", JSON.stringify({ version: 3, todos: [todo("kept"), todo("lost")] }));
    store.write(".wipe-alert", JSON.stringify({ snap: "/old/home/todo.json.bak-drop-1" }));
    store.store[method]();
    expect([store.notices(), strays(store)]).toEqual([[expect.stringContaining("1 todo vanished")], [todo("lost")]]);
  });

  test.each(['{"snap":""}', '{"snap":"gone"}', "{"])("that says %s is dismissed", (alert) => {
    const { store, write, path } = open();
    write(".wipe-alert", alert);
    store.catchUp();
    expect(existsSync(path(".wipe-alert"))).toBe(false);
  });
});

describe("older versions", () => {
  const V1 = readFileSync(fixture("armory/v1/todo.json"), "utf8");
  function besideFolder(content) {
    const agent = scratch();
    const legacyPath = join(agent, "todo.json");
    writeFileSync(legacyPath, content);
    return { legacyPath, ...open(join(agent, "todo"), legacyPath) };
  }

  test("version 2 is rewritten as version 3 by its first reader", () => {
    const { dir, live } = open(armoryStore("v2"));
    const todos = live();
    expect(idsOf(todos)).toEqual(idsOf(readJson(fixture("armory/v2/todo.json")).todos));
    expect(readJson(dir, "todo.json")).toMatchObject({ version: 3, todos });
  });

  test("the version 1 file moves into the folder, and a copy is kept", () => {
    const { legacyPath, live, text, notices } = besideFolder(V1);
    expect(idsOf(live())).toEqual(idsOf(JSON.parse(V1).todos));
    expect([existsSync(legacyPath), text("todo.json.bak-v1"), notices()]).toEqual([false, V1, []]);
  });

  test("the version 1 file is read where it is, when it cannot be moved", () => {
    const { path, live } = besideFolder(V1);
    mkdirSync(path("todo.json.bak-v1.docket-tmp"), { recursive: true });
    expect(idsOf(live())).toEqual(idsOf(JSON.parse(V1).todos));
  });

  test("the version 1 file is left alone when the folder has a todo.json", () => {
    const { dir, legacyPath, live } = besideFolder(V1);
    open(dir).put("a");
    expect([idsOf(live()), existsSync(legacyPath)]).toEqual([["a"], true]);
  });

  test("another program's file of that name is left alone", () => {
    const { legacyPath, put, notices } = besideFolder('{"items":["milk"]}');
    put("a");
    expect([readJson(legacyPath), notices()]).toEqual([{ items: ["milk"] }, []]);
  });

  test("a newer file of that name is refused where it is", () => {
    const { legacyPath, live } = besideFolder('{"version":9,"todos":[]}');
    expect(live).toThrow(`${legacyPath} is version`);
    expect(existsSync(legacyPath)).toBe(true);
  });
});
