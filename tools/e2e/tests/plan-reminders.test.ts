import {
  call,
  createWorld,
  expectEachToExtendTheLast,
  fixture,
  planCall,
  play,
  ROOT,
  stepsOf,
  updatesIn,
} from "../src";

const { write, update, finish } = planCall;
const edit = call("write", { path: "a.txt", content: "a" });

async function withPlan(options) {
  const world = await createWorld(options);
  const pi = await world.startPi(options);
  await play(world, pi, write("A", "B"));
  const { model } = world;
  /** Plays a run, and resolves with how many requests it took beyond its replies. */
  async function forcedTurns(...replies) {
    const before = model.requests.length;
    model.push(...replies);
    await pi.prompt("work");
    return model.requests.length - before - replies.length;
  }
  return { world, pi, model, forcedTurns, updates: () => updatesIn(model.requests.at(-1)) };
}

describe.each(["openai-completions", "anthropic-messages"])("on %s", (api) => {
  test("no tick, reminder or forced turn changes an earlier byte", async () => {
    const { world, pi, model, forcedTurns, updates } = await withPlan({ api });
    await play(world, pi, update({ id: 1, status: "in_progress" }));
    await pi.prompt("just talk");
    expect(updates()).toEqual([]);
    await pi.prompt("and more");
    await forcedTurns(edit, "All done.");
    await pi.command("/tasks done 1");
    await play(world, pi, finish(2));
    expect(updates().map((text) => text.split("\n")[1].slice(0, 22))).toEqual([
      "Reminder: the plan may",
      "Your reply sounds fini",
      "The user marked 1 done",
    ]);
    expectEachToExtendTheLast(model.requests);
  });
});

test("an untouched plan gets one reminder, after 3 runs or 20 tool calls, and a finished one gets none", async () => {
  const { world, pi, updates } = await withPlan();
  const counts = [];
  for (let run = 0; run < 8; run++) counts.push((await pi.prompt("talk"), updates().length));
  expect(counts).toEqual([0, 0, 0, 1, 1, 1, 1, 1]);

  await play(world, pi, finish(1), ...Array(19).fill(edit));
  expect(updates()).toHaveLength(1);
  await play(world, pi, ...Array(25).fill(edit));
  expect(updates()).toEqual([expect.anything(), expect.stringMatching(/Reminder.*\[2\] \(open\) B/s)]);

  await play(world, pi, finish(2), ...Array(21).fill(edit));
  expect(updates()).toHaveLength(2);
});

test("edits and a final answer force one turn, which cannot loop and ticks nothing", async () => {
  const { world, pi, model, forcedTurns, updates } = await withPlan();
  expect(await forcedTurns(edit, "Implemented both.", edit, "Done, really.")).toBe(0);
  expect(model.pending()).toBe(0);
  expect(updates()).toEqual([expect.stringMatching(/sounds finished.*\[1\] \(open\) A\n- \[2\] \(open\) B/s)]);
  expect(await stepsOf(world, pi)).toEqual(["1 A open", "2 B open"]);
});

test("no turn is forced after a question, an update, mere talk, an error or an abort", async () => {
  const { pi, model, forcedTurns, updates } = await withPlan();
  expect(await forcedTurns(edit, "Done with A. Which port should B use?")).toBe(0);
  expect(await forcedTurns("Done.")).toBe(0);
  expect(await forcedTurns(edit, finish(1), "Done.")).toBe(0);
  expect(await forcedTurns({ ...edit, text: "Done." }, { status: 400 })).toBe(0);
  expect(await forcedTurns({ ...edit, text: "Done." }, () => (void pi.send("abort"), { hang: true }))).toBe(0);
  expect(updates()).toEqual([]);
  expect(model.pending()).toBe(0);
});

test("print mode's answer is never replaced", async () => {
  const { world, pi, model } = await withPlan();
  await pi.stop();
  model.push(edit, "Done.");
  expect(await world.runPi(["--continue", "-p", "work"])).toMatchObject({ stdout: "Done.\n", stderr: "" });
});

test("the settings and the variable turn reminders off", async () => {
  const byVariable = await withPlan({ env: { TODO_WIDGET_NO_NUDGE: "1" } });
  expect(await byVariable.forcedTurns(edit, "Done.")).toBe(0);

  const { world, forcedTurns, updates } = await withPlan();
  await world.docket("config", "plan.nudge", "off");
  await world.docket("config", "plan.reminders", "off");
  expect(await forcedTurns(...Array(21).fill(edit), "Done.")).toBe(0);
  expect(updates()).toEqual([]);
});

test("with the tool switched off, the model hears nothing of the plan", async () => {
  const { world, pi, model } = await withPlan();
  await pi.stop();
  const without = await world.startPi({ args: ["--continue", "--tools", "write"] });
  await without.command("/tasks done 1");
  model.push(...Array(21).fill(edit), "Done.");
  expect((await without.prompt("work")).text).toBe("Done.");
  expect(updatesIn(model.requests.at(-1))).toEqual([]);
});

test("the model is told once that the person cleared the plan, and it stays empty after a reload", async () => {
  const { world, pi, updates } = await withPlan({ extensions: [ROOT, fixture("extensions/session-controls.ts")] });
  pi.answer(false, true);
  await pi.command("/tasks clear");
  expect(pi.dialogs[0].message).toBe('This drops 2 unfinished steps: "A", "B".');
  expect(await stepsOf(world, pi)).toHaveLength(2);
  await pi.command("/todos clear");
  expect(pi.widgets.has("docket-plan")).toBe(false);
  await pi.prompt("next");
  await pi.command("/restart");
  expect(await stepsOf(world, pi)).toEqual([]);
  expect(updates()).toEqual([expect.stringContaining("cleared the plan on purpose")]);
});
