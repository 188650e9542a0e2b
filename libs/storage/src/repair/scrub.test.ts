import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { filesHolding } from "@pi-docket/e2e";
import { AT, idsOf, open, todo } from "../../test/support";

const secret = todo("s", { title: "The password is hunter2", notes: "hunter2 again" });
const list = (...todos) => JSON.stringify({ version: 3, todos }, null, 2);

test("destroying cuts the todo out of every kind of side file, and leaves the other todos in them", () => {
  const { dir, put, archive, destroy, write, text, path, live, archived, store } = open();
  put("a", secret, "b");
  archive("s");
  store.verify();
  mkdirSync(path("old"));
  write("old/copy.json", list(secret));
  write("todo.json.bak-drop-1", list(todo("a"), secret, todo("b")));
  write("todo.json.bak-v1", list(todo("a"), { id: "s", text: secret.title }));
  write("todo.json.bad-1", list(todo("a"), secret).slice(0, -100));
  write("todo.json.bad-2", list({ ...secret, status: "banana" }, todo("b")));
  write("todo.json.bad-3", '{"todos": [{"id": "s", "notes": "hunter2');
  write("projects.json.docket-tmp", list(secret));

  expect(destroy("s")).toEqual([]);
  expect(filesHolding(dir, "hunter2")).toEqual([]);
  expect(JSON.parse(text("todo.json.bak-drop-1")).todos).toEqual([todo("a"), todo("b")]);
  expect(JSON.parse(text("todo.json.bak-v1")).todos).toEqual([todo("a")]);
  expect(idsOf(store.strayTodos().map(({ todo }) => todo))).toEqual(["a", "b"]);
  for (const name of ["todo.json", "todo-archive.json"]) write(name, "");
  expect([idsOf(live()), archived()]).toEqual([["a", "b"], []]);
});

test("a damaged copy can be cleaned wherever it was cut, one todo after another", () => {
  const { dir, put, destroy, write } = open();
  const todos = ["a", "b", "c"].map((id) => ({ id, title: `hunter2 ${id}`, tags: ["x"] }));
  const whole = JSON.stringify({ todos });
  put("a", "b", "c");
  for (let end = 0; end <= whole.length; end++) write(`todo.json.bad-${end}`, whole.slice(0, end));
  expect(["c", "a", "b"].flatMap((id) => destroy(id))).toEqual([]);
  expect(filesHolding(dir, "hunter2")).toEqual([]);
});

test("a file that it cannot clean is named and left as it is", () => {
  const { put, destroy, write, text, path } = open();
  put(secret);
  write("mine.txt", `Remember: ${secret.title}`);
  write("stuck.json", list(secret));
  mkdirSync(path("stuck.json.docket-tmp"));
  expect(destroy("s")).toEqual([path("mine.txt"), path("stuck.json")]);
  expect(text("mine.txt")).toBe(`Remember: ${secret.title}`);
});

test("a title that is also a word in the settings raises no alarm", () => {
  const { put, destroy, write } = open();
  put(todo("a", { title: "done" }));
  write("todo.config.json", '{"prune":{"statuses":["done"]}}');
  expect(destroy("a")).toEqual([]);
});

test.each(["todo-journal.jsonl", "todo.json.bad-1"])(
  "a repair reads %s, so one that cannot be rewritten is named, and cleaned before anything else is written",
  (name) => {
    const { dir, put, destroy, write, path } = open();
    put(secret);
    write("todo.json.bad-1", list(secret));
    mkdirSync(path(`${name}.docket-tmp`));
    expect(destroy("s")).toContain(path(name));
    expect(() => put("a")).toThrow(`Could not write ${path(name)}`);
    rmSync(path(`${name}.docket-tmp`), { recursive: true });
    put("a");
    expect(filesHolding(dir, "hunter2")).toEqual([]);
  },
);

test("whoever completes a dead writer's hard prune says what it could not clean", () => {
  const { put, write, path, live, notices } = open();
  put(secret);
  write("pasted.txt", `As stored: ${JSON.stringify(secret)}`);
  const entry = { seq: 2, at: AT, actor: "dead", op: "hard prune", destroyed: ["s"], changes: [] };
  appendFileSync(path("todo-journal.jsonl"), `${JSON.stringify(entry)}\n`);
  expect([live(), notices()]).toEqual([[], [`A hard prune could not clean ${path("pasted.txt")}.`]]);
});

test.each([
  ["its notes", "The key is sk-123 for staging"],
  ["one line of its notes", 'Said: Use "root" as the user, then deploy'],
  ["its title", "Do Rotate the database key now"],
])("a plan that quotes %s is named, and one that does not is not", (_, notes) => {
  const { put, destroy, write, path } = open();
  put(
    todo("s", {
      title: "Rotate the database key",
      notes: 'The key is sk-123\n[2027-01-01 10:00 user] Use "root" as the user',
    }),
  );
  mkdirSync(path("plans/tree"), { recursive: true });
  const plan = (notes) => JSON.stringify({ version: 1, plan: { steps: [{ id: "1", title: "Step", notes }] } });
  write("plans/tree/quoting.json", plan(notes));
  write("plans/tree/other.json", plan("Rotate the logs"));
  expect(destroy("s")).toEqual([path("plans/tree/quoting.json")]);
});

test("a label in the notes, such as an import writes, does not make every plan a quotation", () => {
  const { put, destroy, write, path } = open();
  put(todo("s", { notes: "status: Review\npassword: swordfish" }));
  write("other.json", JSON.stringify({ steps: [{ title: "Change the password", status: "open" }] }));
  write("quoting.json", JSON.stringify({ steps: [{ title: "Try swordfish", status: "open" }] }));
  expect(destroy("s")).toEqual([path("quoting.json")]);
});

test("a file that is nested too deeply to search is named, and the store works", () => {
  const { put, destroy, write, path, live, store } = open();
  put(secret);
  for (const name of ["deep.txt", "todo.json.bad-1"]) write(name, "[".repeat(20_000));
  expect(destroy("s")).toEqual([path("deep.txt"), path("todo.json.bad-1")]);
  write("todo.json", "[".repeat(20_000));
  put("a");
  expect([idsOf(live()), store.strayTodos()]).toEqual([["a"], []]);
});
