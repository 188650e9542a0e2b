import { join } from "node:path";
import { openBacklog } from "@pi-docket/backlog";
import { onCleanUp, repository, scratch } from "@pi-docket/e2e";
import { backlogAt } from "@pi-docket/sessions";
import { HostedAgent, TODO_ACTIONS, todoTool } from "..";

let dir, ours, us, them, person;
beforeEach(async () => {
  dir = scratch();
  const top = scratch();
  ours = repository(join(top, "api"));
  us = new HostedAgent({ dir, cwd: ours });
  them = new HostedAgent({ dir, cwd: repository(join(top, "secret"), { branch: "secret-branch" }) });
  onCleanUp(() => Promise.all([us.leave(), them.leave()]));
  us.instructions();
  person = openBacklog({ dir });
  await them.call("todo", { action: "add", title: "Secret first" });
  person.addMany([
    { id: "td-aaaa1111", title: "Ours", project: "api" },
    { id: "td-aaaa2222", title: "Secret part", project: "secret", parent: "td-aaaa1111" },
    { id: "td-bbbb1111", title: "Errand", project: "secret" },
  ]);
  person.setProjectCap("secret", 0);
  await them.call("todo", { action: "update", id: "bbbb", unset: ["project"], status: "in_progress", note: "Begun" });
});

const ask = async (args) => (await us.call("todo", args)).text;

test.each([
  [{ action: "get", id: "bbbb" }, "owner: another agent"],
  [{ action: "get", id: "aaaa" }, 'td-aaaa2222 "(in another repository)"'],
  [{ action: "complete", id: "bbbb" }, "is held by another agent"],
  [{ action: "complete", id: "bbbb", force: true }, "was held by another agent"],
  [{ action: "history" }, "project cleared (was (another repository))"],
  [{ action: "history", id: "bbbb" }, "by another agent"],
  [{ action: "health" }, "1 project in other repositories"],
  [{ action: "projects" }, '1 project in other repositories: project:"*"'],
  [{ action: "project_rename", oldName: "secrat", newName: "x" }, "There is no project"],
])("%j tells nothing of another repository", async (args, expected) => {
  const text = await ask(args);
  expect(text).toContain(expected);
  expect(text).not.toMatch(/secret/i);
});

test.each([
  { action: "health", project: "*" },
  { action: "projects", project: "*" },
  { action: "projects", project: "secret" },
  { action: "history", id: "td-aaaa2222" },
  { action: "get", id: "td-aaaa2222" },
])("%j asks for it, and is told", async (args) => {
  expect(await ask(args)).toMatch(/secret/i);
});

test("the person's reports have every project", () => {
  expect(backlogAt(ours, undefined, dir).projects().rows).toHaveLength(2);
});

test("an undo names only the todos that the change itself named", async () => {
  await ask({ action: "cancel", id: "td-aaaa1111" });
  expect(await ask({ action: "undo" })).toContain("[td-aaaa2222] (in another repository): status cancelled → open");
  await ask({ action: "update", id: "td-aaaa2222", priority: "high" });
  expect(await ask({ action: "undo" })).toContain("Secret part: priority high → med");
});

test("a script learns no more than the text tells", async () => {
  const tool = todoTool();
  const caller = { backlog: backlogAt(ours, "script", dir), host: { program: "docket", cwd: ours } };
  const preview = (args) =>
    tool.run(caller, tool.read({ action: "prune", hard: true, box: "active", all: true, ...args }));
  for (const args of [{ action: "list" }, { action: "history" }, { action: "note", id: "bbbb", text: "Seen" }])
    expect(JSON.stringify(await tool.run(caller, tool.read(args)))).not.toMatch(/secret/i);
  expect(JSON.stringify(await preview())).not.toMatch(/secret/i);
  expect((await preview({ project: "*" })).text).toContain("Secret first");
});

test("clear cancels no unfinished work in another repository, unless it is asked to", async () => {
  await ask({ action: "clear", status: "open" });
  expect(person.list({ project: "secret" }).todos.map(({ title }) => title)).toContain("Secret first");
  await ask({ action: "clear", status: "open", project: "*" });
  expect(person.list({ status: "open" }).total).toBe(0);
});

test("the change that ties a project to its repository cannot be undone by its number", () => {
  expect(person.history({ limit: 99 }).activity.map(({ seq }) => seq)).not.toContain(1);
  expect(() => person.undo({ seq: 1 })).toThrow("The history has no change 1");
});

test("an agent's list of agents keeps to its repository, and the person's does not", async () => {
  await ask({ action: "list" });
  const names = (actor, reach = {}) => {
    const { agents } = TODO_ACTIONS.agents.run({ backlog: backlogAt(ours, actor, dir) }, reach);
    return agents.map(({ name }) => name);
  };
  expect(names("script")).toEqual(["agent@main"]);
  expect(names("script", { global: true })).toEqual(["agent@main", "agent@secret-branch"]);
  expect(names(undefined)).toEqual(["agent@main", "agent@secret-branch"]);
});
