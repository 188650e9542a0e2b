import { resolveConfig, withSetting } from "@pi-docket/domain";
import { open } from "../test/support";

const NAME = "todo.config.json";
const defaults = resolveConfig();
function withConfig(content) {
  const opened = open();
  opened.write(NAME, content);
  return opened;
}

test("a partial config changes only what it names, and is never rewritten by reading", () => {
  const content = '\ufeff// no reaping\r\n{ "reap": { "policy": {} }, "prune": { "defaultAgeDays": "30d" }, }';
  const { store, put, text } = withConfig(content);
  put("a");
  expect(store.config()).toMatchObject({ config: { prune: { defaultAgeDays: 30, hardAgeDays: 180 } } });
  expect(store.config().config.reap).toEqual({ ...defaults.reap, policy: {} });
  expect(text(NAME)).toBe(content);
});

test.each([
  ['{"reep":{"policy":{}}}', "Did you mean reap?"],
  ['{"prune":{"defaultAgeDay":30}}', "Did you mean defaultAgeDays?"],
  ['{"prune":{"defaultAgeDays":"soon"}}', "prune.defaultAgeDays must be a number of days"],
  ['{"prune":{"defaultAgeDays":null}}', "must be a number of days, such as 30 or 30d, not null"],
  ['{"version":2}', "newer"],
  ['{\n"prune": {', "line 2"],
  ["", "not JSON"],
  ["[".repeat(20_000), "nested too deeply"],
  ["[]", "must be an object"],
])("mistake %# is an error that names the file and the cause", (content, cause) => {
  const { store, path } = withConfig(content);
  const { config, error } = store.config();
  expect([config, error.code]).toEqual([defaults, "CONFIG"]);
  expect(error.message).toContain(path(NAME));
  expect(error.message).toContain(cause);
});

test("an edit takes effect at the next read", () => {
  const { store, write } = withConfig("{");
  expect(store.config().error).toBeDefined();
  write(NAME, '{"health":{"parkedMax":3}}');
  expect(store.config().error).toBeUndefined();
  expect(store.config().config.health.parkedMax).toBe(3);
});

test("setting a value can mend it, and keeps unknown keys", () => {
  const { store, text } = withConfig('{"myTool":1,"health":{"parkedMax":"many"}}');
  store.updateConfig((saved) => withSetting(saved, "health.parkedMax", "4"));
  expect(JSON.parse(text(NAME))).toMatchObject({ version: 1, myTool: 1, health: { parkedMax: 4 } });
});

test("a config that Docket writes has the two sections without which armory-todo resets it, and pins no default", () => {
  const { store, text } = open();
  store.updateConfig((saved) => withSetting(saved, "plan.nudge", "false"));
  expect(JSON.parse(text(NAME))).toEqual({ version: 1, plan: { nudge: false }, prune: {}, health: {} });
});

test.each(['{"reap":{"policy":{}}', '[{"reap":{"policy":{}}}]', '{"health":{"parkedMax":"many"}}'])(
  "setting a value does not overwrite %s",
  (content) => {
    const { store, text } = withConfig(content);
    expect(() => store.updateConfig((saved) => withSetting(saved, "prune.hardAgeDays", 9))).toThrow(NAME);
    expect(text(NAME)).toBe(content);
  },
);
