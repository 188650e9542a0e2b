import { mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";

const filesIn = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(dir, join(entry.parentPath, entry.name)));

/**
 * Moves a finished build into `target`, one whole file at a time and `last` last, and then removes older code. So a
 * build that is killed, or two that run at once, never leave `last` without the files that it needs.
 */
export function moveInto(target, built, last) {
  const files = filesIn(built);
  for (const file of [...files.filter((file) => file !== last), last]) {
    mkdirSync(dirname(join(target, file)), { recursive: true });
    renameSync(join(built, file), join(target, file));
  }
  const stale = filesIn(target).filter((file) => /\.c?js$/.test(file) && !files.includes(file));
  for (const file of stale) rmSync(join(target, file), { force: true });
}
