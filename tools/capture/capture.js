// Runs real pi in tmux, on a sample backlog and a scripted model, and saves its screen in docs/images. Build first.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, cleanUp, createWorld, ROOT } from "@pi-docket/e2e";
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

/** Saves the screen from the line that has `top`, once it has `ready`. */
async function capture({ name, theme, columns, rows, top, ready }, act) {
  const world = await createWorld({ settings: { theme } });
  const cwd = join(world.sandbox.home, "harbor-api");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "deliver.ts"), "export const deliver = (hook) => post(hook).catch(() => {});\n");
  fillSample(world.sandbox.store);
  world.model.push(...REPLIES);
  const terminal = await world.openPi({ cwd, columns, rows });
  await act(terminal);
  const firstRow = (await terminal.waitFor(ready)).split("\n").findIndex((line) => line.includes(top));
  writeFileSync(
    join(IMAGES, `${name}.svg`),
    screenToSvg(terminal.screen({ colors: true }), { columns, theme, firstRow }),
  );
  await cleanUp();
}

const isIdle = (screen) => screen.includes(REPLIES.at(-1)) && !screen.includes("Working");

mkdirSync(IMAGES, { recursive: true });
try {
  for (const theme of ["dark", "light"]) {
    const panel = { name: `panel-${theme}`, theme, columns: 134, rows: 32, top: "╭", ready: "esc close" };
    await capture(panel, (terminal) => terminal.submit("/todo"));
    const plan = { name: `plan-${theme}`, theme, columns: 88, rows: 38, top: "plan write", ready: isIdle };
    await capture(plan, (terminal) => terminal.submit(REQUEST));
  }
} finally {
  await cleanUp();
}
