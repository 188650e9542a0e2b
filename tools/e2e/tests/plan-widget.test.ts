import { createWorld, planCall } from "../src";

const { load, update, finish, write } = planCall;
const markdown = "# Spring\n## Bed\n- [x] Weed\n- [ ] Dig\n- [ ] Rake\n## Shop\n- [ ] Buy peas";

test.each(["fullscreen", "regular"])("in %s mode the widget follows the plan, folds, and leaves", async (mode) => {
  const { model, openPi } = await createWorld();
  const pi = await openPi({ mode, rows: 30 });
  model.push(load({ markdown }), update({ id: "bed:dig", status: "in_progress", activeForm: "Digging" }), "Started.");
  await pi.submit("begin");
  expect(await pi.waitFor("⏵ Digging")).toMatch(
    /▾ Spring .* 1\/4 .*\n +▾ Bed 1\/3\n +✓ Weed\n +⏵ Digging\n +○ Rake\n +▾ Shop 0\/1/,
  );
  await pi.waitFor("Started.");

  await pi.press("M-o");
  await pi.waitFor(/▸ Bed 1\/3\n +⏵ Digging\n +▸ Shop 0\/1/);
  if (mode === "fullscreen") await pi.click("▸ Shop");
  else await pi.submit("/tasks expand Shop");
  await pi.waitFor(/▸ Bed.*\n.*\n +▾ Shop 0\/1\n +○ Buy peas/);
  await pi.submit("/reload");
  await pi.waitFor(/Reloaded.*▸ Bed.*▾ Shop/s);
  await pi.press("M-t");
  await pi.waitFor("▸ Spring");
  await pi.waitForNo("▾ Shop");

  model.push(finish("bed:dig", "bed:rake", "shop:buy-peas"), "Over.");
  await pi.submit("finish");
  await pi.waitFor("Over.");
  await pi.waitForNo("▸ Spring");
});

test("23 wide steps stay bounded on a short, narrow terminal", async () => {
  const { model, openPi } = await createWorld();
  const pi = await openPi({ mode: "regular" });
  const steps = Array.from({ length: 23 }, (_, index) => ({
    title: `${index} ${"図".repeat(60)}🎉`,
    group: "組".repeat(60),
  }));
  model.push(write(...steps), update({ id: 20, status: "in_progress" }), "Started.");
  await pi.submit("begin");
  await pi.waitFor(/⏵ 20 19 図.*\+18 more/s);
  pi.resize(22, 12);
  await pi.waitFor(/▾ Plan 0\/23\n +▾ 組.*\n +⏵ 20 19 図.*\n +\+22 more/);
  expect(pi.isRunning()).toBe(true);
});

test("a step is completed from a word of its title, which is shown beside it", async () => {
  const { model, openPi } = await createWorld();
  const pi = await openPi({ mode: "regular" });
  model.push(write("Dig the bed", "Buy peas"), "Planned.");
  await pi.submit("begin");
  await pi.waitFor("Planned.");
  pi.type("/tasks done PEA");
  expect(await pi.waitFor(/→ 2 +Buy peas/)).not.toMatch(/1 {3,}Dig/);
});
