import { blankTodo, daysAgo, resolveConfig } from "@pi-docket/domain";
import { hardPruneScope, healthReport, orphanTest, selectForHardPrune, selectForPrune, selectForReap } from ".";

const now = new Date("2027-01-02T12:00:00Z");
const config = resolveConfig();
const aged = (id, days, fields) => ({ ...blankTodo(id, daysAgo(days, now)), ...fields });
const ids = (todos) => todos.map(({ id }) => id);

test("prune takes finished todos by age, and one with no closedAt ages from its last change", () => {
  const live = [aged("old", 8, { status: "done" }), aged("fresh", 1, { status: "cancelled" }), aged("open", 99)];
  expect(ids(selectForPrune(live, config, now))).toEqual(["old"]);
  expect(ids(selectForPrune(live, config, now, { all: true }))).toEqual(["old", "fresh"]);
  expect(selectForPrune(live, resolveConfig({ prune: { statuses: ["cancelled"] } }), now)).toEqual([]);
});

test("reap takes stale active todos of exactly a policy's source; other stale ones are only orphans", () => {
  const fleet = { source: "armory-fleet" };
  const live = [
    aged("stale", 20, fleet),
    aged("fresh", 1, fleet),
    aged("parked", 20, { ...fleet, status: "parked" }),
    aged("near", 20, { source: "armory-fleet-2" }),
    aged("builtin", 20, { source: "constructor" }),
  ];
  expect(ids(selectForReap(live, config, now))).toEqual(["stale"]);
  expect(ids(live.filter(orphanTest(config, now)))).toEqual(["near", "builtin"]);
});

describe("hard prune", () => {
  const archive = [
    aged("old", 200, { project: "a", tags: ["x"] }),
    aged("older", 300, { project: "b" }),
    aged("new", 10),
  ];
  const taken = (input) => ids(selectForHardPrune(archive, hardPruneScope(input, config), now));

  test.each([
    [{}, ["old", "older"]],
    [{ olderThan: "" }, ["old", "older"]],
    [{ olderThan: "250d" }, ["older"]],
    [{ all: true }, ["old", "older", "new"]],
    [{ project: "b" }, ["older"]],
    [{ tags: ["x"] }, ["old"]],
    [{ box: "parked" }, []],
  ])("%j takes %j", (input, expected) => {
    expect(taken(input)).toEqual(expected);
  });

  test.each([
    [{ box: "archvie" }, "Use one of: archive, parked, active"],
    [{ olderThan: "half a year" }, "must be a number of days"],
    [{ olderThan: 0 }, "Say all"],
    [{ olderThan: 5, all: true }, "not both"],
    [{ projcet: "a" }, "Did you mean project?"],
    [{ tags: [""] }, "blank"],
  ])("%j is refused", (input, message) => {
    expect(() => taken(input)).toThrow(message);
  });
});

test("health says one day in the singular", () => {
  const state = { live: [aged("idle", 2)], archive: { total: 0, projects: [], closedBefore: () => 0 }, registry: [] };
  const { suggestions } = healthReport(state, resolveConfig({ health: { activeStaleDays: 1 } }), now);
  expect(suggestions.map(({ text }) => text)).toEqual(["1 open todo untouched for 1 day: park the oldest."]);
});
