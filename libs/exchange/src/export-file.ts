import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { TodoError } from "@pi-docket/domain";
import { attempt, writeDurably } from "@pi-docket/storage";

const realPath = (path: string): string =>
  existsSync(path) || path === dirname(path)
    ? realpathSync.native(path)
    : join(realPath(dirname(path)), basename(path));

/** The store's files may be links to somewhere else, and so may its folder. */
function belongsToStore(path: string, storeDir: string): boolean {
  const target = realPath(path);
  const files = existsSync(storeDir) ? readdirSync(storeDir) : [];
  return dirname(target) === realPath(storeDir) || files.some((name) => realPath(join(storeDir, name)) === target);
}

export function writeExportFile(path: string, text: string, { storeDir, force }: { storeDir: string; force: boolean }) {
  const refuse = (reason: string) => new TodoError("INVALID", `${path} ${reason}`);
  attempt("write", path, () => {
    if (belongsToStore(path, storeDir)) throw refuse("is in the store. Export to another folder.");
    if (!lstatSync(path, { throwIfNoEntry: false })) return;
    const existing = statSync(path, { throwIfNoEntry: false });
    if (!existing?.isFile()) throw refuse("is not a regular file. Name the file to write.");
    if (existing.size > 0 && !force) throw refuse("already exists. Use force to replace it.");
  });
  writeDurably(path, text);
}
