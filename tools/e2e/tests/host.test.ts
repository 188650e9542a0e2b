// The less common paths through pi: retries, queued prompts, aborts, overflow, tool switches and other extensions.
import { call, createWorld, expectEachToExtendTheLast, fixture, planCall, ROOT, systemOf, updatesIn } from "../src";

const add = (title) => call("todo", { action: "add", title });
const work = call("bash", { command: "true" });
const timesTold = (request, text) => updatesIn(request).filter((update) => update.includes(text)).length;
const settings = { compaction: { keepRecentTokens: 1 }, retry: { baseDelayMs: 1 } };

test("a retry, a steer, a follow-up and an abort change no earlier byte, and each change is told once", async () => {
  const { model, startPi, docket } = await createWorld({ settings });
  const pi = await startPi();
  await pi.prompt("hello");
  await docket("add", "Before the retry");
  const queuing = (type) => async () => {
    await docket("add", `Before the ${type}`);
    await pi.send(type, { message: type });
    return "ok";
  };
  model.push({ status: 503, error: "overloaded" }, queuing("steer"), queuing("follow_up"));
  await pi.prompt("go");
  expect(model.requests).toHaveLength(5);
  expect(timesTold(model.requests[3], "Before the steer")).toBe(1);
  expect(timesTold(model.requests[4], "Before the follow_up")).toBe(1);

  await docket("add", "Before the abort");
  model.push(() => (void pi.send("abort"), { hang: true }));
  await pi.prompt("never mind");
  await pi.prompt("again");
  expectEachToExtendTheLast(model.requests);
  for (const moment of ["retry", "steer", "follow_up", "abort"])
    expect(timesTold(model.requests.at(-1), `Before the ${moment}`)).toBe(1);
});

test("the retry after an overflow is current", async () => {
  const { model, startPi } = await createWorld({ settings });
  const pi = await startPi();
  model.push(add("A todo"), planCall.write("A step"));
  await pi.prompt("one");
  model.push({ status: 400, error: "prompt is too long: 300000 tokens > 200000 maximum" });
  const { events } = await pi.prompt("two");
  expect(events).toContainEqual(expect.objectContaining({ type: "compaction_end", willRetry: true }));
  expect(["A todo", "A step"].map((title) => timesTold(model.requests.at(-1), title))).toEqual([1, 1]);
});

test("an update that waits behind the user's steer after a compaction is not sent twice", async () => {
  const { model, startPi } = await createWorld({ settings });
  const pi = await startPi();
  model.push(add("A todo"));
  await pi.prompt("one");
  const summaryOr = (reply) => (request) => (request.tools ? reply : (model.push(summaryOr(reply)), "A summary"));
  model.push(
    async () => (await pi.send("steer", { message: "also this" }), { ...work, inputTokens: 199_000 }),
    summaryOr(work),
  );
  const { events } = await pi.prompt("two");
  expect(events.map(({ type }) => type)).toContain("compaction_end");
  expect(timesTold(model.requests.at(-1), "A todo")).toBe(1);
});

test("what another extension trims from the context is told again, once", async () => {
  const { model, startPi } = await createWorld();
  const pi = await startPi({ extensions: [ROOT, fixture("extensions/trimmer.ts")] });
  model.push(add("A todo"), planCall.write("A step"));
  for (const prompt of ["one", "two", "three"]) await pi.prompt(prompt);
  expect(["A todo", "A step"].map((title) => timesTold(model.requests.at(-1), title))).toEqual([1, 1]);
  expect(pi.errors).toEqual([]);
});

test.each([
  [["--no-tools"], []],
  [["--tools", "read"], ["read"]],
  [
    ["--tools", "read,todo"],
    ["read", "todo"],
  ],
])("with %j the model has only those tools, also after a reload, and still sees the block", async (args, names) => {
  const { model, startPi, docket } = await createWorld();
  await docket("add", "Seeded");
  const pi = await startPi({ args, extensions: [ROOT, fixture("extensions/session-controls.ts")] });
  await pi.prompt("one");
  await pi.command("/restart");
  await pi.prompt("two");
  expect(model.requests.map(({ tools = [] }) => tools.map((tool) => tool.function.name))).toEqual([names, names]);
  expect(systemOf(model.requests[1])).toContain("Seeded");
});

test("a command that a later extension also registers gets its other name too", async () => {
  const { startPi, docket } = await createWorld();
  await docket("add", "Ours");
  const pi = await startPi({ extensions: [ROOT, fixture("extensions/late-rival.ts")] });
  expect(pi.notifications).toContainEqual({
    type: "warning",
    message: expect.stringContaining("/todo is /docket-todo"),
  });
  expect((await pi.command("/docket-todo list")).notifications[0].message).toContain("Ours");
});
