import { blankTodo } from "@pi-docket/domain";
import { projectsOverview, renamedEntry, withCap } from ".";

const now = new Date("2027-01-02T12:00:00Z");
const todo = (project, status = "open") => ({ ...blankTodo("td-1", now.toISOString()), project, status });

test("a project over its cap is marked, and so is a lone todo under a near name", () => {
  const { rows, noProject } = projectsOverview({
    live: [todo("foo-bar"), todo("foo-bar"), todo("foo-bat"), todo("other"), todo("", "parked")],
    archive: { projects: [{ name: "old", total: 3, done: 2 }] },
    registry: [withCap(undefined, "foo-bar", 1, now)],
  });
  expect(rows.map(({ name, total, over, near }) => [name, total, over, near])).toEqual([
    ["foo-bar", 2, true, undefined],
    ["foo-bat", 1, false, "foo-bar"],
    ["other", 1, false, undefined],
    ["old", 2, false, undefined],
  ]);
  expect(noProject).toEqual({ count: 1, open: 0 });
});

test("in a merge the target keeps its cap, even 0, and inherits one only if it has none", () => {
  const capAfter = (target) =>
    renamedEntry(withCap(undefined, "a", 4, now), withCap(undefined, "b", target, now), "b", now).maxOpen;
  expect([9, 0, null].map(capAfter)).toEqual([9, 0, 4]);
});
