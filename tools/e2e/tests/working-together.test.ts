import { mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  call,
  CLI,
  conversationOf,
  createWorld,
  expectEachToExtendTheLast,
  filesIn,
  fixture,
  git,
  repository,
  runDocket,
  systemOf,
} from "../src/index.js";

let world, model, clockFile, env;
beforeEach(async () => {
  world = await createWorld();
  model = world.model;
  clockFile = join(world.sandbox.root, "hours");
  env = { CLOCK_FILE: clockFile, NODE_OPTIONS: `--require "${fixture("shifted-clock.cjs")}"` };
  setClock(0);
});

function setClock(hoursAhead) {
  writeFileSync(`${clockFile}.next`, String(hoursAhead));
  renameSync(`${clockFile}.next`, clockFile);
}

const at = (path) => join(world.sandbox.root, path);
const clone = (path, branch) => repository(at(path), { origin: `git@example.com:${path}.git`, branch });
const docket = (cwd, ...args) => runDocket(args, { dir: world.sandbox.store, cwd, env });
const startPi = (cwd) => world.startPi({ cwd, env });

async function json(cwd, ...args) {
  const { stdout, stderr } = await docket(cwd, ...args, "--json");
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

const titlesIn = async (cwd, ...args) => (await json(cwd, "list", ...args)).todos.map(({ title }) => title).sort();

/** Has the model make the calls in one run, and returns their results' texts. */
async function act(pi, ...calls) {
  model.push(...calls.map((each) => (each.calls ? each : call("todo", each))), "ok");
  return (await pi.prompt("go")).toolResults.map(({ text }) => text);
}

describe("a project", () => {
  test("is not shared by two repositories with one name", async () => {
    const [acme, globex] = [clone("acme/api"), clone("globex/api")];
    await json(acme, "add", "Rotate the keys");
    expect(await docket(globex, "next")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Nothing is ready"),
    });
    expect((await json(globex, "add", "Theirs")).project).toBe("globex/api");
    expect(await titlesIn(acme)).toEqual(["Rotate the keys"]);
  });

  test("is the same in a second clone, whose URL is spelled otherwise", async () => {
    await json(clone("acme/api"), "add", "First");
    const second = repository(at("api-2"), { origin: "https://me:t0ken@example.com/Acme/api/" });
    expect((await json(second, "add", "Second")).project).toBe("api");
    expect(JSON.stringify(filesIn(world.sandbox.store))).not.toContain("t0ken");
  });

  test("keeps its todos and its plan when the folder is moved", async () => {
    const api = repository(at("api"));
    writeFileSync(join(api, "tasks.md"), "---\ntitle: Launch\n---\n- [ ] Build\n- [ ] Ship\n");
    const pi = await startPi(api);
    await act(pi, { action: "add", title: "First" }, call("plan", { action: "load", path: "tasks.md" }));
    await pi.stop();
    renameSync(api, at("gateway"));
    expect((await json(at("gateway"), "next")).project).toBe("api");
    const next = await startPi(at("gateway"));
    expect(next.notifications[0].message).toMatch(/Picked up .*Launch/);
    await next.command("/tasks done build");
    await next.command("/tasks save");
    expect(filesIn(at("gateway"))["tasks.md"]).toContain("- [x] Build");
  });

  test("is found from a jj workspace", async () => {
    const api = clone("acme/api");
    await json(api, "add", "First");
    mkdirSync(join(api, ".jj/repo/store"), { recursive: true });
    writeFileSync(join(api, ".jj/repo/store/git_target"), "../../../.git");
    mkdirSync(at("workspace/.jj"), { recursive: true });
    writeFileSync(at("workspace/.jj/repo"), "../../acme/api/.jj/repo");
    expect((await json(at("workspace"), "add", "Second")).project).toBe("api");
  });
});

describe("the scope", () => {
  test("keeps other repositories' titles and names out of every request", async () => {
    const [ours, client, other] = [clone("acme/shop"), clone("globex/merger", "zebra"), clone("initech/payroll")];
    await json(client, "add", "Hush money", "--priority", "critical", "--due", "yesterday");
    const own = await json(ours, "add", "Fix the cart");
    const errand = await json(world.sandbox.cwd, "add", "Buy stamps");
    const pi = await startPi(ours);
    expect(pi.notifications[0].message).toMatch(/^Docket: 1 overdue: td-\w+ Hush money \(merger\)\./);
    expect(pi.notifications[0].message).toContain("3 open TODOs (2 here)");
    await act(pi, { action: "list" });
    expect(systemOf(model.requests[0])).toMatch(/Fix the cart[^]*Buy stamps[^]*1 elsewhere[^]*Todo project: shop/);

    const late = await json(other, "add", "Hush layoffs", "--blocked-by", own.id);
    const theirs = await startPi(client);
    const before = model.requests.length;
    await act(theirs, { action: "update", id: errand.id, status: "in_progress" }, { action: "next" });
    model.requests.splice(before);
    await json(ours, "add", "Fix the search");
    await act(pi, { action: "next" }, { action: "complete", id: own.id }, { action: "list", status: "all" });
    await json(other, "done", late.id);
    await docket(other, "projects", "rename", "payroll", "payroll-hush");
    await act(pi, { action: "prune", all: true }, { action: "list", archived: true }, { action: "get", all: true });

    const sent = JSON.stringify(model.requests);
    expect(sent.match(/.{0,80}(hush|merger|payroll|globex|initech|zebra)/gi)).toBeNull();
    expect(conversationOf(model.requests.at(-1))).toMatch(
      /Buy stamps · held by another agent[^]*Fix the search|Fix the search[^]*held by another agent/,
    );
    expectEachToExtendTheLast(model.requests);
  });

  test("is everything with --global, outside a repository, and with the setting", async () => {
    const [ours, theirs] = [clone("acme/shop"), clone("globex/api")];
    await json(ours, "add", "Ours");
    await json(theirs, "add", "Theirs");
    expect((await docket(ours, "list")).stdout).toMatch(/Ours[^]*1 elsewhere.*--global/);
    const outside = await docket(world.sandbox.cwd, "list");
    expect(outside.stdout).toMatch(/Ours[^]*Theirs/);
    expect(await docket(ours, "list", "-g")).toEqual(outside);
    const [scoped, widened] = await act(await startPi(ours), { action: "list" }, { action: "list", project: "*" });
    expect(scoped).toMatch(/1 elsewhere.*project:"\*"/);
    expect(widened).toContain("Theirs");
    await docket(ours, "config", "set", "scope", "global");
    expect(await docket(ours, "list")).toEqual(outside);
    expect((await docket(ours, "context")).stdout).toContain("Theirs");
  });
});

describe("the model", () => {
  test("sees a critical, overdue todo before stale work in progress", async () => {
    const cwd = clone("acme/api");
    const items = Array.from({ length: 17 }, (_, index) => ({ title: `Chore ${index}` }));
    const first = await startPi(cwd);
    await act(first, { action: "add", items }, ...Array(5).fill({ action: "next" }));
    await first.stop();
    setClock(72);
    await json(cwd, "add", "Renew the certificate", "--priority", "critical", "--due", "yesterday");
    await act(await startPi(cwd));
    expect(systemOf(model.requests.at(-1))).toMatch(
      /## Open TODOs \(18\)\n- .*Renew the certificate.*\n(- .*\n){9}8 more/,
    );
  });

  test("hears nothing of its own changes, in its shell too, and hears once of a new day", async () => {
    const cwd = clone("acme/api");
    const first = await json(cwd, "add", "First");
    const second = await json(cwd, "add", "Second", "--blocked-by", first.id);
    const pi = await startPi(cwd);
    await act(
      pi,
      { action: "complete", id: first.id },
      { action: "undo" },
      { action: "add", title: "Epic", items: [{ title: "Part" }] },
      { action: "project_rename", oldName: "api", newName: "gateway" },
      call("bash", { command: `node "${CLI}" rm ${first.id} ${second.id}` }),
      { action: "prune", all: true },
    );
    await act(pi);
    expect(await titlesIn(cwd)).toEqual(["Epic", "Part"]);
    const hidden = () => conversationOf(model.requests.at(-1)).match(/<docket>[^]*?<\/docket>/g);
    expect(hidden()).toBeNull();
    setClock(24);
    await act(pi, { action: "list" });
    expect(hidden()).toEqual([
      expect.stringMatching(/^<docket>\nToday is \w+ [\d-]+\. Todo project: gateway\.\n<\/docket>$/),
    ]);
    expectEachToExtendTheLast(model.requests);
  });
});

describe("a claim", () => {
  let cwd, todo, pi;
  beforeEach(async () => {
    cwd = clone("acme/api", "fix-login");
    todo = await json(cwd, "add", "Outage", "--priority", "critical");
    pi = await startPi(cwd);
    await act(pi, { action: "next" });
  });

  const nextByBob = async () => (await docket(cwd, "next", "--owner", "bob")).stdout;

  test("holds while its session works for 2.2 hours, at no write to the store, and lapses when it idles", async () => {
    const journal = () => filesIn(world.sandbox.store)["todo-journal.jsonl"];
    const before = journal();
    expect(before).toContain("pi@fix-login");
    for (const hours of [1.1, 2.2]) {
      setClock(hours);
      await act(pi, call("bash", { command: "true" }));
    }
    expect(await nextByBob()).toBe("");
    expect(journal()).toBe(before);
    expect((await docket(cwd, "list")).stdout).toContain("pi@fix-login");
    expect((await docket(cwd, "show", todo.id)).stdout).toMatch(/pi@fix-login(?! \()/);
    setClock(4.3);
    expect(await nextByBob()).toContain("Outage");
  });

  test("ends when its holder is killed, whatever notes others add, and the critical todo is next", async () => {
    await json(cwd, "add", "Tidy up", "--priority", "low");
    await pi.kill();
    await json(cwd, "note", todo.id, "Is anyone on this?");
    expect(await nextByBob()).toContain("Outage");
    await (await startPi(cwd)).stop();
    expect(readdirSync(join(world.sandbox.store, "agents")).filter((name) => name.endsWith(".json"))).toEqual([]);
  });

  test("made with --owner is renewed only by its holder", async () => {
    await json(cwd, "start", todo.id, "--owner", "alice", "--force");
    setClock(1.5);
    await json(cwd, "note", todo.id, "Still at it", "--owner", "alice");
    setClock(3);
    await json(cwd, "note", todo.id, "Any news?");
    expect(await nextByBob()).toBe("");
    setClock(3.6);
    expect(await nextByBob()).toContain("Outage");
  });

  test("keeps other agents from ending the work, but not the person, who is told whose it was", async () => {
    const { seq } = (await json(cwd, "history")).activity[0];
    for (const words of [...["done", "rm", "stop", "park"].map((verb) => [verb, todo.id]), ["undo", String(seq)]]) {
      const refused = await docket(cwd, ...words, "--owner", "bob");
      expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("held by pi@fix-login") });
    }
    const rival = await startPi(cwd);
    const [refused, forced] = await act(
      rival,
      { action: "complete", id: todo.id },
      { action: "park", id: todo.id, force: true },
    );
    expect(refused).toContain("held by pi@fix-login.");
    expect(forced).toMatch(/^Parked/);
    await act(rival, { action: "undo" });
    expect((await docket(cwd, "done", todo.id)).stdout).toContain("pi@fix-login");
  });

  test("cannot be taken on finished work", async () => {
    await act(pi, { action: "complete", id: todo.id, evidence: "The health check passes again" });
    const refused = await docket(cwd, "start", todo.id, "--owner", "bob", "--force");
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("docket restore") });
    expect(JSON.stringify(await json(cwd, "show", todo.id))).toContain("The health check passes again");
  });
});

test("the person's undo reverses their own change, and history tells what the agents did", async () => {
  const cwd = clone("acme/api");
  git(cwd, "worktree", "add", at("fix"), "-b", "fix-login");
  const [wrong, work] = [await json(cwd, "add", "Wrong one"), await json(cwd, "add", "Real work")];
  await json(cwd, "rm", wrong.id);
  await act(await startPi(at("fix")), { action: "complete", id: work.id });
  await json(clone("globex/shop"), "add", "Unrelated", "--owner", "bob");
  await json(cwd, "undo");
  expect(await titlesIn(cwd)).toEqual(["Wrong one"]);

  setClock(24);
  const { stdout } = await docket(cwd, "history", "--since", "yesterday", "--by", "agents");
  expect(stdout).toMatch(/complete by pi@fix-login\n.*Real work.*\n1 elsewhere/);
  const { activity } = await json(cwd, "history", "--by", "pi@fix-login");
  await json(cwd, "undo", String(activity[0].seq));
  expect(await titlesIn(cwd)).toEqual(["Real work", "Wrong one"]);
});

test("a session that stored nothing does not draw another profile to the default store", async () => {
  const { home, agentDir } = world.sandbox;
  mkdirSync(join(home, ".pi/agent/todo/agents"), { recursive: true });
  await runDocket(["add", "First"], { dir: home, env: { TODO_DIR: "", PI_CODING_AGENT_DIR: agentDir } });
  expect(readdirSync(join(agentDir, "todo"))).toContain("todo.json");
});

test("a repository of dotfiles does not take in every folder under the home", async () => {
  const home = repository(at("me"));
  mkdirSync(join(home, "notes"));
  env = { ...env, HOME: home };
  expect((await json(join(home, "notes"), "add", "Buy milk")).project).toBe("");
  expect(await titlesIn(repository(join(home, "api")))).toEqual(["Buy milk"]);
});
