import { closeSync, openSync, readdirSync, writeSync } from "node:fs";
import { filesHolding, filesIn } from "@pi-docket/e2e";
import fc from "fast-check";
import { idsOf, open, todo } from "../../test/support";

const REPAIR = { actor: "tester", op: "repair" };
const now = () => new Date().toISOString();

/** A store on the real clock, and a program without the lock that reads it now and writes it later. */
function shared() {
  const opened = open(undefined, undefined, () => new Date());
  let tick = Date.now() - 500;
  const later = () => new Date(++tick).toISOString();
  return {
    ...opened,
    later,
    update: (id, fields) => opened.change((tx) => tx.live.put({ ...tx.live.get(id), ...fields, updatedAt: later() })),
    repair: () => opened.store.reapplyTakenBack(REPAIR, () => new Date()),
    readForLater() {
      const document = JSON.parse(opened.text());
      return (change) => {
        change(document.todos);
        opened.write("todo.json", JSON.stringify({ ...document, updatedAt: now() }));
      };
    },
  };
}

describe("a program without the lock that writes what it read before Docket's changes", () => {
  test("loses none of them, even on a todo that both changed", () => {
    const { dir, put, update, archive, readForLater, later, archived } = shared();
    put(todo("both", { notes: "first" }), "pruned");
    const write = readForLater();
    put("added");
    update("both", { notes: "first\nours", priority: "high" });
    archive("pruned");
    write((todos) => {
      Object.assign(todos[0], { notes: "first\ntheirs", tags: ["x"], updatedAt: later() });
      todos.push(todo("theirs"));
    });
    const reader = open(dir);
    expect(idsOf(reader.live())).toEqual(["both", "theirs", "added"]);
    expect(reader.live()[0]).toMatchObject({ notes: "first\ntheirs\nours", priority: "high", tags: ["x"] });
    expect(idsOf(archived())).toEqual(["pruned"]);
    expect(reader.notices()).toEqual([expect.stringContaining("The changes of both were kept")]);
  });

  test("loses no line of the notes when its version is more like the latest than like the one it read", () => {
    const { put, update, readForLater, later, live } = shared();
    put(todo("a", { notes: "first" }));
    const write = readForLater();
    update("a", { notes: "first\nours\none\ntwo" });
    write(([a]) => Object.assign(a, { notes: "first\none\ntwo\nthree", updatedAt: later() }));
    expect(live()[0].notes).toBe("first\none\ntwo\nthree\nours");
  });

  test("does not bring back notes that an undo removed", () => {
    const { put, update, readForLater, live } = shared();
    put("a");
    const original = update("a", { notes: "first" });
    update("a", { notes: "second" });
    const write = readForLater();
    put(original);
    write((todos) => todos.push(todo("theirs")));
    expect(live()).toEqual([original, todo("theirs")]);
  });

  test("does not bring back a todo that was destroyed", () => {
    const { dir, put, destroy, readForLater, live } = shared();
    put(todo("s", { notes: "hunter2" }));
    const write = readForLater();
    destroy("s");
    write((todos) => todos.push(todo("theirs")));
    expect([idsOf(live()), filesHolding(dir, "hunter2")]).toEqual([["theirs"], []]);
  });

  test("in any order of turns, every add and every note of both survives", () => {
    const turns = fc.array(fc.constantFrom("add", "note", "read", "their add", "their note", "look"), {
      maxLength: 14,
      size: "large",
    });
    fc.assert(
      fc.property(turns, (turns) => {
        const { put, update, readForLater, later, live } = shared();
        put(todo("shared", { notes: "start" }));
        const ids = ["shared"];
        const lines = ["start"];
        let write;
        for (const [index, turn] of turns.entries()) {
          const word = `${turn} ${index}`;
          if (turn.endsWith("add")) ids.push(word);
          if (turn.endsWith("note")) lines.push(word);
          if (turn === "add") put(word);
          if (turn === "note") update("shared", { notes: `${live()[0].notes}\n${word}` });
          if (turn === "look") live();
          if (turn === "read" || turn.startsWith("their")) write ??= readForLater();
          if (turn === "their add") write((todos) => todos.push(todo(word, { updatedAt: now() })));
          if (turn === "their note")
            write(([first]) => Object.assign(first, { notes: `${first.notes}\n${word}`, updatedAt: later() }));
          if (turn.startsWith("their")) write = undefined;
        }
        expect(idsOf(live()).sort()).toEqual(ids.sort());
        expect(live()[0].notes.split("\n").sort()).toEqual(lines.sort());
      }),
      { seed: 5, numRuns: Number(process.env.FUZZ_RUNS ?? 60) },
    );
  });
});

describe("a change on purpose, just after Docket's, stands", () => {
  test("when an editor deletes a new todo, and takes back an edit", () => {
    const { put, update, edit, live, store } = shared();
    put("a", "b");
    update("a", { priority: "high" });
    edit(({ todos }) => {
      todos.pop();
      todos[0].priority = "med";
    });
    put("c");
    expect(live()).toMatchObject([{ id: "a", priority: "med" }, { id: "c" }]);
    expect(store.takenBack()).toEqual([]);
  });

  test("when a program changes a field back, or archives a new todo", () => {
    const { put, update, readForLater, later, live, write, notices } = shared();
    put("a", "b");
    update("a", { status: "parked" });
    write("todo-archive.json", JSON.stringify([todo("b", { status: "done", updatedAt: later() })]));
    readForLater()((todos) => {
      todos.pop();
      Object.assign(todos[0], { status: "open", updatedAt: later() });
    });
    put("c");
    expect([live(), notices()]).toMatchObject([[{ id: "a", status: "open" }, { id: "c" }], []]);
  });
});

test("a file that changes while a transaction decides is not overwritten: the transaction decides again", () => {
  const { put, change, edit, live } = open();
  put("a", "b");
  const edits = [() => edit(({ todos }) => todos.pop())];
  change((tx) => {
    tx.live.put(todo(`after ${tx.live.all().length}`));
    edits.pop()?.();
  });
  expect(idsOf(live())).toEqual(["a", "after 1"]);
});

test("a program that writes during every try holds up no transaction, and loses nothing", () => {
  const { dir, put, change, readForLater, live } = shared();
  put("a");
  const theirs = [];
  change((tx) => {
    tx.live.put(todo("ours"));
    theirs.push(`theirs ${theirs.length}`);
    readForLater()((todos) => todos.push(todo(theirs.at(-1))));
  });
  expect(idsOf(live()).sort()).toEqual(["a", "ours", ...theirs]);
  expect(readdirSync(dir).filter((name) => name.includes("overwritten"))).toEqual([]);
});

describe("an older copy", () => {
  test("is served, the person is told, and a repair makes the changes again beside later ones", () => {
    const { put, update, text, write, live, notices, store, repair } = shared();
    put("a");
    const copy = text();
    update("a", { notes: "Noted" });
    write("todo.json", copy);
    expect([live(), notices()]).toEqual([[todo("a")], [expect.stringMatching(/older copy.* a \(change\)/)]]);
    update("a", { title: "Later" });
    expect(idsOf(repair().changes)).toEqual(["a"]);
    expect([live(), store.takenBack()]).toMatchObject([[{ title: "Later", notes: "Noted" }], []]);
  });

  test("that a program kept for long, and then changed on the same todo, is noticed too", () => {
    const { put, edit, text, write, store, live } = open();
    put("a");
    const copy = text();
    put(todo("a", { notes: "Ours" }));
    write("todo.json", copy);
    edit((document) => {
      document.updatedAt = "2030-01-01T00:00:00.000Z";
      Object.assign(document.todos[0], { priority: "low", updatedAt: document.updatedAt });
    });
    expect([live(), idsOf(store.takenBack())]).toMatchObject([[{ notes: "" }], ["a"]]);
    store.reapplyTakenBack(REPAIR, () => new Date());
    expect(live()).toMatchObject([{ notes: "Ours", priority: "low" }]);
  });

  test("from before the journal is noticed too", () => {
    const { put, update, archive, text, write, live, archived, store, repair } = shared();
    put("edited", "pruned");
    const copy = text();
    update("edited", { notes: "Noted" });
    update("pruned", { status: "done" });
    archive("pruned");
    store.verify();
    write("todo-journal.jsonl", `${text("todo-journal.jsonl").trim().split("\n").at(-1)}\n`);
    write("todo.json", copy);
    expect(idsOf(store.takenBack())).toEqual(["edited", "pruned"]);
    repair();
    expect([live(), idsOf(archived())]).toMatchObject([[{ notes: "Noted" }], ["pruned"]]);
  });

  test("that has a destroyed todo says so, and a repair destroys it again", () => {
    const { dir, put, destroy, text, write, live, notices, repair } = shared();
    put("a", todo("s", { notes: "hunter2" }));
    const copy = text();
    destroy("s");
    write("todo.json", copy);
    expect([idsOf(live()), notices()]).toEqual([["a", "s"], [expect.stringContaining("s (hard prune)")]]);
    repair();
    expect([idsOf(live()), filesHolding(dir, "hunter2")]).toEqual([["a"], []]);
  });
});

test("what a program writes late to a file that Docket has replaced as damaged arrives in the copy", () => {
  const { put, path, store } = open();
  put("a");
  const fd = openSync(path("todo.json"), "w");
  put("b");
  writeSync(fd, JSON.stringify({ version: 3, todos: [todo("late")] }));
  closeSync(fd);
  expect(store.strayTodos()).toMatchObject([{ todo: todo("late"), isLate: true }]);
});

test("a reader leaves a file that is being written as it is", () => {
  const { dir, put, write, live, notices } = open();
  put("a");
  write("todo.json", "");
  const before = filesIn(dir);
  expect([idsOf(live()), notices()]).toEqual([["a"], [expect.stringContaining("still being written")]]);
  expect(filesIn(dir)).toEqual(before);
});
