import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, createWorld } from "../src";

const TITLES = ["Renew the certificate", "Retry failed webhooks", "Write the guide"];
const OPEN = "Type to filter";

/** pi in a terminal, with three open todos in the order of TITLES. */
async function start(options = {}) {
  const world = await createWorld();
  const json = async (...args) => JSON.parse((await world.docket(...args, "--json")).stdout);
  const ids = [];
  for (const title of TITLES)
    ids.push((await json("add", title, "--project", title === TITLES[2] ? "docs" : "api")).id);
  const terminal = await world.openPi(options);
  const openPanel = async () => {
    await terminal.submit("/todo");
    await terminal.waitFor(OPEN);
  };
  const cursorAt = (text) => terminal.waitFor(new RegExp(`│ › .*${text}`));
  const enter = async (text) => {
    await terminal.press("C-u");
    terminal.type(text);
    await terminal.press("Enter");
  };
  return { ...world, ...terminal, json, ids, openPanel, cursorAt, enter };
}

test.each(["fullscreen", "regular"])("a round of triage in %s mode", async (mode) => {
  const { json, ids, openPanel, cursorAt, press, type, waitFor, waitForNo, resize, isRunning } = await start({ mode });
  await openPanel();
  await cursorAt(TITLES[0]);
  for (const sign of [
    "Nothing is parked",
    "Nothing is done",
    "0 archived",
    "this session",
    /api +2 open/,
    "defaultAgeDays",
    TITLES[0],
  ]) {
    await press("Tab");
    await waitFor(sign);
  }
  await press("BTab");
  await waitFor("defaultAgeDays");
  await press("Tab");

  type("webh");
  expect(await waitFor("1 of 1")).not.toContain(TITLES[0]);
  await press("Enter", "n");
  type("Use **backoff**\rthen give up");
  await press("C-s");
  await waitFor("· notes");
  expect((await json("show", ids[1])).notes).toBe("Use **backoff**\nthen give up");
  await press("Right");
  await waitFor(/Use backoff[^]*History[^]*notes added by the user/);

  await press("c");
  await waitFor(/status +done/);
  await press("Escape");
  await waitFor("Nothing matches");
  await press("C-z");
  await cursorAt(TITLES[1]);
  expect((await json("show", ids[1])).status).toBe("open");

  resize(20, 9);
  await waitForNo(TITLES[1]);
  resize(80, 24);
  await press("Escape", "Escape");
  await waitForNo("Active");
  await openPanel();
  await press("PageDown");
  await cursorAt(TITLES[2]);
  expect(isRunning()).toBe(true);
});

test("todos are added, changed, parked, deleted and handed to the prompt", async () => {
  const { json, ids, model, openPanel, cursorAt, enter, press, type, waitFor, waitForNo } = await start();
  await openPanel();
  await press("C-n");
  await enter("x".repeat(121));
  expect(await waitFor("longer than the limit")).toContain("xxxx");
  await enter("\x1b[200~Order\nmore \x1b[31mcables\x1b[201~");
  await cursorAt("Order more cables");

  await press("Enter", "i", "c");
  await waitFor("priority critical");
  await cursorAt(TITLES[2]);
  await press("Home");
  await cursorAt("cables.*critical");
  await press("Enter", "e");
  type(" today\r");
  await cursorAt("cables today");
  await press("Enter", "u");
  await enter("yesterday");
  await cursorAt("overdue");
  await press("Enter", "p", "Tab");
  await cursorAt("cables today");
  await press("Enter", "r");
  await waitFor("Nothing is parked");

  await press("BTab");
  await cursorAt(TITLES[0]);
  await press("Enter", "d");
  await waitFor("Cancelled");
  expect((await json("show", ids[0])).status).toBe("cancelled");
  await press("Enter", "w");
  await waitForNo(OPEN);
  await waitFor(`Work on the todo [${ids[1]}] ${TITLES[1]}`);
  expect(model.requests).toEqual([]);
});

test("finished todos are found in Done and Archive, and restored", async () => {
  const { docket, json, ids, openPanel, cursorAt, press, type, waitFor } = await start();
  await docket("done", ids[0], "--evidence", "curl shows the new expiry date");
  await docket("prune", "--all");
  await docket("done", ids[1]);
  await docket("rm", ids[2]);
  await openPanel();
  await press("Tab", "Tab");
  const done = await waitFor(/webhooks.*\[live 0d\][^]*certificate.*\[archived \d{4}-\d\d-\d\d\]/);
  expect(done).not.toContain(TITLES[2]);

  await press("Tab");
  await waitFor(/1 archived · 0 reaped[^]*not yet archived +1[^]*project +api +1[^]*month +\d{4}-\d\d +1/);
  type("certif");
  await cursorAt(TITLES[0]);
  await press("Escape", "Down", "Down", "Enter");
  await waitFor("api ›");
  await press("Right");
  await waitFor(/evidence +curl shows/);
  await press("r");
  await waitFor("Restored");
  expect((await json("show", ids[0])).status).toBe("open");
});

test("projects are capped, filtered and merged, and settings saved", async () => {
  const { docket, json, ids, openPanel, cursorAt, enter, press, type, waitFor } = await start();
  await openPanel();
  await press("BTab", "BTab", "Enter", "c");
  await enter("1");
  await cursorAt("api OVER +2/1 open");
  await press("Down", "Enter", "r");
  await enter("api");
  await waitFor("Merged docs into api");
  expect((await json("show", ids[2])).project).toBe("api");
  await docket("add", "Water the plants");
  await waitFor("(no project)");
  await press("Enter", "f");
  expect(await waitFor(/api ›.*1 of 3/)).not.toContain("Water the plants");

  await press("BTab");
  type("orphan\r");
  await enter("soon");
  await waitFor("must be a number of days");
  await enter("0");
  await waitFor("= 0");
  await press("Escape");
  type("nudge\r");
  await waitFor("plan.nudge = false");
  expect((await docket("config", "get", "plan.nudge")).stdout).toContain("false");
  await press("Tab");
  await cursorAt("⌛");
});

test("another process's changes appear, and cost neither the cursor nor an edit", async () => {
  const { docket, json, ids, openPanel, cursorAt, press, type, waitFor } = await start();
  await openPanel();
  await press("Down");
  await docket("add", "Stop the outage", "--priority", "critical");
  await waitFor("3 of 4");
  await cursorAt(TITLES[1]);

  await press("Enter", "n");
  type("mine");
  await waitFor("mine");
  await docket("note", ids[1], "theirs");
  await docket("done", ids[0]);
  await waitFor("Active 3");
  await press("Escape");
  await waitFor("The notes are not saved");
  type(" too");
  await press("C-s");
  await waitFor("· notes");
  expect((await json("show", ids[1])).notes).toMatch(/^mine too\n\[.*\] theirs$/);

  await press("Enter", "n");
  type(" kept");
  await waitFor("kept");
  await docket("edit", ids[1], "--notes", "rewritten");
  await press("C-s");
  await waitFor("Someone else rewrote the notes");
  expect((await json("show", ids[1])).notes).toBe("rewritten");
  await press("C-s");
  await waitFor("· notes");
  expect((await json("show", ids[1])).notes).toMatch(/theirs kept$/);
});

test("the mouse picks tabs, rows, actions and hints", async () => {
  const { json, ids, openPanel, cursorAt, click, wheel, waitFor, waitForNo } = await start();
  await openPanel();
  await wheel(TITLES[0], "down");
  await cursorAt(TITLES[1]);
  await click(TITLES[2]);
  await cursorAt(TITLES[2]);
  await click(TITLES[2]);
  await click("Complete");
  await waitFor("Completed");
  expect((await json("show", ids[2])).status).toBe("done");
  await click("Done");
  await cursorAt(TITLES[2]);
  await click("esc close");
  await waitForNo(OPEN);
});

test("the panel steps aside for a dialog, and comes back as it was", async () => {
  const { model, docket, ids, submit, openPanel, cursorAt, press, waitFor } = await start();
  await docket("done", ids[0]);
  await docket("prune", "--all");
  const reply = Promise.withResolvers();
  model.push(() => reply.promise);
  await submit("clean up");
  await openPanel();
  await press("Down");
  await cursorAt(TITLES[2]);
  reply.resolve(call("todo", { action: "prune", hard: true, confirm: true, all: true }));
  expect(await waitFor("for good?")).not.toContain(OPEN);
  await press("Escape");
  await cursorAt(TITLES[2]);
});

test("a store that cannot be read is explained, and the panel recovers with it", async () => {
  const { sandbox, openPanel, cursorAt, waitFor } = await start();
  await openPanel();
  const path = join(sandbox.store, "todo.json");
  const saved = readFileSync(path, "utf8");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(saved), version: 99 }));
  await waitFor("Upgrade");
  writeFileSync(path, saved);
  expect(await cursorAt(TITLES[0])).not.toContain("Upgrade");
});

test("/todo completes verbs and ids, and with a verb prints", async () => {
  const { json, ids, submit, press, type, waitFor } = await start();
  await submit("/todo list");
  await waitFor(new RegExp(`${ids[0]} +○ +med +\\w+ +api +${TITLES[0]}`));
  type("/todo par");
  await waitFor("Set todos aside");
  await press("Tab");
  type(` ${ids[1].slice(0, 9)}`);
  await waitFor(new RegExp(`→ ${ids[1]} +${TITLES[1]}`));
  await press("Tab", "Enter");
  await waitFor("Parked");
  expect((await json("show", ids[1])).status).toBe("parked");
});

test("a tool call takes two lines until it is expanded", async () => {
  const { model, ids, submit, press, waitFor } = await start({ rows: 50 });
  model.push(
    call("todo", { action: "add", title: "Check the budget", notes: "Ask finance" }),
    call("todo", { action: "get", id: ids[0] }),
    call("todo", { action: "complete", id: "td-missing" }),
    "All set.",
  );
  await submit("go");
  const compact = await waitFor("All set.");
  expect(compact).toMatch(/● todo add\n +Added \[td-\w+\] Check the budget\n\n/);
  expect(compact).toMatch(/● todo get td-\w+\n.*Renew the certificate \+\d lines \(ctrl\+o\)\n\n/);
  expect(compact).toContain('Failed: No todo has the id "td-missing".');
  await press("C-o");
  await waitFor(/notes: Ask finance[^]*priority: med/);
});

test("a plan's rows keep their warnings in sight, and the panel opens whole over its widget", async () => {
  const { model, submit, openPanel, press, waitFor } = await start();
  const steps = Array.from({ length: 12 }, (_, index) => ({ title: `Step ${index + 1}` }));
  model.push(
    call("plan", { action: "write", steps }),
    call("plan", { action: "write", steps: steps.slice(1) }),
    "Ready?",
  );
  await submit("go");
  expect(await waitFor("Ready?")).toMatch(
    /● plan write 11 steps\n.*0\/11 done.*\n +Warning: 1 unfinished step dropped/,
  );
  await openPanel();
  expect(await waitFor("esc close")).not.toContain("Step 2");
  await press("Escape");
  await waitFor("Step 2");
});
