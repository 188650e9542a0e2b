import { readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openBacklog } from "@pi-docket/backlog";
import { HOUR } from "@pi-docket/domain";
import { git, onCleanUp, repository, scratch } from "@pi-docket/e2e";
import { Agent, liveAgents, withPresence } from ".";

let dir, cwd, shift;
beforeEach(() => {
  dir = scratch();
  cwd = repository(join(scratch(), "shop"), { branch: "fix-login" });
  shift = 0;
});

const as = (actor) => openBacklog(withPresence({ dir, cwd, actor, clock: () => new Date(Date.now() + shift) }));
const files = () => readdirSync(join(dir, "agents")).filter((file) => file.includes("-"));

function joined(actor) {
  const agent = Agent.join({ kind: "pi", actor, cwd, dir });
  onCleanUp(() => agent.leave());
  return agent;
}

test("live agents have names of their own, and show their branch, project and plan as they are now", async () => {
  const first = joined("a");
  joined("b").showPlan({ done: 1, total: 3, active: "Build" });
  as().add({ title: "A" });
  as().renameProject("shop", "store");
  git(cwd, "switch", "-c", "other");
  expect(liveAgents(dir)).toMatchObject([
    { actor: "a", name: "pi@fix-login", project: "store", branch: "other", worktree: cwd },
    { actor: "b", name: "pi@fix-login-2", plan: { done: 1, total: 3, active: "Build" } },
  ]);
  await first.leave();
  expect(liveAgents(dir).map(({ actor }) => actor)).toEqual(["b"]);
  expect(files()).toHaveLength(2);
});

test("a claim holds while its agent has been active in the last two hours", () => {
  joined("a");
  const { id } = as("a").add({ title: "A", status: "in_progress" });
  shift = 2.2 * HOUR;
  expect(as("b").list().holders).toEqual({});
  const lock = files().find((file) => file.endsWith(".lock"));
  const lately = new Date(Date.now() + shift - HOUR);
  utimesSync(join(dir, "agents", lock), lately, lately);
  expect(as("b").list().holders).toEqual({ [id]: "pi@fix-login" });
  expect(as("b").next()).toBeUndefined();
});

test("notes and refusals use the readable name", () => {
  joined("a");
  const { id } = as("a").add({ title: "A", status: "in_progress" });
  expect(as("a").note(id, "Halfway").notes).toMatch(/ pi@fix-login\] Halfway$/);
  expect(() => as("b").complete(id)).toThrow("held by pi@fix-login");
});

test("a session that is open twice keeps its claims until both have left", async () => {
  const twins = [joined("a"), joined("a")];
  const { id } = as("a").add({ title: "A", status: "in_progress" });
  await twins[0].leave();
  expect(as("b").next()).toBeUndefined();
  await twins[1].leave();
  expect(as("b").next().id).toBe(id);
});

test("what the dead left is passed over, and removed by the next agent to join", async () => {
  await joined("a").leave();
  writeFileSync(join(dir, "agents/x-1.json"), JSON.stringify({ actor: "x", name: "pi@x", worktree: cwd }));
  writeFileSync(join(dir, "agents/x-1.lock"), "");
  writeFileSync(join(dir, "agents/y-1.json"), "{");
  expect(liveAgents(dir)).toEqual([]);
  await joined("b").leave();
  expect(files()).toEqual([]);
});
