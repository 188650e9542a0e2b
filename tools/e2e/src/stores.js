import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./cleanup.js";
import { fixture } from "./paths.js";

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** A copy of one of armory-todo's stores: `v1`, `v2` or `v3`. */
export function armoryStore(version, dir = scratch()) {
  cpSync(fixture(`armory/${version}`), dir, { recursive: true });
  return dir;
}

/** Writes `todo.json`, or another store file, as another program would. Each record needs only what matters about it. */
export function writeTodos(dir, records, file = "todo.json") {
  const at = new Date().toISOString();
  const blank = {
    notes: "",
    project: "",
    tags: [],
    priority: "med",
    status: "open",
    source: "",
    createdAt: at,
    updatedAt: at,
    closedAt: null,
  };
  const todos = records.map((record, index) => ({
    id: `td-${file.length}x${index}`,
    title: `Todo ${index}`,
    ...blank,
    ...record,
  }));
  writeFileSync(join(dir, file), `${JSON.stringify({ version: 3, updatedAt: at, todos }, null, 2)}\n`);
  return todos;
}

/** The content of every file in a folder and below it, by name. */
export const filesIn = (dir) =>
  Object.fromEntries(
    readdirSync(dir, { recursive: true })
      .filter((name) => statSync(join(dir, name)).isFile())
      .map((name) => [name, readFileSync(join(dir, name), "utf8")]),
  );

export const filesHolding = (dir, text) =>
  Object.entries(filesIn(dir)).flatMap(([name, content]) => (content.includes(text) ? [name] : []));
