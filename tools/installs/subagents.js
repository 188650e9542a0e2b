// Starts a child with the real @tintinweb/pi-subagents, from npm, and looks for it in the parent's widget.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { call, cleanUp, conversationOf, createWorld, planCall, repository, ROOT } from "@pi-docket/e2e";
import { installProject } from "./jobs.js";

after(cleanUp);

const PACKAGE = "@tintinweb/pi-subagents";
const installed = join(await installProject({ [PACKAGE]: "^0.19.0" }), "node_modules", PACKAGE);

for (const inBackground of [false, true]) {
  test(`a child in the ${inBackground ? "background" : "foreground"} shows in its parent's widget`, async () => {
    // A child loads the installed packages, and not the parent's -e.
    const world = await createWorld({ packages: [ROOT, installed] });
    repository(world.sandbox.cwd);
    const seen = Promise.withResolvers();
    const job = { prompt: "Review the diff", description: "Review", subagent_type: "general-purpose" };
    const parentReplies = [
      planCall.write("Delegate", "Merge"),
      call("Agent", { ...job, run_in_background: inBackground }),
    ];
    const childReplies = [
      planCall.write({ title: "Read the diff", status: "in_progress" }, "Report"),
      seen.promise.then(() => planCall.finish(1, 2)),
    ];
    const reply = (request) =>
      (conversationOf(request).includes("Get going") ? parentReplies : childReplies).shift() ?? "ok";
    world.model.push(...Array(20).fill(reply));

    const terminal = await world.openPi({ extensions: [] });
    await terminal.submit("Get going");
    const screen = await terminal.waitFor("↳ pi@main-2 0/2 ⏵ Read the diff");
    console.log(screen);
    assert.match(screen, /○ 1 Delegate/);
    assert.match((await world.docket("agents")).stdout, /started by +pi@main\n/);
    seen.resolve();
    await terminal.waitForNo("↳ pi@main-2");
  });
}
