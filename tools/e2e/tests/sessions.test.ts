import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  call,
  conversationOf,
  createWorld,
  expectEachToExtendTheLast,
  fixture,
  ROOT,
  systemOf,
  textOf,
  updatesIn,
  repository,
} from "../src";

const add = (title, fields) => call("todo", { action: "add", title, ...fields });
const idIn = (text) => /td-\w+/.exec(text)[0];
const CONTROLS = fixture("extensions/session-controls.ts");

test("a todo told to one session is in the next one's first system prompt, and the CLI's reaches its next request", async () => {
  const { model, runPi, startPi, docket } = await createWorld();
  model.push(add("Rotate the certificates", { priority: "high" }), "Noted.");
  expect(await runPi(["-p", "remember this"])).toMatchObject({ code: 0, stdout: "Noted.\n", stderr: "" });

  const pi = await startPi();
  await pi.prompt("hello");
  expect(systemOf(model.requests.at(-1))).toMatch(
    /## Open TODOs \(1\)\n- \[td-\w{8}\] \(high\) Rotate the certificates/,
  );
  expect(updatesIn(model.requests.at(-1))).toEqual([]);
  expect(pi.notifications).toEqual([{ message: "Docket: 1 open TODO", type: "info" }]);

  const id = idIn((await docket("add", "Renew the domain")).stdout);
  await pi.prompt("again");
  await pi.prompt("and again");
  expect(updatesIn(model.requests.at(-1))).toEqual([
    `<docket>\nOpen TODOs changed, now 2. Only the changes:\n- [${id}] (med) Renew the domain (by the user)\n</docket>`,
  ]);
});

test("the model's own changes need no update, and another's arrives in the middle of a run", async () => {
  const { model, startPi, docket } = await createWorld();
  const pi = await startPi();
  model.push(add("First"), (request) => call("todo", { action: "complete", id: idIn(conversationOf(request)) }), "ok");
  await pi.prompt("work");
  expect(updatesIn(model.requests.at(-1))).toEqual([]);

  model.push(async () => (await docket("add", "From outside"), call("todo", { action: "health" })), "ok");
  await pi.prompt("more");
  expect(textOf(model.requests.at(-1).messages.at(-1).content)).toContain("From outside");
  expect(model.requests).toHaveLength(5);
});

describe.each(["openai-completions", "anthropic-messages"])("on %s", (api) => {
  test("each request begins with the one before it, across reload, resume, fork and tree", async () => {
    const { model, startPi, docket } = await createWorld({ api });
    const options = { extensions: [ROOT, CONTROLS] };
    const first = idIn((await docket("add", "Seeded")).stdout);
    let pi = await startPi(options);
    const changes = [
      () => undefined,
      () => model.push(add("By the model")),
      () => docket("add", "By the CLI"),
      () => pi.command("/todo add By the person"),
      async () => (await pi.command("/restart"), docket("done", first)),
      () => model.push(add("After the reload")),
      async () => {
        await pi.stop();
        await docket("add", "While pi was closed");
        pi = await startPi({ ...options, args: ["--continue"] });
      },
      async () => (await pi.send("clone"), docket("restore", first)),
      () => model.push(call("todo", { action: "park", id: first })),
      () => docket("add", "The last one"),
    ];
    for (const [index, change] of changes.entries()) {
      await change();
      await pi.prompt(`prompt ${index}`);
    }
    expectEachToExtendTheLast(model.requests);
    const told = conversationOf(model.requests.at(-1));
    for (const title of ["By the CLI", "By the person", "While pi was closed", "The last one"])
      expect(told).toContain(title);

    // Going back shares the earlier requests' bytes, and tells again what the branch never heard.
    const beforePrompt2 = model.requests.slice(0, 3);
    await pi.command("/back-to prompt 2");
    await pi.prompt("on another branch");
    expectEachToExtendTheLast([...beforePrompt2, model.requests.at(-1)]);
    expect(conversationOf(model.requests.at(-1))).not.toContain("prompt 3");
    expect(updatesIn(model.requests.at(-1)).join()).toContain("The last one");

    const { messages } = await pi.send("get_fork_messages");
    await pi.send("fork", { entryId: messages.at(-1).entryId });
    await pi.prompt("in a fork");
    expectEachToExtendTheLast([...beforePrompt2, model.requests.at(-1)]);
    expect(updatesIn(model.requests.at(-1)).join()).toContain("The last one");
    expect(pi.errors).toEqual([]);
  });
});

describe("after a compaction", () => {
  const settings = { compaction: { keepRecentTokens: 1 } };

  test("the model is told again what the summary dropped", async () => {
    const { model, startPi, docket } = await createWorld({ settings });
    const seeded = idIn((await docket("add", "Seeded")).stdout);
    const pi = await startPi();
    model.push(add("Added early"), call("todo", { action: "complete", id: seeded }));
    await pi.prompt("one");
    await pi.prompt("two");
    await pi.send("compact");
    const requestsSoFar = model.requests.length;
    await pi.prompt("three");

    expect(model.requests).toHaveLength(requestsSoFar + 1);
    expect(systemOf(model.requests.at(-1))).toBe(systemOf(model.requests[0]));
    const [update] = updatesIn(model.requests.at(-1));
    expect(update).toContain("(med) Added early");
    expect(update).toContain(`[${seeded}] done: Seeded`);
  });

  test("in the middle of a run, the very next request is current", async () => {
    const { model, startPi } = await createWorld({ settings });
    const pi = await startPi();
    model.push(add("Added early"), "ok");
    await pi.prompt("one");
    model.push({ ...call("bash", { command: "true" }), inputTokens: 199_000 });
    const { events } = await pi.prompt("two");
    expect(events.map(({ type }) => type)).toContain("compaction_end");
    expect(updatesIn(model.requests.at(-1)).join()).toContain("Added early");
  });
});

test("over the cap, the block shows ten todos, and news still arrives", async () => {
  const { model, sandbox, startPi, docket } = await createWorld();
  repository(sandbox.cwd);
  model.push(
    call("todo", { action: "add", items: Array.from({ length: 35 }, (_, index) => ({ title: `Job ${index}` })) }),
  );
  await (await startPi()).prompt("fill it");
  const pi = await startPi();
  await pi.prompt("hello");
  const block = /## Open TODOs.*(?=\n<\/open_todos>)/s.exec(systemOf(model.requests.at(-1)))[0].split("\n");
  expect(block[0]).toBe("## Open TODOs (35)");
  expect(block.filter((line) => line.startsWith("- ["))).toHaveLength(10);
  expect(pi.notifications[0].message).toBe("Docket: 35 open TODOs");

  await docket("add", "Elsewhere", "--project", "other");
  await pi.prompt("again");
  expect(updatesIn(model.requests.at(-1)).join()).toMatch(/now 36. Only the changes:\n.*Elsewhere \(other\)/);
});

test("the block survives an extension that replaces the system prompt", async () => {
  const { model, runPi, docket } = await createWorld();
  await docket("add", "Still here");
  await runPi(["-p", "hi"], { extensions: [fixture("extensions/own-prompt.ts"), ROOT] });
  expect(systemOf(model.requests[0])).toMatch(/^You are terse\.\n\n## Open TODOs \(1\)\n.*Still here/);
});

test.each([
  ["before", [fixture("extensions/rival.ts"), ROOT]],
  ["after", [ROOT, fixture("extensions/rival.ts")]],
])("pi starts beside another todo extension loaded %s Docket, and says what happened", async (_, extensions) => {
  const { model, startPi } = await createWorld();
  const pi = await startPi({ extensions });
  expect(pi.notifications).toEqual([
    { type: "warning", message: expect.stringContaining("todo is docket_todo, /todo is /docket-todo") },
  ]);
  model.push({ calls: [{ name: "docket_todo", args: { action: "add", title: "Ours" } }, { name: "todo" }] });
  const { toolResults } = await pi.prompt("go");
  expect(toolResults.map(({ text }) => text)).toEqual([expect.stringContaining("Added"), "the rival's"]);
  expect((await pi.command("/docket-todo list")).notifications[0].message).toContain("Ours");
  expect((await pi.command("/todo")).notifications[0].message).toBe("the rival's");
});

test("a store that cannot be read stops neither pi nor the prompt, is reported, and is left alone", async () => {
  const { model, sandbox, startPi, runPi } = await createWorld();
  const path = join(sandbox.store, "todo.json");
  mkdirSync(sandbox.store, { recursive: true });
  writeFileSync(path, '{"version":4,"todos":[]}');
  const pi = await startPi();
  model.push(add("Nowhere to go"), "carrying on");
  const { text, toolResults } = await pi.prompt("go");

  expect(text).toBe("carrying on");
  expect(toolResults[0]).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^Failed: .*todo\.json is version 4/),
  });
  expect(pi.notifications).toEqual([{ type: "error", message: expect.stringContaining(`${path} is version 4`) }]);
  expect(await runPi(["-p", "hi"])).toMatchObject({ code: 0, stderr: expect.stringContaining("is version 4") });
  expect(readFileSync(path, "utf8")).toBe('{"version":4,"todos":[]}');
});
