import { cpSync, renameSync } from "node:fs";
import { join } from "node:path";
import { HOUR } from "@pi-docket/domain";
import { bareRemote, scratch, script, tipOf } from "@pi-docket/e2e";
import { machine, pair, pass, syncAll } from "../test/support";
import { SessionSync, takeNews } from ".";
import { trySyncLock } from "./connection";

test("four machines that race for three todos get three different ones", async () => {
  const remote = bareRemote();
  const machines = [machine(), machine(), machine(), machine()];
  for (const title of ["One", "Two", "Three"]) machines[0].add({ title });
  for (const one of machines) await one.init(remote);
  const claims = await Promise.all(machines.map((one) => one.claimNext()));
  expect(claims.map(({ result }) => result?.title).sort()).toEqual(["One", "Three", "Two", undefined]);
  expect(claims.flatMap(({ unconfirmed }) => unconfirmed ?? [])).toEqual([]);
  expect(machines.flatMap(({ context }) => takeNews(context))).toEqual([]);
});

test("a claim waits its turn behind a slow remote, but not behind a sync that hangs", async () => {
  const { x, remote } = await pair();
  for (const title of ["Two", "Three", "Four"]) x.add({ title });
  await x.sync();
  script(join(remote, "hooks/pre-receive"), "sleep 2.6");
  const claims = await Promise.all(["a", "b", "c"].map((name) => x.as(name).claimNext()));
  expect(claims.map(({ unconfirmed }) => unconfirmed)).toEqual([undefined, undefined, undefined]);

  const release = trySyncLock(x.context.store);
  expect(await x.claimNext()).toMatchObject({
    result: { owner: "user" },
    unconfirmed: expect.stringContaining("Another sync"),
  });
  release();
});

test("of two starts of one todo, on a store and its copy, one is refused", async () => {
  const { x, id } = await pair();
  const copy = machine({ dir: scratch() });
  cpSync(x.dir, copy.dir, { recursive: true });
  const results = await Promise.allSettled([x.claim(id), copy.claim(id)]);
  expect(results.map(({ reason }) => reason?.code).sort()).toEqual(["CLAIMED", undefined]);
});

test("a copy of a store does not take over its claims", async () => {
  const { x, id } = await pair();
  await x.as("ann").claim(id);
  const copy = machine({ dir: scratch() });
  cpSync(x.dir, copy.dir, { recursive: true });
  await copy.sync();
  expect((await x.sync()).news).toEqual([]);
  expect([x, copy].map((one) => one.get(id).ownerMachine !== undefined)).toEqual([false, true]);
});

test("an owner that is written by hand over another machine's claim is this machine's", async () => {
  const { x, y, id } = await pair();
  await y.as("bob").claim(id);
  await x.sync();
  x.editByHand(({ todos }) => (todos[0].owner = "ann"));
  await syncAll(x, y);
  expect([x, y].map((one) => one.get(id).ownerMachine !== undefined)).toEqual([false, true]);
});

test.each([-7, 7])("a claim from a clock that is %i hours off holds for two hours", async (hours) => {
  const { x, y, id, remote } = await pair({ skew: hours * HOUR });
  const { result } = await y.as("bob").claim(id);
  const tip = tipOf(remote);
  await x.sync();
  pass(1.9 * HOUR);
  expect([(await x.claimNext()).result, tipOf(remote)]).toEqual([undefined, tip]);
  x.note(id, "Nobody else's change renews it");
  await syncAll(x, y);
  expect(y.get(id).claimedAt).toBe(result.claimedAt);
  pass(0.2 * HOUR);
  expect((await x.claimNext()).result).toMatchObject({ id, owner: "user" });
});

test("out of reach the claim is made here, and its loser is told at the next sync", async () => {
  const { x, y, id, remote } = await pair();
  await x.as("ann").claimNext();
  renameSync(remote, `${remote}.away`);
  expect(await y.as("bob").claimNext()).toMatchObject({
    result: { id, owner: "bob" },
    unconfirmed: expect.stringContaining("on this machine only"),
  });
  renameSync(`${remote}.away`, remote);
  expect((await y.sync()).news).toEqual([
    expect.stringMatching(/is held by ann on \S+, so bob no longer holds it here/),
  ]);
  await x.sync();
  expect(x.get(id)).toMatchObject({ owner: "ann", notes: "" });
  expect(x.get(id)).not.toHaveProperty("ownerMachine");
});

test("a session's claim holds on another machine for two hours after its last synced sign of life", async () => {
  const { x, y, id, remote } = await pair();
  let activeAt = pass(0);
  const presence = () => ({ agent: () => ({ name: "pi@main", activeAt }), holderOf: ({ owner }) => owner });
  const agent = machine({ dir: x.dir, actor: "session-1", presence });
  const session = new SessionSync(agent.context, () => {});
  await agent.claimNext();
  activeAt = pass(1.5 * HOUR);
  await session.tick();

  const tip = tipOf(remote);
  pass(1.5 * HOUR);
  await session.tick();
  expect(tipOf(remote)).toBe(tip);
  expect((await y.claimNext()).result).toBeUndefined();
  expect(() => y.as("session-1").start(id)).toThrow(/held by pi@main on /);
  expect(y.as("session-1").release()).toEqual([]);
  expect(agent.undo().op).toBe("next");
  agent.start(id);
  await syncAll(x, y);

  pass(2.1 * HOUR);
  expect((await y.claimNext()).result).toMatchObject({ id, owner: "user" });
});
