// Copies of what is no longer in the store, each named by its kind and its time.
import { chmodSync, linkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { plural, type Todo } from "@pi-docket/domain";
import { attempt, FILE_MODE, ifPossible, listFolder, readFile, removeFile, syncFolder } from "../files";
import type { Folder } from "../folder";
import { serialize } from "../layout";
import { writeDurably } from "../staged-file";
import type { Transaction } from "../transaction";

type Kind = "bad" | "conflict" | "overwritten" | "undone" | "vanished";

const MAX_COPIES = 10;

const prefixOf = (path: string, kind: Kind) => `${path}.${kind}-`;

/** The side files of one kind that belong to the file at `path`, oldest first. */
export function sideFiles(path: string, kind: Kind): string[] {
  const prefix = prefixOf(path, kind);
  return listFolder(dirname(prefix))
    .filter((name) => name.startsWith(basename(prefix)))
    .map((name) => Number(name.slice(basename(prefix).length)))
    .filter(Number.isSafeInteger)
    .sort((a, b) => a - b)
    .map((time) => prefix + time);
}

/** A name that sorts after `last`, even if the clock has gone back. */
function nextName(path: string, kind: Kind, last = ""): string {
  const prefix = prefixOf(path, kind);
  return prefix + Math.max(Date.now(), Number(last.slice(prefix.length)) + 1);
}

/** Keeps `content` beside `path`, and returns the copy's name. A repair that is repeated makes one copy. */
export function keepContent(path: string, kind: Kind, content: Buffer): string {
  const last = sideFiles(path, kind).at(-1);
  if (last && readFile(last)?.bytes.equals(content)) return last;
  const copy = nextName(path, kind, last);
  writeDurably(copy, content);
  return copy;
}

const inodeOf = (path: string) => attempt("read", path, () => statSync(path, { throwIfNoEntry: false })?.ino);

/**
 * Keeps the file at `source` beside `path`, and returns its new name. Where it can, that is a second name for the
 * same file, so that what a program is still writing to it arrives there too.
 */
export function keepFile(path: string, kind: Kind, source: string): string {
  const last = sideFiles(path, kind).at(-1);
  if (last && inodeOf(last) === inodeOf(source)) return last;
  const name = nextName(path, kind, last);
  const isLinked = ifPossible(() => attempt("write", name, () => linkSync(realpathSync(source), name)));
  if (!isLinked) return keepContent(path, kind, readFile(source)?.bytes ?? Buffer.alloc(0));
  ifPossible(() => attempt("write", name, () => chmodSync(name, FILE_MODE)));
  attempt("write", name, () => syncFolder(dirname(name)));
  return name;
}

/** Keeps todos that left the store other than by prune, reap or hard prune. */
export function keepRemoved(
  { documents, notices }: Folder,
  todos: readonly Todo[],
  removal?: Transaction["removal"],
): void {
  if (todos.length === 0) return;
  const { path, collection } = documents.live;
  const kind = removal === "undone" ? "undone" : "vanished";
  const copy = keepContent(path, kind, serialize(collection, { version: collection.version }, todos));
  if (!removal)
    notices.raise({
      text: `${plural(todos.length, "todo")} vanished from the store, and ${copy} has a copy.`,
      command: ["doctor", "--repair"],
    });
  for (const old of sideFiles(path, kind).slice(0, -MAX_COPIES)) removeFile(old);
}
