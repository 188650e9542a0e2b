import { mkdirSync } from "node:fs";
import { call, createWorld, readJson, runDocket, scratch, textOf, writeTodos } from "../src";

const race = (count, dir, argsFor) =>
  Promise.all(Array.from({ length: count }, (_, index) => runDocket(argsFor(index), { dir })));
const codes = (results) => results.map(({ code }) => code).sort();

test("six processes adding to a project with room for two add two", async () => {
  const dir = scratch();
  writeTodos(dir, [{ project: "p" }]);
  await runDocket(["projects", "cap", "p", "3"], { dir });
  expect(codes(await race(6, dir, (index) => ["add", `T${index}`, "-p", "p"]))).toEqual([0, 0, 1, 1, 1, 1]);
  expect(readJson(dir, "todo.json").todos).toHaveLength(3);
});

test("of eight processes racing for three ready todos, three get one each", async () => {
  const dir = scratch();
  const todos = writeTodos(dir, [{}, {}, {}]);
  const results = await race(8, dir, (index) => ["next", "--json", "--owner", `agent-${index}`]);
  expect(codes(results)).toEqual([0, 0, 0, 1, 1, 1, 1, 1]);
  expect(
    results
      .filter(({ stdout }) => stdout)
      .map(({ stdout }) => JSON.parse(stdout).id)
      .sort(),
  ).toEqual(todos.map(({ id }) => id));
});

test("eight simultaneous notes are all kept", async () => {
  const dir = scratch();
  const [{ id }] = writeTodos(dir, [{}]);
  await race(8, dir, (index) => ["note", id, `note ${index}`]);
  expect(
    readJson(dir, "todo.json")
      .todos[0].notes.match(/note \d/g)
      .sort(),
  ).toEqual(Array.from({ length: 8 }, (_, index) => `note ${index}`));
});

test("four pi processes drain a graph of 40, each todo once and none before its blockers", async () => {
  const { model, sandbox, startPi, docket } = await createWorld();
  mkdirSync(sandbox.store, { recursive: true });
  const idOf = (index) => `td-node${index}x`;
  const blockersOf = (index) => (index < 4 ? undefined : [...new Set([index - 4, index % 3])].map(idOf));
  const todos = writeTodos(
    sandbox.store,
    Array.from({ length: 40 }, (_, index) => ({ id: idOf(index), blockedBy: blockersOf(index) })),
  );

  const agent = ({ messages }) => {
    const last = textOf(messages.findLast(({ role }) => role === "tool")?.content);
    const started = /^Started \[(.+?)\]/.exec(last)?.[1];
    if (started) return call("todo", { action: "complete", id: started });
    return readJson(sandbox.store, "todo.json").todos.every(({ status }) => status === "done")
      ? "Drained."
      : call("todo", { action: "next" });
  };
  model.push(...Array(2000).fill(agent));
  const sessions = await Promise.all([1, 2, 3, 4].map(() => startPi()));
  const runs = await Promise.all(sessions.map((pi) => pi.prompt("Drain the backlog")));
  expect(runs.map(({ text }) => text)).toEqual(Array(4).fill("Drained."));

  const { activity } = JSON.parse((await docket("history", "--limit", "all", "--json")).stdout);
  const only = (op, id) => {
    const found = activity.filter((entry) => entry.op === op && entry.todos[0].id === id);
    expect(found).toHaveLength(1);
    return found[0];
  };
  for (const { id, blockedBy = [] } of todos) {
    expect(only("complete", id).actor).toBe(only("next", id).actor);
    for (const blocker of blockedBy) expect(only("complete", blocker).seq).toBeLessThan(only("next", id).seq);
  }
  expect(new Set(activity.map(({ actor }) => actor)).size).toBeGreaterThan(1);
});
