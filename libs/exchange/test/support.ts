import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bind, openBacklog } from "@pi-docket/backlog";
import { scratch } from "@pi-docket/e2e";
import { exportFile, exportTodos, importFile, importTodos } from "../src";

export const NOW = new Date("2027-01-03T00:00:00.000Z");

/** A new backlog that also imports and exports, as the library's does. */
export function open(given = {}) {
  const options = { clock: () => NOW, dir: join(scratch(), "store"), ...given };
  return {
    dir: options.dir,
    ...openBacklog(options),
    ...bind({ exportFile, exportTodos, importFile, importTodos }, options),
  };
}

/** A new folder with these files, by their paths. */
export function folderWith(files) {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export const byTitle = ({ todos }) => Object.fromEntries(todos.map((todo) => [todo.title, todo]));
export const titlesOf = ({ todos }) => todos.map(({ title }) => title).sort();
export const readyIn = (backlog) => titlesOf(backlog.list({ status: "ready", limit: Infinity }));
export const refusal = (code, text) => expect.objectContaining({ code, message: expect.stringContaining(text) });

/** Each todo as a line: its status, its title under its parent's, and what blocks it. */
export function outlineOf({ todos }) {
  const titles = new Map(todos.map(({ id, title }) => [id, title]));
  const titleOf = (id) => titles.get(id) ?? "?";
  return todos.map(({ status, title, parent, blockedBy }) => {
    const after = blockedBy ? ` after ${blockedBy.map(titleOf).join(", ")}` : "";
    return `${status}: ${parent ? `${titleOf(parent)} > ` : ""}${title}${after}`;
  });
}
