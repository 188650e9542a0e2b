import { scratch } from "@pi-docket/e2e";
import { openBacklog } from ".";

const titlesOf = ({ todos }) => todos.map(({ title }) => title);

test("typed words find a todo by its id, project, tag or priority, and a search does not change", () => {
  const backlog = openBacklog({ dir: scratch() });
  const outage = backlog.add({ title: "Outage", priority: "critical", project: "Härbor", tags: ["ops"] });
  backlog.add({ title: "Harbor ops are critical, see #12" });
  const found = (typed) => titlesOf(backlog.list({ typed }));
  for (const typed of [outage.id, "@harb", "#ops", "!crit", "outage critical harbor"])
    expect(found(typed)).toEqual(["Outage"]);
  for (const typed of ["harbor", "ops", "CRITICAL"]) expect(found(typed)).toHaveLength(2);
  expect(found("#12")).toEqual(["Harbor ops are critical, see #12"]);
  expect(found("outage cal")).toEqual([]);
  expect(backlog.search("critical").total).toBe(1);
});

test("a folded todo hides its parts at every depth, and stands in for them", () => {
  const backlog = openBacklog({ dir: scratch() });
  const [epic, first] = backlog.addMany([{ title: "First" }, { title: "Second" }], { under: { title: "Epic" } });
  const leaf = backlog.add({ title: "Leaf", parent: first.id });
  backlog.add({ title: "Alone", priority: "low" });
  const folding = ({ id }) => backlog.list({ isFolded: (each) => each === id, around: leaf.id });

  expect(titlesOf(folding(first))).toEqual(["Epic", "First", "Second", "Alone"]);
  expect(folding(first)).toMatchObject({ total: 4, position: 1, foldable: [epic.id, first.id], elsewhere: 0 });
  expect(titlesOf(folding(epic))).toEqual(["Epic", "Alone"]);
  expect(folding(epic)).toMatchObject({ position: 0, foldable: [epic.id] });
  expect(folding(leaf)).toMatchObject({ total: 5, position: 2 });
});
