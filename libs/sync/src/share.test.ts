import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { change } from "@pi-docket/backlog";
import { blankTodo, findCycle, graphOf } from "@pi-docket/domain";
import { bareRemote, git, historyOf, repository, scratch, script, tipOf } from "@pi-docket/e2e";
import { editBranch, gitSetting, machine, syncAll, teammate, withFields, withLine } from "../test/support";
import { previewShare, stopSharing, syncedText, syncInBackground } from ".";

const AT = "2027-01-01T00:00:00.000Z";

async function team() {
  const origin = bareRemote("api.git");
  const ann = teammate(origin, "api");
  const bob = teammate(origin, "backend");
  const shared = ann.add({ title: "Add retries" });
  const secret = ann.add({ title: "Book the dentist", project: "health" });
  await ann.share();
  await bob.share();
  return { origin, ann, bob, shared, secret };
}

/** One person's two machines, with a remote of their own and a todo in the repository's project. */
async function deskAndLaptop(url?) {
  const origin = bareRemote("api.git");
  const own = bareRemote();
  const desk = teammate(url ?? origin, "api");
  const laptop = teammate(url ?? origin, "api");
  const { id } = desk.add({ title: "Add retries", tags: ["old"], notes: "Private thought" });
  await desk.init(own);
  await laptop.init(own);
  return { origin, own, desk, laptop, id };
}

test("a team sees the project alone, each under their own name for it", async () => {
  const { origin, ann, bob, shared, secret } = await team();
  expect(previewShare(ann.context)).toEqual({ url: origin, branch: "docket", project: "api", todos: 1 });
  ann.update(shared.id, { blockedBy: [secret.id], parent: ann.add({ title: "Get promoted", project: "" }).id });
  ann.renameProject("api", "day-job");
  bob.update(shared.id, { blockedBy: [bob.add({ title: "Pick a library" }).id] });
  await syncAll(bob, ann, bob);

  expect(bob.todos().map(({ project }) => project)).toEqual(["backend", "backend"]);
  expect(ann.get(shared.id)).toMatchObject({ project: "day-job", blockedBy: [expect.any(String), secret.id] });
  expect(ann.get(shared.id).parent).toBeDefined();
  expect(historyOf(origin)).not.toMatch(
    new RegExp(`dentist|health|promoted|day-job|backend|"parent"|${secret.id}|${origin}`),
  );
  const tip = tipOf(origin);
  await syncAll(ann, bob);
  expect(tipOf(origin)).toBe(tip);
  expect(() => ann.renameProject("health", "day-job")).toThrow("is shared");
  expect(() => ann.renameProject("day-job", "health")).toThrow("is shared");
});

test.each([
  ["an edit", (secret) => withLine({ ...secret, project: undefined, title: "Changed" })],
  ["a tombstone", ({ id, createdAt }) => withLine({ id, createdAt, destroyed: true })],
  ["a todo for another project", () => withLine({ ...blankTodo("td-new", AT), title: "New", project: "health" })],
])("%s outside the project is set aside by name", async (_, edit) => {
  const { origin, ann, secret } = await team();
  const before = ann.todos();
  editBranch(origin, edit(secret));
  expect((await ann.sync()).news).toEqual([expect.stringMatching(new RegExp(`set aside`))]);
  ann.note(secret.id, "On Friday");
  ann.undo();
  expect((await ann.sync()).news).toEqual([]);
  expect(ann.todos()).toEqual(before);
  expect(historyOf(origin)).not.toContain("Friday");
});

test("a reference to a todo outside the project does not arrive", async () => {
  const { origin, ann, shared, secret } = await team();
  editBranch(origin, withFields(shared.id, { parent: secret.id, blockedBy: [secret.id], priority: "high" }));
  await ann.sync();
  expect(ann.get(shared.id)).toEqual({ ...shared, priority: "high" });
});

test("a reference starts to travel when its todo enters the project", async () => {
  const { ann, bob, shared, secret } = await team();
  ann.update(shared.id, { blockedBy: [secret.id] });
  await ann.sync();
  ann.update(secret.id, { project: "api" });
  await syncAll(ann, bob);
  expect(bob.get(shared.id).blockedBy).toEqual([secret.id]);
});

test("a loop through a private todo is broken without changing it", async () => {
  const { ann, bob, shared, secret } = await team();
  const other = ann.add({ title: "Add timeouts" });
  const linked = ann.update(secret.id, { parent: shared.id, blockedBy: [other.id] });
  await syncAll(ann, bob);
  bob.update(other.id, { blockedBy: [shared.id] });
  await syncAll(bob, ann);
  expect(ann.get(secret.id)).toEqual(linked);
  expect(findCycle([shared.id, other.id], graphOf(ann.todos()))).toBeUndefined();
});

test("a todo that leaves the project stops travelling, and loses nothing when it is back", async () => {
  const { origin, ann, bob, shared } = await team();
  ann.update(shared.id, { project: "health", note: "Private thought" });
  bob.note(shared.id, "From Bob");
  await syncAll(bob, ann, bob);
  expect(historyOf(origin)).not.toContain("Private thought");
  expect(ann.get(shared.id).notes).not.toContain("From Bob");
  ann.update(shared.id, { project: "api" });
  await syncAll(ann, bob);
  expect(bob.get(shared.id).notes).toMatch(/From Bob\n.*Private thought$/);
});

test("the person's other machine hears at its next sync that a project is now shared", async () => {
  const { desk, laptop, id } = await deskAndLaptop();
  await desk.share();
  expect((await laptop.sync()).news).toEqual([expect.stringContaining('Another machine shares "api"')]);

  expect(syncedText(await laptop.sync())).toContain('Another machine shares "api"');
  expect((await laptop.claim(id)).unconfirmed).toContain('Another machine shares "api"');

  laptop.note(id, "Too late");
  await laptop.sync();
  expect((await desk.sync()).news).toEqual([expect.stringContaining("Run share on the machine that made them.")]);
});

test("a shared project travels through one remote, and moves in and out of it reach the person's machines", async () => {
  const { origin, ann, bob, shared, secret } = await team();
  const own = bareRemote();
  await ann.init(own);
  expect(historyOf(own)).not.toContain("Add retries");
  const laptop = teammate(origin, "api");
  expect((await laptop.init(own)).news).toEqual([expect.stringContaining('Another machine shares "api"')]);
  await laptop.share();
  expect(syncedText(await laptop.sync())).not.toContain("Another machine");

  ann.update(secret.id, { project: "api" });
  ann.update(shared.id, { project: "health" });
  await syncAll(ann, laptop, bob, ann, laptop);
  expect(laptop.todos()).toEqual(ann.todos());
  expect(laptop.get(shared.id).project).toBe("health");
  expect(bob.titles()).toEqual(["Add retries", "Book the dentist"]);

  await stopSharing(ann.context);
  ann.add({ title: "Mine now" });
  await ann.sync();
  expect([own, origin].map((remote) => historyOf(remote).includes("Mine now"))).toEqual([true, false]);
});

test("a machine that joins the team later brings back nothing that was removed, and keeps its own edits", async () => {
  const { origin, desk, laptop, id } = await deskAndLaptop();
  const other = desk.add({ title: "Add timeouts" });
  desk.update(id, { notes: "" });
  await desk.share();
  desk.update(id, { title: "Retry uploads", tags: [], priority: "high" });
  await syncAll(desk, laptop);
  laptop.note(other.id, "From the laptop");
  await laptop.share();
  await desk.sync();
  expect(laptop.todos()).toEqual(desk.todos());
  expect(desk.get(id)).toMatchObject({ title: "Retry uploads", tags: [], notes: "" });
  expect(desk.get(other.id).notes).toContain("From the laptop");
  expect(historyOf(origin)).not.toContain("Private thought");
});

test("with both remotes, a rename sends no team's text to the person's own, and a hard prune reaches both", async () => {
  const { origin, own, desk, laptop, id } = await deskAndLaptop("https://git.example/acme/api");
  for (const one of [desk, laptop]) await one.share(origin);
  desk.note(id, "For the team");
  desk.renameProject("api", "day-job");
  expect((await desk.sync()).news).toEqual([]);
  expect((await laptop.sync()).news).toEqual([expect.stringContaining('is now "day-job"')]);
  expect(laptop.todos()).toEqual(desk.todos());
  expect(historyOf(own)).not.toContain("For the team");

  const bob = teammate(origin, "api");
  await bob.share();
  bob.destroy(id);
  await bob.sync();
  await syncInBackground(desk.context);
  expect(historyOf(own) + desk.mirrorText()).not.toContain("Add retries");
});

test("a conflict over the project does not tell the team a private project's name", async () => {
  const { origin, desk, laptop } = await deskAndLaptop();
  const { id } = desk.add({ title: "Order a chair", project: "" });
  await desk.share();
  await laptop.sync();
  laptop.update(id, { project: "divorce" });
  desk.update(id, { project: "api" });
  await laptop.sync();
  expect((await desk.sync()).news).toEqual([`${id}: two machines changed project. The other value was "divorce".`]);
  expect(historyOf(origin)).toContain("Another edit moved it");
  expect(historyOf(origin)).not.toContain("divorce");
});

test("an import's key goes to the team unless it has a name that they do not know", async () => {
  const { origin, ann, bob } = await team();
  const keys = ["markdown:api/Launch/a", "github:https://git.example/1", "markdown:divorce/Plan/a", "github:divorce#1"];
  const todos = keys.map((key, index) => ({
    ...blankTodo(`td-${index}`, AT),
    title: "A",
    project: "api",
    origin: key,
  }));
  change(ann.context, "import", ({ tx }) => todos.map((todo) => tx.live.put(todo)));
  await syncAll(ann, bob);
  bob.note("td-2", "From Bob");
  await syncAll(bob, ann);
  expect(todos.map(({ id }) => ann.get(id).origin)).toEqual(keys);
  expect(todos.map(({ id }) => bob.get(id).origin)).toEqual([keys[0], keys[1], undefined, undefined]);
  expect(historyOf(origin)).not.toContain("divorce");
});

test("a hard prune while sharing is off destroys nothing of the team's, and one from before it does", async () => {
  const { ann, bob, shared } = await team();
  const leaked = ann.add({ title: "A password" });
  await ann.sync();
  ann.destroy(leaked.id);
  await stopSharing(ann.context);
  ann.destroy(shared.id);
  await ann.share();
  await bob.sync();
  expect(bob.titles()).toEqual(["Add retries"]);
});

test("a backlog and a project never end up on one branch", async () => {
  const { origin, ann } = await team();
  const stranger = machine();
  stranger.add({ title: "Private" });
  await expect(stranger.init(origin)).rejects.toThrow("would show them your whole backlog");
  await expect(ann.init(origin)).rejects.toThrow("already kept on");
  const own = bareRemote();
  await stranger.init(own);
  await expect(teammate(own, "other").share()).rejects.toThrow("whole backlog");
  await expect(teammate(origin, "other", { dir: ann.dir, project: "health" }).share(origin)).rejects.toThrow(
    "already kept",
  );
});

test("a repository has one name on all of a person's machines, and two repositories have two", async () => {
  const own = bareRemote();
  const x = teammate("https://ann:token@git.example/acme/api.git", "api");
  const clone = teammate("git@git.example:acme/api.git", "work");
  const rival = teammate("https://git.example/globex/api", "api");
  for (const [one, title] of [
    [x, "Acme 1"],
    [clone, "Acme 2"],
    [rival, "Globex"],
  ]) {
    one.add({ title });
    await one.init(own);
  }
  await x.sync();
  x.renameProject("api", "acme");
  await syncAll(x, clone, rival);
  const tip = tipOf(own);
  await syncAll(x, clone, rival);
  expect(Object.fromEntries(x.todos().map(({ title, project }) => [title, project]))).toEqual({
    "Acme 1": "acme",
    "Acme 2": "acme",
    Globex: "globex/api",
  });
  expect([clone.context.project, rival.context.project, tipOf(own)]).toEqual(["acme", "globex/api", tip]);
  expect(historyOf(own)).not.toMatch(/token|folder:/);
});

test("the checkout, its index, its hooks and a protected main have no part in it", async () => {
  const origin = bareRemote("api.git");
  script(join(origin, "hooks/update"), 'test "$1" != refs/heads/main');
  const cwd = repository(join(scratch(), "api"), { origin });
  script(join(cwd, ".git/hooks/pre-push"), "exit 1");
  for (const hook of ["pre-push", "reference-transaction"])
    script(join(process.env.HOME, "hooks", hook), 'case "$GIT_DIR" in */sync/*) exit 1;; esac');
  gitSetting("core.hooksPath", join(process.env.HOME, "hooks"));
  mkdirSync(join(cwd, "src"));
  for (const name of ["staged.js", "loose.js"]) writeFileSync(join(cwd, "src", name), name);
  git(cwd, "add", "src/staged.js");
  const state = () => [
    git(cwd, "status", "--short"),
    git(cwd, "for-each-ref"),
    git(cwd, "worktree", "list"),
    readFileSync(join(cwd, ".git/index")),
  ];
  const before = state();

  // As when Docket is run from a git hook.
  Object.assign(process.env, {
    GIT_DIR: join(cwd, ".git"),
    GIT_INDEX_FILE: join(cwd, ".git/index"),
    GIT_WORK_TREE: cwd,
  });
  process.env.GIT_OBJECT_DIRECTORY = join(cwd, ".git/objects");
  const objects = git(cwd, "count-objects");
  const ann = machine({ cwd });
  ann.add({ title: "Add retries" });
  expect((await ann.share()).remotes).toMatchObject([{ sent: 1, error: undefined }]);
  expect([state(), git(cwd, "count-objects")]).toEqual([before, objects]);
  git(cwd, "switch", "--create", "docket");
  await ann.sync();
});
