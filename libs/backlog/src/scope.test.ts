import { join } from "node:path";
import { HOUR } from "@pi-docket/domain";
import { filesIn, repository, scratch } from "@pi-docket/e2e";
import { knowledgeFrom } from "@pi-docket/prompt";
import { openBacklog } from ".";

let dir, top, time, ours, theirs;
beforeEach(() => {
  dir = scratch();
  top = scratch();
  time = Date.parse("2027-01-04T12:00");
  ours = repository(join(top, "api"), { origin: "example.com:acme/api" });
  theirs = repository(join(top, "secret"), { origin: "https://me:t0ken@example.com/globex/secret" });
});

const at = (cwd, actor) =>
  openBacklog({ dir, cwd, actor, scoped: true, idPrefixes: true, clock: () => new Date(time) });
const titles = ({ todos }) => todos.map(({ title }) => title).sort();

function seed() {
  const [own, other] = [at(ours).add({ title: "Ours" }), at(theirs).add({ title: "Secret" })];
  at(top).addMany([{ title: "Errand" }, { title: "Untied", project: "home" }]);
  return { own, other };
}

test("lists keep to the repository and the general todos, and count the rest", () => {
  const { other } = seed();
  const everything = ["Errand", "Ours", "Secret", "Untied"];
  expect(titles(at(ours).list())).toEqual(["Errand", "Ours", "Untied"]);
  expect(at(ours).list({ status: "ready" })).toMatchObject({ total: 3, elsewhere: 1 });
  expect(at(ours).list({ text: "secret" })).toMatchObject({ total: 0, elsewhere: 1 });
  for (const filter of [{ global: true }, { project: "*" }]) expect(titles(at(ours).list(filter))).toEqual(everything);
  expect(titles(at(top).list())).toEqual(everything);
  expect(titles(openBacklog({ dir, cwd: ours }).list())).toEqual(everything);
  expect(titles(at(ours).list({ project: "secret" }))).toEqual(["Secret"]);
  expect(titles(at(ours).search("secret"))).toEqual(["Secret"]);
  expect(at(ours).get(other.id)).toEqual(other);
  at(ours).complete(other.id);
  expect(at(ours).finished()).toMatchObject({ total: 0, elsewhere: 1 });
});

test("a list writes nothing, a session adopts the untied project, and no credential is stored", () => {
  at(top).add({ title: "Old", project: "secret" });
  const before = filesIn(dir);
  expect(titles(at(theirs).list())).toEqual(["Old"]);
  expect(filesIn(dir)).toEqual(before);
  expect(at(ours).list().total).toBe(1);
  at(theirs, "model").startUp();
  expect(at(ours).list()).toMatchObject({ total: 0, elsewhere: 1 });
  expect(
    JSON.stringify(
      at(top)
        .context()
        .store.read(({ projects }) => projects.all()),
    ),
  ).not.toContain("t0ken");
});

test("a rename, a merge and their undo keep the repositories", () => {
  seed();
  at(top).renameProject("api", "gateway");
  expect(at(ours).add({ title: "More" }).project).toBe("gateway");
  at(top).renameProject("secret", "gateway");
  expect([ours, theirs].map((cwd) => at(cwd).list().elsewhere)).toEqual([0, 0]);
  at(top).undo();
  expect(titles(at(theirs).list())).toEqual(["Errand", "Secret", "Untied"]);
});

test("no result tells an agent of another repository unasked", () => {
  const { own, other } = seed();
  at(top).update(other.id, { blockedBy: [own.id] });
  const agent = at(ours, "agent");
  const { told, text } = agent.opening();
  const results = [text, agent.next(), agent.detail(own.id), agent.updateMany([own.id], { status: "done" })];
  expect(() => agent.get("secr")).toThrow(/^No todo has the id "secr"\.$/);
  at(theirs).complete(other.id);
  at(top).renameProject("secret", "secret-2");
  results.push(
    agent.prune({ all: true }),
    agent.archiveOverview(),
    agent.history(),
    agent.newsFor(knowledgeFrom([told])),
  );
  expect(JSON.stringify(results)).not.toMatch(/secret/i);
  expect(at(ours).detail(own.id).todo.status).toBe("done");
});

test("a todo that moves to another repository leaves the model's list without a word of where it went", () => {
  const { own } = seed();
  const { told } = at(ours, "agent").opening();
  at(top).update(own.id, { project: "secret" });
  expect(at(ours, "agent").newsFor(knowledgeFrom([told])).text).toBe(
    `Open TODOs changed, now 2 (and 2 elsewhere, in other repositories). Only the changes:\n- [${own.id}] belongs to another repository`,
  );
});

test("lists filter by owner, source, lateness and blockers, and next by tag", () => {
  const backlog = at(ours);
  const [, late] = backlog.addMany([
    { title: "Plain", priority: "critical" },
    { title: "Late", due: "yesterday", source: "ci" },
    { title: "Tagged", tags: ["ui"] },
  ]);
  backlog.addMany([{ title: "Part" }], { under: { title: "Blocked", blockedBy: [late.id] } });
  expect(at(ours, "alice").next({ tag: "ui" }).title).toBe("Tagged");
  const filters = [{ owner: "alice" }, { source: "ci" }, { overdue: true }, { blocked: true }];
  expect(filters.map((filter) => titles(backlog.list(filter)))).toEqual([
    ["Tagged"],
    ["Late"],
    ["Late"],
    ["Blocked", "Part"],
  ]);
});

test("history filters by time, project and who, within the scope", () => {
  at(ours, "alice").add({ title: "Old" });
  time += 48 * HOUR;
  at(ours, "alice").add({ title: "By alice" });
  at(ours).add({ title: "By me" });
  at(theirs, "bob").add({ title: "By bob" });
  const added = (filter) =>
    at(ours)
      .history(filter)
      .activity.map(({ todos }) => todos[0].after.title);
  expect(added({ since: "yesterday", by: "agents" })).toEqual(["By alice"]);
  expect(at(ours).history({ by: "agents" })).toMatchObject({ total: 2, elsewhere: 1 });
  expect(added({ by: "me" })).toEqual(["By me"]);
  expect(added({ before: "yesterday" })).toEqual(["Old"]);
  expect(added({ project: "secret" })).toEqual(["By bob"]);
  expect(added({ global: true, by: "bob" })).toEqual(["By bob"]);
});
