import fc from "fast-check";
import { loadChecklist, NO_PLAN, planFromWidgetState, ticksToSave, todosFor, updateSteps, withMarks } from ".";
import { parseChecklist } from "./markdown";

const load = (text, plan = NO_PLAN, path = "/p/tasks.md") =>
  loadChecklist(plan, parseChecklist(text), "k", path && { path, name: "tasks.md" });
const update = (plan, ...patches) => updateSteps(plan, patches, { needsEvidence: false, newKey: "k" }).plan;
const statuses = ({ steps }) => steps.map(({ id, status }) => `${id} ${status}`);
function save(plan, text) {
  const saved = ticksToSave(plan, parseChecklist(text));
  return { ...saved, text: withMarks(text, saved.marks) };
}

const TEXT = "# T\n- [ ] A\n- [x] B\n- [ ] C\n";
const worked = update(load(TEXT).plan, { id: "a", status: "done" }, { title: "Extra" });

describe("load", () => {
  test("the same checklist again keeps progress and added steps, and takes the file's new ticks", () => {
    const { plan, dropped } = load("# T\n- [ ] A\n- [ ] B\n- [/] D\n", worked);
    expect(statuses(plan)).toEqual(["a done", "b open", "d in_progress", "1 open"]);
    expect(dropped).toMatchObject([{ title: "C" }]);
  });

  test("another title, or another file with the same title, starts clean", () => {
    for (const { plan } of [load(TEXT.replace("T", "U"), worked), load(TEXT, worked, "/q/tasks.md")])
      expect(statuses(plan)).toEqual(["a open", "b done", "c open"]);
  });

  test("the checklist behind todo-widget's state keeps its 6 of 7, whatever ids the widget made", () => {
    const long = "Move the billing service's nightly export job to the new queue";
    const titles = ["Plan", "Señal única", `${long} in staging`, `${long} in production`, "Test", "Test", `${long}!`];
    const widgetSlug = (text) =>
      text
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, "-")
        .slice(0, 80);
    const tasks = titles.map((title, index) => ({
      id: `move:${widgetSlug(title)}`,
      title,
      state: index === 5 ? "pending" : "done",
    }));
    const taken = planFromWidgetState({ projectTitle: "T", groups: [{ id: "move", title: "Move", tasks }] }, "k");
    const before = update(taken, { title: "Announce", blockedBy: [taken.steps[5].id] });

    const { plan, dropped } = load(`# T\n## Move\n${titles.map((title) => `- [ ] ${title}\n`).join("")}`, before);
    expect(plan.steps.map(({ status }) => status).join(" ")).toBe("done done done done done open done open");
    expect(plan.steps.at(-1).blockedBy).toEqual(["move:test-2"]);
    expect(dropped).toEqual([]);
  });

  test("a text with no steps is refused with the reason", () => {
    expect(() => load("[ ] A\n[ ] B")).toThrow("2 have no bullet");
  });
});

describe("save", () => {
  test("writes our ticks, keeps the file's, and reports what the file cannot show", () => {
    const { text, unsaved, plan } = save(worked, TEXT.replace("[ ] C", "[X] C"));
    expect(text).toBe("# T\n- [x] A\n- [x] B\n- [X] C\n");
    expect(unsaved).toMatchObject([{ title: "Extra" }]);
    expect(save(plan, text).marks.size).toBe(0);
  });

  test("refuses when the file's steps changed, and not when its prose did", () => {
    expect(() => save(worked, `${TEXT}- [ ] D\n`)).toThrow("have changed");
    expect(() => save(worked, TEXT.replace("A", "A!"))).toThrow("have changed");
    expect(save(worked, TEXT.replace("\n", "\n\nSome prose.\n\n")).text).toContain("prose.\n\n- [x] A");
  });

  test("refuses a list of plain bullets, and saves once they have checkboxes", () => {
    const plan = update(load("- Read [the guide](x)\n- B\n").plan, { id: "b", status: "done" });
    expect(() => save(plan, "- Read [the guide](x)\n- B\n")).toThrow("has no checkboxes to tick");
    expect(save(plan, "- [ ] Read [the guide](x)\n- [ ] B\n").text).toBe("- [ ] Read [the guide](x)\n- [x] B\n");
  });

  test("changes nothing but the ticks, in any layout", () => {
    const line = fc.constantFrom(
      "- [ ] a [ ] b",
      "  * [x] é",
      "1. [/] 図",
      "- [-] odd",
      "> - [ ] quoted",
      "\x1b[1m- [ ] bold\u2028x",
      "```",
      "## G",
      "",
      "[ ] loose",
    );
    const text = fc
      .array(fc.tuple(line, fc.constantFrom("\n", "\r\n", "\r")))
      .map((lines) => `- [ ] first\n${lines.flat().join("")}`);
    fc.assert(
      fc.property(text, fc.infiniteStream(fc.constantFrom("open", "in_progress", "done")), (before, wishes) => {
        const loaded = load(before).plan;
        const plan = update(loaded, ...loaded.steps.map(({ id }) => ({ id, status: wishes.next().value })));
        const after = save(plan, before).text;
        expect(statuses(load(after).plan)).toEqual(statuses(plan));
        expect(after.replace(/\[.\]/g, "[]")).toBe(before.replace(/\[.\]/g, "[]"));
      }),
      { seed: 1 },
    );
  });
});

test("steps become todos with stable ids, their blockers, and a long title in the notes", () => {
  const long = "word ".repeat(40).trim();
  const plan = update(
    load(`# T\n## G\n- [x] A\n- [ ] B\n- [ ] ${long}`).plan,
    { id: "g:b", notes: "n" },
    { title: "C", blockedBy: ["g:a", "g:b"] },
  );
  const todos = todosFor(plan, plan.steps.slice(1));
  expect(todos).toMatchObject([
    { title: "B", notes: "n\n\nPlan: T\nGroup: G" },
    { notes: expect.stringContaining(long) },
    { blockedBy: [todos[0].id] },
  ]);
  expect(todos[1].title.length).toBeLessThanOrEqual(120);
  expect(todosFor({ ...plan, key: "other" }, plan.steps.slice(1))[0].id).not.toBe(todos[0].id);
});

describe("a checklist's own numbers", () => {
  const kiro = load(
    "- [ ] 1. Set up\n- [ ] 2. Model\n- [ ] 2.1 Types\n- [ ]* 2.10 Tests\n- [ ] **T7** Ship\n- [ ] 9 a\n- [ ] 9 b\n",
  ).plan;

  test("name its steps and their blockers", () => {
    const plan = update(
      kiro,
      { id: "1", status: "done" },
      { id: "2.1", status: "in_progress" },
      { id: "t7", blockedBy: ["2.10"] },
    );
    expect(plan.steps.slice(0, 5)).toMatchObject([
      { status: "done" },
      { status: "open" },
      { status: "in_progress" },
      { status: "open" },
      { blockedBy: ["2-10-tests"] },
    ]);
  });

  test("name nothing when two share one, and are never given to an added step", () => {
    expect(() => update(kiro, { id: "9", status: "done" })).toThrow(
      'no step "9". Unfinished: 1, 2, 2.1, 2.10, T7 and 2 more.',
    );
    expect(update(kiro, { title: "Extra" }).steps.at(-1).id).toBe("10");
  });
});

test("starting a step by its title changes it, and an open one of the same title is added", () => {
  const { plan } = load(TEXT);
  expect(statuses(update(plan, { title: "C", status: "in_progress" }))).toEqual(["a open", "b done", "c in_progress"]);
  expect(statuses(update(plan, { title: "C" }, { title: "B", status: "in_progress" })).slice(3)).toEqual([
    "1 open",
    "2 in_progress",
  ]);
});
