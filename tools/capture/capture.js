// Runs real pi in tmux, on a sample backlog and a scripted model, and saves its screen in docs/images. Build first.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, cleanUp, createWorld, git, readJson, repository, ROOT } from "@pi-docket/e2e";
import { fillSample } from "./sample.js";
import { screenToSvg } from "./svg.js";

const IMAGES = join(ROOT, "docs/images");
const REQUEST = "Retry failed webhooks with backoff";

const step = (group, title, rest) => ({ group, title, ...rest });
const REPLIES = [
  call("plan", {
    action: "write",
    steps: [
      step("Delivery", "Find where a failed delivery is dropped"),
      step("Delivery", "Add the retry schedule", { activeForm: "Adding the retry schedule" }),
      step("Delivery", "Move exhausted deliveries to dead_letters", { blockedBy: ["2"] }),
      step("Checks", "Test a receiver that fails twice", { blockedBy: ["2"] }),
      step("Checks", "Update the webhook guide"),
    ],
  }),
  call("read", { path: "deliver.ts" }),
  call("plan", {
    action: "update",
    steps: [
      { id: "1", status: "done", evidence: "deliver.ts:1 catches the error and returns" },
      { id: "2", status: "in_progress" },
    ],
  }),
  call("todo", { action: "add", title: "Log why a delivery failed", project: "harbor-api" }),
  "Should a 410 response stop the retries at once?",
];

/** A repository with the sample backlog. */
async function sampleWorld(theme) {
  const world = await createWorld({ settings: { theme } });
  const cwd = repository(join(world.sandbox.home, "harbor-api"));
  writeFileSync(join(cwd, "deliver.ts"), "export const deliver = (hook) => post(hook).catch(() => {});\n");
  fillSample(world.sandbox.store);
  return { ...world, cwd };
}

/** Starts pi in a worktree of its own, where it claims a todo and works through the first `done` steps. */
async function startAgent(world, branch, title, steps, done) {
  const cwd = join(world.sandbox.home, branch);
  git(world.cwd, "worktree", "add", "-b", branch, cwd);
  const { id } = readJson(world.sandbox.store, "todo.json").todos.find((todo) => todo.title === title);
  const finished = done.map((evidence, index) => ({ id: String(index + 1), status: "done", evidence }));
  world.model.push(
    call("todo", { action: "start", id }),
    call("plan", { action: "write", steps: steps.map((each) => ({ title: each })) }),
    call("plan", { action: "update", steps: [...finished, { id: String(done.length + 1), status: "in_progress" }] }),
    "Shall I go on?",
  );
  const agent = await world.startPi({ cwd });
  await agent.prompt("Take it");
}

async function startAgents(world) {
  const cards = ["List the stored cards", "Ask for the transfer", "Map the new tokens", "Charge a test card"];
  await startAgent(world, "saved-cards", "Copy the saved cards", cards, [
    "4,210 rows in cards",
    "ticket 8812 accepted",
  ]);
  const pages = ["Add the cursor column", "Page the query", "Update the client"];
  await startAgent(world, "paging", "Paginate the invoices endpoint", pages, ["migration 0042 ran"]);
}

/** Saves the screen from the line that has `top`, once it has `ready`. */
async function capture(terminal, { name, theme, columns, top = "╭", ready }) {
  const firstRow = (await terminal.waitFor(ready)).split("\n").findIndex((line) => line.includes(top));
  const picture = screenToSvg(terminal.screen({ colors: true }), { columns, theme, firstRow });
  writeFileSync(join(IMAGES, `${name}-${theme}.svg`), picture);
}

async function capturePanel(theme) {
  const world = await sampleWorld(theme);
  await startAgents(world);
  const terminal = await world.openPi({ cwd: world.cwd, columns: 134, rows: 32 });
  await terminal.submit("/todo");
  await capture(terminal, { name: "panel", theme, columns: 134, ready: "kite-app" });

  await terminal.press("BTab", "BTab", "BTab", "Down", "Down", "Down");
  await capture(terminal, { name: "agents", theme, columns: 134, ready: "Charge a test card" });

  terminal.resize(80, 24);
  await terminal.press("Tab", "Tab", "Tab", "Down", "Down", "Left", "Down", "Space", "Space", "Space");
  await capture(terminal, { name: "triage", theme, columns: 80, ready: /3 selected[^]*╰─{78}╯/ });
}

async function capturePlan(theme) {
  const world = await sampleWorld(theme);
  world.model.push(...REPLIES);
  const terminal = await world.openPi({ cwd: world.cwd, columns: 88, rows: 38 });
  await terminal.submit(REQUEST);
  const isIdle = (screen) => screen.includes(REPLIES.at(-1)) && !screen.includes("Working");
  await capture(terminal, { name: "plan", theme, columns: 88, top: "plan write", ready: isIdle });
}

mkdirSync(IMAGES, { recursive: true });
for (const theme of ["dark", "light"]) {
  await capturePanel(theme).finally(cleanUp);
  await capturePlan(theme).finally(cleanUp);
}
