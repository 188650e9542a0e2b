import { findSetting, listSettings, resolveConfig, settingText, withSetting } from ".";

test("a partial config keeps what it says, and gets the rest from the defaults", () => {
  const config = resolveConfig({ reap: { policy: {} }, health: { parkedMax: "12" } });
  expect(config.reap).toEqual({ orphanFlagAfterDays: 14, policy: {} });
  expect(config.health).toMatchObject({ parkedMax: 12, activeMaxOpen: 15 });
});

test.each([
  [{ reap: { polcy: {} } }, "There is no setting reap.polcy. Did you mean policy?"],
  [{ Reap: {} }, "Did you mean reap?"],
  [{ "prune.defaultAgeDays": 30 }, "There is no setting"],
  [{ prune: { defaultAgeDays: -1 } }, "prune.defaultAgeDays must be a number of days"],
  [{ prune: { statuses: ["open"] } }, "Use one of: done, cancelled"],
  [{ reap: { policy: { ci: { reapAfterDays: 1, reapTo: "done" } } } }, "reap.policy.ci.reapTo"],
  [{ reap: { policy: { ci: {} } } }, "reap.policy.ci.reapAfterDays"],
  [{ reap: null }, "reap must be an object"],
  [{ version: 2 }, "newer"],
])("%j is refused", (saved, message) => {
  expect(() => resolveConfig(saved)).toThrow(message);
});

test("changing one setting leaves the others, and unknown keys, as they were saved", () => {
  const saved = { theme: "plum", prune: { hardAgeDays: 90, comment: "keep" } };
  expect(withSetting(saved, "prune.defaultAgeDays", "30d")).toEqual({
    version: 1,
    theme: "plum",
    prune: { ...saved.prune, defaultAgeDays: 30 },
  });
});

test("a source joins the reap policy beside the default one, and can be turned off", () => {
  const saved = withSetting({}, "reap.policy.ci.example.reapAfterDays", "5");
  expect(Object.keys(resolveConfig(saved).reap.policy)).toEqual(["armory-fleet", "ci.example"]);
  const config = resolveConfig(withSetting(saved, "reap.policy.armory-fleet.reapAfterDays", "off"));
  expect(config.reap.policy).toEqual({ "ci.example": { reapAfterDays: 5, reapTo: "cancelled" } });
  expect(findSetting(config, "reap.policy.armory-fleet.reapAfterDays").value).toBe("off");
});

test("every setting takes back the text that it is shown as", () => {
  const config = resolveConfig();
  for (const { key, value } of listSettings(config))
    expect(resolveConfig(withSetting({}, key, settingText(value)))).toEqual(config);
});
