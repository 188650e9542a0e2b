// Programs that change the store's files and take no lock.
import { existsSync, readFileSync, renameSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export function cutShort(path, share) {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  // Truncating can also lengthen a file that was replaced meanwhile, which is damage too.
  if (size) truncateSync(path, Math.floor(size * share));
}

/** Nothing while the file is missing or damaged. */
function readDocument(path) {
  try {
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Opens the file, types a todo with only an id and a title, and saves in place. Tells whether it could. */
export async function editByHand(path, id, pause) {
  const document = readDocument(path);
  if (!document) return false;
  await sleep(pause);
  document.todos.push({ id, title: "Typed by hand" });
  writeFileSync(path, JSON.stringify(document, null, "\t"));
  return true;
}

/** Adds a todo as armory-todo does: with new times, through a temporary file. Tells whether it could. */
export async function addUnlocked(path, id, pause) {
  const document = readDocument(path);
  if (!document) return false;
  await sleep(pause);
  const at = new Date().toISOString();
  document.todos.push({ id, title: "Added without the lock", createdAt: at, updatedAt: at });
  writeFileSync(`${path}.tmp`, JSON.stringify({ ...document, updatedAt: at }, null, 2));
  renameSync(`${path}.tmp`, path);
  return true;
}
