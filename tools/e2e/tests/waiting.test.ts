import { createWorld, readJson, stoppedWriter } from "../src";

test("pi answers while the model's calls wait for the lock, and an abort ends the wait", async () => {
  const { model, sandbox, startPi, docket } = await createWorld();
  await docket("add", "First");
  const pi = await startPi();
  const writer = await stoppedWriter(sandbox.store);
  const adds = (...titles) => ({ calls: titles.map((title) => ({ name: "todo", args: { action: "add", title } })) });
  const titles = () => readJson(sandbox.store, "todo.json").todos.map(({ title }) => title);

  model.push(adds("A", "B", "C"));
  const aborted = pi.prompt("Add three");
  await pi.waitFor(({ type }) => type === "tool_execution_start", 0);
  expect(await pi.send("get_state")).toMatchObject({ isStreaming: true });
  await pi.send("abort");
  const { toolResults } = await aborted;
  expect(toolResults.map(({ isError }) => isError)).not.toContain(false);
  expect(JSON.stringify(toolResults)).not.toContain("for 10 s");

  model.push(adds("D", "E"), "Added.");
  const waited = pi.prompt("Add two");
  await pi.waitFor(({ type }) => type === "tool_execution_start");
  await writer.resume();
  expect((await waited).toolResults).toMatchObject([{ isError: false }, { isError: false }]);
  expect(titles()).toEqual(["First", "Holder", "D", "E"]);
});
