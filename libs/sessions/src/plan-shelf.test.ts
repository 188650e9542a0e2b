import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NO_PLAN } from "@pi-docket/plan";
import { PlanShelf } from "./plan-shelf";

let dir, shelves;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), "shelf-"));
  shelves = [];
});
afterEach(() => {
  for (const shelf of shelves) shelf.close();
  rmSync(dir, { recursive: true });
});

const open = (session) => shelves[shelves.push(new PlanShelf(dir, "/tree", session)) - 1];
const planOf = (key, title) => ({ ...NO_PLAN, key, title, steps: [{ id: "1", title: "A", status: "open" }] });
const files = () =>
  readdirSync(dir, { recursive: true })
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(dir, name));
function leave(plan) {
  const shelf = open(plan.key);
  shelf.keep(plan);
  shelf.close();
}

test("a session with no plan writes nothing", () => {
  const shelf = open("a");
  shelf.reclaim();
  shelf.keep(NO_PLAN);
  expect([shelf.take(), readdirSync(dir)]).toEqual([undefined, []]);
});

test("each plan that was left goes to one session, the newest first", () => {
  leave(planOf("old", "Old"));
  utimesSync(files()[0], 1, 1);
  leave(planOf("new", "New"));
  expect(["x", "y", "z"].map((session) => open(session).take()?.title)).toEqual(["New", "Old", undefined]);
});

test("a session that comes back holds its plan again, against its own twin too", () => {
  leave(planOf("a", "Mine"));
  const back = open("a");
  back.reclaim();
  open("a").keep(NO_PLAN);
  expect(open("b").peek()).toBeUndefined();
  back.close();
  expect(open("b").peek().title).toBe("Mine");
});

test("untitled plans do not pile up, and titled ones stay", () => {
  leave(planOf("titled", "Kept"));
  for (let index = 0; index < 15; index++) leave(planOf(`untitled ${index}`));
  expect(files()).toHaveLength(11);
  expect(open("x").peek(({ title }) => title).title).toBe("Kept");
});

test("a damaged file is passed over and left in place", () => {
  leave(planOf("a", "Broken"));
  writeFileSync(files()[0], "{");
  leave(planOf("b", "Sound"));
  expect(["x", "y"].map((session) => open(session).take()?.title)).toEqual(["Sound", undefined]);
  expect(files()).toHaveLength(2);
});
