import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filesHolding, git, onCleanUp, repository, scratch } from "@pi-docket/e2e";
import { agentsAtWork, backlogAt, PlanSession } from "@pi-docket/sessions";
import fc from "fast-check";
import { HostedAgent } from "./hosted-agent";

const EVIDENCE = "npm test: 12 pass";

function machine() {
  const dir = scratch();
  const root = scratch();
  const main = repository(join(root, "api"));
  const person = backlogAt(main, undefined, dir);

  function worktree(branch) {
    git(main, "worktree", "add", "-b", branch, join(root, branch));
    return join(root, branch);
  }

  function agent(cwd = main) {
    const hosted = new HostedAgent({ cwd, dir });
    onCleanUp(() => hosted.leave());
    const caller = (tool) => async (action, args) => (await hosted.call(tool, { action, ...args })).text;
    const plan = caller("plan");
    return {
      todo: caller("todo"),
      plan,
      write: (...steps) => plan("write", { steps }),
      finish: (...ids) => plan("update", { steps: ids.map((id) => ({ id, status: "done", evidence: EVIDENCE })) }),
      leave: () => hosted.leave(),
    };
  }

  function waitingIn(cwd) {
    const session = new PlanSession({ cwd, dir, sessionId: "onlooker", aside: (work) => work() });
    return session.waiting()?.steps.map(({ title }) => title);
  }

  const add = (title) => person.add({ title }).id;
  const stepsOf = (id) => person.detail(id).work?.steps.map(({ title, status }) => `${title} ${status}`);
  return { dir, root, main, person, worktree, agent, add, stepsOf, waitingIn };
}

/** A todo whose agent, on the branch `fix`, has done the first of two steps. */
async function halfDone() {
  const world = machine();
  const id = world.add("Fix login");
  const fix = world.worktree("fix");
  const first = world.agent(fix);
  await first.todo("start", { id });
  await first.write("Reproduce", "Repair");
  await first.finish("1");
  return { ...world, id, fix, first };
}

describe("hand-over", () => {
  test.each([
    ["next", {}],
    ["start", {}],
    ["update", { status: "in_progress" }],
  ])("%s brings the plan, its evidence and its branch", async (action, args) => {
    const { agent, first, fix, id, person, main, waitingIn } = await halfDone();
    await first.leave();
    expect([waitingIn(fix), waitingIn(main)]).toEqual([["Reproduce", "Repair"], undefined]);
    const second = agent();
    const text = await second.todo(action, action === "next" ? {} : { id, ...args });
    expect(text).toContain(`Plan: 1/2 done.\n- [2] (open) Repair\nDone:\n- [1] Reproduce · ${EVIDENCE}`);
    expect(text).toContain(`agent@fix on branch fix in ${fix}`);
    expect(text.match(/Repair/g)).toHaveLength(1);
    expect(person.detail(id).work).toMatchObject({ branch: "main", worktree: main, earlier: [{ branch: "fix" }] });
    expect(await second.finish("2")).toContain(`still open: [${id}] Fix login`);
  });

  test("the third agent still hears of the first one's branch", async () => {
    const { agent, first, worktree } = await halfDone();
    await first.leave();
    const second = agent(worktree("retry"));
    await second.todo("next");
    await second.leave();
    expect(await agent().todo("next")).toMatch(/branch retry .*; .*branch fix/);
  });

  test("a branch made after the start is recorded, even with no plan", async () => {
    const { agent, add, main, worktree } = machine();
    add("Fix login");
    const first = agent();
    await first.todo("next");
    git(main, "switch", "-c", "later");
    await first.todo("list");
    await first.leave();
    expect(await agent(worktree("other")).todo("next")).toContain("on branch later");
  });

  test("a live session's plan is neither taken nor overwritten, even by force", async () => {
    const { agent, first, id, stepsOf } = await halfDone();
    const second = agent();
    expect(await second.todo("start", { id, force: true })).toContain("keeping its own plan for this todo: agent@fix");
    expect(await second.plan("read")).toContain("The plan is empty.");
    await second.write("Rewrite");
    expect(await first.finish("2")).not.toContain("still open");
    expect(await first.plan("read")).toContain("2/2 done");
    expect(stepsOf(id)).toEqual(["Rewrite open"]);
  });

  test("a plan that has to make room waits on the shelf", async () => {
    const { agent, first, main, waitingIn } = await halfDone();
    await first.leave();
    const second = agent();
    await second.write("Something else");
    expect(await second.todo("next")).toContain("was set aside");
    expect(waitingIn(main)).toEqual(["Something else"]);
  });

  test("a parked todo keeps its steps while its agent plans another, and gives them back", async () => {
    const { first, id, add, stepsOf } = await halfDone();
    const other = add("Update the docs");
    await first.todo("park", { id });
    expect(await first.todo("next")).toContain(`Your plan is that of [${id}]`);
    expect(stepsOf(other)).toEqual([]);
    await first.write("Draft");
    expect([stepsOf(id), stepsOf(other)]).toEqual([["Reproduce done", "Repair open"], ["Draft open"]]);
    expect(await first.todo("start", { id })).toMatch(/\[2\] \(open\) Repair.*stays with/s);
    await first.todo("note", { id: other, text: "Later" });
    expect(await first.plan("read")).toContain("Repair");
  });

  test("an unfinished plan moves on to the next todo, and a finished one does not", async () => {
    const { first, id, add, stepsOf } = await halfDone();
    await first.todo("complete", { id, evidence: EVIDENCE });
    const second = add("Second");
    await first.todo("next");
    expect(stepsOf(second)).toEqual(["Reproduce done", "Repair open"]);
    await first.finish("2");
    await first.todo("complete", { id: second, evidence: EVIDENCE });
    const third = add("Third");
    await first.todo("next");
    expect([stepsOf(second), stepsOf(third)]).toEqual([["Reproduce done", "Repair done"], []]);
  });

  test("a cleared plan is not handed over", async () => {
    const { agent, first } = await halfDone();
    await first.plan("clear");
    await first.leave();
    expect(await agent().todo("next")).not.toContain("Repair");
  });

  test("moving the repository leaves no plan behind, and the checklist follows", async () => {
    const { agent, add, main, root } = machine();
    add("Fix login");
    writeFileSync(join(main, "tasks.md"), "# Login\n- [ ] Repair");
    const first = agent();
    await first.plan("load", { path: "tasks.md" });
    await first.todo("next");
    await first.leave();
    const gateway = join(root, "gateway");
    renameSync(main, gateway);
    expect(await agent(gateway).todo("next")).toContain(`Loaded from ${join(gateway, "tasks.md")}`);
  });

  test("a damaged file is passed over", async () => {
    const { agent, first, dir, id } = await halfDone();
    await first.leave();
    for (const path of filesHolding(dir, "Reproduce")) writeFileSync(join(dir, path), "{");
    expect(await agent().todo("next")).toContain(`Started [${id}]`);
  });

  test("a hard prune destroys the plan with its todo", async () => {
    const { first, id, person, dir } = await halfDone();
    await first.leave();
    person.cancel(id);
    person.clear("cancelled");
    expect(filesHolding(dir, "Reproduce")).toHaveLength(1);
    const { todos, unclean } = person.hardPrune(person.previewHardPrune({ all: true }));
    expect([todos.length, unclean, filesHolding(dir, "Reproduce")]).toEqual([1, [], []]);
  });

  test("the plans of archived todos do not pile up", async () => {
    const { first, id, person, dir, agent, add } = await halfDone();
    await first.leave();
    person.cancel(id);
    person.clear("cancelled");
    add("Other");
    await agent().todo("next");
    expect(filesHolding(dir, "Reproduce")).toEqual([]);
  });

  test("whatever agents do, no two have one plan, and a plan changes only by its own agent's call", async () => {
    const verbs = ["next", "start", "force", "stop", "park", "complete", "write", "add", "clear", "leave"];
    const move = fc.record({ who: fc.nat(2), which: fc.nat(1), verb: fc.constantFrom(...verbs) });
    const holds = fc.asyncProperty(fc.array(move, { minLength: 12, maxLength: 20 }), async (moves) => {
      const world = machine();
      const ids = [world.add("One"), world.add("Two")];
      const agents = [world.agent(), world.agent(), world.agent()];
      const plans = [[], [], []];
      for (const [turn, { who, which, verb }] of moves.entries()) {
        const agent = agents[who];
        const id = ids[which];
        if (verb === "leave") {
          await agent.leave();
          agents[who] = world.agent();
        } else if (verb === "write") await agent.write(`Step${turn}`);
        else if (verb === "add") await agent.plan("update", { steps: [`Step${turn}`] });
        else if (verb === "clear") await agent.plan("clear");
        else if (verb === "force") await agent.todo("start", { id, force: true });
        else await agent.todo(verb, verb === "next" ? {} : { id });
        for (const [index, other] of agents.entries()) {
          const steps = (await other.plan("read")).match(/Step\d+/g) ?? [];
          if (index !== who) expect(steps).toEqual(plans[index]);
          plans[index] = steps;
        }
        expect(new Set(plans.flat()).size).toBe(plans.flat().length);
      }
      for (const agent of agents) await agent.leave();
    });
    await fc.assert(holds, { seed: 13, numRuns: 6, endOnFailure: true });
  }, 120_000);
});

test("live agents show what they hold, and their step in progress", async () => {
  const { first, id, fix, person } = await halfDone();
  await first.plan("update", { id: "2", status: "in_progress" });
  expect(agentsAtWork(person.context())).toMatchObject([
    { name: "agent@fix", branch: "fix", worktree: fix, todos: [{ id }], plan: { done: 1, total: 2, active: "Repair" } },
  ]);
  await first.leave();
  expect(agentsAtWork(person.context())).toEqual([]);
});

describe("carry", () => {
  const treeOf = (person) => {
    const { todos, depths } = person.list();
    return todos.map(({ id, title }) => "  ".repeat(depths[id] ?? 0) + title);
  };

  test("makes parts of the held todo, in the plan's order", async () => {
    const { first, person, id, agent } = await halfDone();
    const more = ["Test", "Document", "Announce", "Release"];
    await first.plan("update", { steps: more });
    expect(await first.plan("carry", { title: "Unneeded" })).toMatch(new RegExp(`parts of \\[${id}\\].*not used`, "s"));
    expect(treeOf(person)).toEqual(["Fix login", ...["Repair", ...more].map((title) => `  ${title}`)]);
    await first.leave();
    expect(await agent().todo("next")).toMatch(/^Started \[\S+\] Repair/);
  });

  test.each([
    ["title", "# Spring\n- [ ] Dig", { title: "Beds" }, "Beds"],
    ["plan's title", "# Spring\n- [ ] Dig", {}, "Spring"],
    ["path of a checklist with no heading", "- [ ] Dig", {}, "specs/tasks.md"],
  ])("with no todo, makes one named by the %s", async (_, text, args, title) => {
    const { agent, main, person } = machine();
    mkdirSync(join(main, "specs"));
    writeFileSync(join(main, "specs/tasks.md"), text);
    const { plan } = agent();
    await plan("load", { path: "specs/tasks.md" });
    await plan("carry", args);
    expect(treeOf(person)).toEqual([title, "  Dig"]);
  });

  test("undone, puts the steps back, and can be made again", async () => {
    const { first, person } = await halfDone();
    await first.plan("carry");
    expect(await first.todo("undo")).toMatch(/back on the plan.*\[2\] \(open\) Repair/s);
    expect(treeOf(person)).toEqual(["Fix login"]);
    await first.plan("carry");
    expect(treeOf(person)).toEqual(["Fix login", "  Repair"]);
  });
});

test("the model reads a checklist's own numbers, and can send them back in any action", async () => {
  const { plan } = machine().agent();
  const markdown = "# Spec\n## Phase 1: Setup\n- [ ] T001 Create the project\n- [ ] T002 Add linting\n- [ ] Tidy up";
  expect(await plan("load", { markdown })).toMatch(/\[T001\].*\[T002\].*\[phase-1-setup:tidy-up\]/s);
  expect(await plan("update", { id: "T002", blockedBy: ["T001"] })).toContain("blocked by T001");
  const steps = [
    { id: "T001", status: "in_progress" },
    { id: "T002", blockedBy: ["T001"] },
  ];
  await plan("write", { steps });
  const failure = await plan("update", { id: "T002", status: "in_progress" });
  expect(failure).toContain("T002 is blocked by T001");
  expect(await plan("read", { id: "T002" })).toMatch(/\[T002\] \(open\) T002 Add linting · blocked by T001/);
});
