import { openBacklog } from "@pi-docket/backlog";
import { scratch } from "@pi-docket/e2e";
import { liveAgents } from "@pi-docket/sessions";
import { HostedAgent } from "./hosted-agent";

function open() {
  const dir = scratch();
  const agent = new HostedAgent({ dir, cwd: scratch() });
  const reply = async (signal) => (await agent.call("plan", { action: "read" }, signal)).text;
  return { dir, agent, reply, person: openBacklog({ dir }) };
}

test("news that a cancelled call would have carried comes with the next", async () => {
  const { agent, reply, person } = open();
  agent.instructions();
  person.add({ title: "Meanwhile" });
  expect(await reply(AbortSignal.abort())).not.toContain("Meanwhile");
  expect(await reply()).toContain("Meanwhile");
  await agent.leave();
});

test("a model with an older copy of the instructions hears what changed since", async () => {
  const { dir, agent, reply, person } = open();
  openBacklog({ dir, clock: () => new Date(Date.now() - 60_000) }).add({ title: "Known" });
  person.add({ title: "In between" });
  agent.instructions({ newsSince: new Date(Date.now() - 30_000) });
  expect(await reply()).toMatch(/Only the changes:\n.*In between.*\n<\/docket>$/);
  expect(await reply()).not.toContain("<docket>");
  await agent.leave();
});

test("a model that was given no instructions gets the todos with its first result", async () => {
  const { agent, reply, person } = open();
  person.add({ title: "Open all along" });
  expect(await reply()).toMatch(/Today is.*Open all along/s);
  await agent.leave();
});

test("an agent that has left cannot join or act again", async () => {
  const { dir, agent, reply } = open();
  await agent.leave();
  agent.join("late");
  expect(await reply()).toBe("Failed: This agent has left.");
  expect(liveAgents(dir)).toEqual([]);
});
