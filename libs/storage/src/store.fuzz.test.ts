import { readFileSync } from "node:fs";
import { isProject, isTodo, resolveConfig, TodoError } from "@pi-docket/domain";
import { filesIn } from "@pi-docket/e2e";
import fc from "fast-check";
import { idsOf, open, project, todo } from "../test/support";

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 3), numRuns: Number(process.env.FUZZ_RUNS ?? 40) };
const TOKENS = [
  '"',
  "{",
  "}",
  "[",
  "]",
  ",",
  "\n",
  "\0\0\0\0",
  "/*",
  "null",
  "-1",
  "1e999",
  "9",
  "\xff",
  '"__proto__":',
];

/** Ways to damage a file, whose bytes are the characters of `text`. */
const damage = fc
  .record({
    kind: fc.constantFrom("cut", "splice", "value", "repeat"),
    place: fc.nat(9999),
    length: fc.oneof(fc.nat(2), fc.nat(400)),
    token: fc.constantFrom(...TOKENS),
    value: fc.json({ maxDepth: 1 }),
  })
  .map((how) => Object.assign((text) => damaged(text, how), { toString: () => JSON.stringify(how) }));

function damaged(text, { kind, place, length, token, value }) {
  const at = Math.floor((text.length * place) / 10_000);
  const [head, tail] = [text.slice(0, at), text.slice(at)];
  if (kind === "cut") return head;
  if (kind === "splice") return head + token + tail.slice(length);
  if (kind === "repeat") return head + tail.slice(0, length) + tail;
  return head + tail.replace(/(?<=": ?)("[^"]*"|[\w.]+|\[[^[\]]*\])/, () => value);
}

/** A store with a backup, later transactions and every side file, of which one is then damaged. */
function storeWithDamaged(name, damages) {
  const writer = open();
  writer.put("a", "b", "gone");
  writer.change((tx) => tx.live.remove("gone"));
  writer.store.verify();
  writer.put("c", todo("a", { tags: ["x"] }));
  writer.archive("b");
  writer.change((tx) => tx.projects.put(project("p", 2)));
  writer.write("todo.config.json", JSON.stringify(resolveConfig(), null, 2));
  const text = damages.reduce((text, apply) => apply(text), readFileSync(writer.path(name), "latin1"));
  writer.write(name, Buffer.from(text, "latin1"));
  return open(writer.dir);
}

/** False for a refusal, which must name the file and change nothing. */
function isUsable(name, { dir, store, put }) {
  const before = filesIn(dir);
  try {
    store.verify();
  } catch (error) {
    expect(error).toBeInstanceOf(TodoError);
    expect([error.message, filesIn(dir)]).toEqual([expect.stringContaining(name), before]);
    return false;
  }
  store.catchUp();
  put("new");
  return true;
}

const forAnyDamage = (name, check) =>
  fc.assert(
    fc.property(fc.array(damage, { minLength: 1, maxLength: 3 }), (damages) => check(storeWithDamaged(name, damages))),
    RUNS,
  );

test.each(["todo.json", "todo-archive.json", "projects.json"])(
  "whatever happens to %s, the files end valid and no todo is out of reach",
  (name) =>
    forAnyDamage(name, (opened) => {
      if (!isUsable(name, opened)) return;
      const todos = ["todo.json", "todo-archive.json"].flatMap((file) => JSON.parse(opened.text(file)).todos);
      expect(todos.filter((record) => !isTodo(record))).toEqual([]);
      expect(JSON.parse(opened.text("projects.json")).projects.filter((record) => !isProject(record))).toEqual([]);
      const strays = opened.store.strayTodos().map((stray) => stray.todo);
      expect(idsOf([...todos, ...strays])).toEqual(expect.arrayContaining(["a", "b", "c", "new"]));
    }),
);

test.each(["todo-journal.jsonl", "todo-archive.index", "todo-notices.json"])(
  "whatever happens to %s, no todo changes and the store goes on",
  (name) =>
    forAnyDamage(name, ({ dir, store, put, live, archived, write }) => {
      store.catchUp();
      for (const { text, command = [] } of store.takeNotices())
        expect([text, ...command].filter((word) => typeof word !== "string")).toEqual([]);
      put("new");
      store.verify();
      expect(live()).toEqual(expect.arrayContaining([todo("a", { tags: ["x"] }), todo("c"), todo("new")]));
      expect(live().filter((record) => !isTodo(record))).toEqual([]);
      expect(archived()).toContainEqual(todo("b"));
      const [newest] = store.read((view) => [...view.entriesAfter(0)]);
      expect(newest.changes).toMatchObject([{ key: "new" }]);
      const before = live();
      write("todo.json", "");
      expect(open(dir).live()).toEqual(before);
    }),
);

test("whatever happens to the backup, the todos stay as they are", () =>
  forAnyDamage("todo.json.bak", (opened) => {
    if (isUsable("todo.json.bak", opened)) expect(idsOf(opened.live())).toEqual(["a", "c", "new"]);
  }));

test("whatever happens to the config, it gives valid settings or an error that names it", () =>
  forAnyDamage("todo.config.json", ({ store }) => {
    const { config, error } = store.config();
    expect(resolveConfig(config)).toEqual(config);
    if (error)
      expect(error.message).toMatch(/todo\.config\.json cannot be used\. (?!Cannot read|.* is not a function)/);
  }));
