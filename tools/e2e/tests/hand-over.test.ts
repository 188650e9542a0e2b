import { join } from "node:path";
import {
  call,
  CLI,
  connectMcp,
  conversationOf,
  createWorld,
  expectEachToExtendTheLast,
  fixture,
  git,
  planCall,
  play,
  repository,
  ROOT,
  stepsOf,
  updatesIn,
} from "../src";

const { write, update, finish } = planCall;
const next = call("todo", { action: "next" });
const json = async (world, ...args) => JSON.parse((await world.docket(...args, "--json")).stdout);

async function worldWithTodo() {
  const world = await createWorld();
  const { cwd, root } = world.sandbox;
  repository(cwd);
  const { id } = await json(world, "add", "Fix the login redirect");
  function worktree(branch) {
    git(cwd, "worktree", "add", "-b", branch, join(root, branch));
    return join(root, branch);
  }
  return { world, id, worktree };
}

/** An agent on the branch `fix-login` that has done two of four steps. */
async function halfDone() {
  const { world, id, worktree } = await worldWithTodo();
  const cwd = worktree("fix-login");
  const first = await world.startPi({ cwd });
  const steps = write("Reproduce", "Repair", "Add a test", "Write it up");
  await play(world, first, next, steps, call("bash", { command: "true" }), finish(1, 2));
  async function kill() {
    process.kill(first.pid, "SIGKILL");
    await first.stop();
  }
  return { world, id, worktree, cwd, first, kill };
}

test("a killed agent's steps and branch reach the next request of one in another worktree", async () => {
  const { world, id, worktree, cwd, first, kill } = await halfDone();
  await play(world, first, update({ id: 3, status: "in_progress" }));
  const plan = { done: 2, total: 4, active: "Add a test" };
  expect(await json(world, "agents")).toMatchObject({
    agents: [{ name: "pi@fix-login", project: "project", branch: "fix-login", worktree: cwd, todos: [{ id }], plan }],
  });
  expect((await world.docket("agents")).stdout).toMatch(/pi@fix-login\n.*redirect.*2\/4 done, at Add a test/s);
  await kill();
  expect(await json(world, "agents")).toEqual({ agents: [] });
  expect((await world.docket("show", id)).stdout).toMatch(
    /branch +fix-login\n.*2\/4 done:\n +"Reproduce" \(done: npm/s,
  );

  const second = await world.startPi({ cwd: worktree("retry") });
  const from = world.model.requests.length;
  await play(world, second, next);
  const request = world.model.requests.at(-1);
  expect(conversationOf(request)).toContain("- [3] (in_progress) Add a test\n- [4] (open) Write it up");
  expect(conversationOf(request)).toContain(`pi@fix-login on branch fix-login in ${cwd}`);
  expect(updatesIn(request).join()).not.toMatch(/plan/i);
  expect(second.widgets.get("docket-plan")[0]).toContain("2/4");
  const [finished] = await play(world, second, finish(3, 4));
  expect(finished.text).toContain(`still open: [${id}]`);
  expectEachToExtendTheLast(world.model.requests.slice(from));

  const resumed = await world.startPi({ cwd, args: ["--continue"] });
  expect(resumed.notifications[0].message).toContain("Another session took over a plan (2/4 done");
  expect(await stepsOf(world, resumed)).toEqual([]);
  expect(updatesIn(world.model.requests.at(-1)).join()).toContain("the plan went with it");
  expect([second.errors, resumed.errors]).toEqual([[], []]);
});

test("docket next in the model's shell brings the plan too", async () => {
  const { world, kill } = await halfDone();
  await kill();
  const second = await world.startPi();
  await play(world, second, call("bash", { command: `node "${CLI}" next > /dev/null` }));
  expect(updatesIn(world.model.requests.at(-1)).join()).toMatch(/is now yours.*Add a test.*branch fix-login/s);
  expect(await stepsOf(world, second)).toHaveLength(4);
});

test("a session that is resumed or forked before anyone takes over keeps its plan, with its todo", async () => {
  const { world, cwd, kill } = await halfDone();
  await kill();
  const resumed = await world.startPi({ cwd, args: ["--continue"] });
  await resumed.send("clone");
  await play(world, resumed, finish(3));
  await resumed.stop();
  const [{ text }] = await play(world, await world.startPi(), next);
  expect(text).toContain("Plan: 3/4 done.");
});

test("a new session in the same worktree is offered the plan, and resuming it starts its todo", async () => {
  const { world, id, cwd, first } = await halfDone();
  await first.stop();
  const second = await world.startPi({ cwd });
  expect(second.notifications[0].message).toContain(`(2/4 done, next "Add a test") of ${id}: /tasks resume`);
  await second.command("/tasks resume");
  expect((await json(world, "agents")).agents).toMatchObject([{ todos: [{ id }], plan: { done: 2, total: 4 } }]);
  const { notifications } = await second.command("/tasks done 3 4");
  expect(notifications[0].message).toContain(`still open: ${id}`);
});

test("a plan passes from pi to an MCP agent and back", async () => {
  const { world, kill } = await halfDone();
  await kill();
  const other = await connectMcp({ dir: world.sandbox.store, cwd: world.sandbox.cwd, name: "codex" });
  expect((await other.call("todo", { action: "next" })).text).toMatch(/Add a test.*branch fix-login/s);
  await other.call("plan", { action: "update", steps: [{ id: "3", status: "done", evidence: "jest: 13 pass" }] });
  await other.kill("SIGKILL");
  const [{ text }] = await play(world, await world.startPi(), next);
  expect(text).toMatch(/3\/4 done.*jest: 13 pass.*codex@main.*pi@fix-login/s);
});

test("three agents drain an ordered epic beside an unordered one, and start no part early or twice", async () => {
  const { world, id, worktree } = await worldWithTodo();
  await world.docket("rm", id);
  const agents = await Promise.all(["a", "b", "c"].map((name) => world.startPi({ cwd: worktree(name) })));
  const epic = (title, ordered) => {
    const items = Array.from({ length: 10 }, (_, index) => ({ title: `${title} ${index}` }));
    return call("todo", { action: "add", title, items, ordered });
  };
  await play(world, agents[0], epic("Ordered", true), epic("Loose", false));

  const completed = new Set();
  function work({ messages }) {
    const result = messages.findLast(({ role }) => role === "tool")?.content ?? "";
    for (const [, done] of result.matchAll(/^Completed \[(\S+)\]/g)) completed.add(done);
    const [, started] = /^Started \[(\S+)\]/.exec(result) ?? [];
    if (started) return call("todo", { action: "complete", id: started, evidence: "npm test: 12 pass" });
    return completed.size < 22 ? next : "ok";
  }
  world.model.push(...Array(2000).fill(work));
  await Promise.all(agents.map((agent) => agent.prompt("work")));

  const { activity } = await json(world, "history", "--limit", "200");
  const changes = activity.toReversed().flatMap(({ by, todos }) => todos.map(({ after }) => ({ by, ...after })));
  const starts = changes.filter(({ status }) => status === "in_progress");
  const eventsOf = (name) =>
    changes
      .filter(({ title, status }) => title.startsWith(name) && status !== "open")
      .map(({ title, status }) => `${title} ${status}`);
  const inTurn = [...Array.from({ length: 10 }, (_, index) => `Ordered ${index}`), "Ordered"];
  expect(eventsOf("Ordered")).toEqual(inTurn.flatMap((title) => [`${title} in_progress`, `${title} done`]));
  expect(eventsOf("Loose").slice(20)).toEqual(["Loose in_progress", "Loose done"]);
  expect([starts.length, new Set(starts.map((todo) => todo.id)).size]).toEqual([22, 22]);
  expect(new Set(starts.map(({ by }) => by))).toEqual(new Set(["pi@a", "pi@b", "pi@c"]));
});

describe("a parent's widget", () => {
  const shows = (pi, text) => pi.waitFor(({ widgetLines }) => widgetLines?.join("\n").includes(text), 0);

  test("has a line for a subagent in its process, and none for another session", async () => {
    const { world } = await worldWithTodo();
    const parent = await world.startPi({ extensions: [ROOT, fixture("extensions/subagent.ts")] });
    await play(world, await world.startPi(), write("Unrelated"));
    await play(world, parent, write("Delegate"));
    world.model.push(write({ title: "Review", status: "in_progress" }, "Report"), "ok");
    await parent.command("/subagent help out");
    await shows(parent, "↳");
    expect(parent.widgets.get("docket-plan").slice(1)).toEqual(["  ○ 1 Delegate", "↳ pi@main-3 0/2 ⏵ Review"]);
  });

  test("has a line for a subagent in another process, until that is killed", async () => {
    const { world, worktree } = await worldWithTodo();
    const parent = await world.startPi();
    const [{ text }] = await play(world, parent, call("bash", { command: "printenv DOCKET_PARENT_SESSION" }));
    const child = await world.startPi({ cwd: worktree("review"), env: { DOCKET_PARENT_SESSION: text.trim() } });
    await play(world, child, write("Review"));
    await shows(parent, "↳ pi@review 0/1");
    const gone = parent.waitFor(({ method, widgetLines }) => method === "setWidget" && !widgetLines);
    process.kill(child.pid, "SIGKILL");
    await gone;
  });
});

test("a checklist that is carried and imported, in either order, is there once", async () => {
  const { world } = await worldWithTodo();
  const pi = await world.startPi();
  const shell = (command) => call("bash", { command });
  const carry = (path) => [planCall.load({ path }), call("plan", { action: "carry" })];
  const files = shell("echo '- [ ] Dig' > bare.md; printf '# Spring\\n- [ ] Sow' > spring.md");
  await play(world, pi, files, ...carry("bare.md"));
  await world.docket("import", "bare.md");
  await world.docket("import", "spring.md");
  await play(world, pi, ...carry("spring.md"));
  const { todos } = await json(world, "list");
  expect(todos.map(({ title }) => title).slice(1)).toEqual(["bare.md", "Dig", "Spring", "Sow"]);
});
