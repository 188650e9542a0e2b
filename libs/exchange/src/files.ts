import {
  closeSync,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { TodoError } from "@pi-docket/domain";
import { attempt, writeDurably } from "@pi-docket/storage";

export const MAX_IMPORT_BYTES = 256 << 20;

export function assertImportSize(bytes: number, name: string): void {
  if (bytes > MAX_IMPORT_BYTES) throw new TodoError("LIMIT", `${name} is larger than the import limit of 256 MB.`);
}

/** A file that is too large is refused unread. A pipe has no size, so it is counted as it comes. */
export function readImportFile(path: string): Buffer {
  return attempt("read", path, () => {
    const fd = openSync(path, "r");
    try {
      assertImportSize(fstatSync(fd).size, path);
      const chunks: Buffer[] = [];
      const buffer = Buffer.alloc(1 << 20);
      for (let size = 0, count; (count = readSync(fd, buffer)) > 0;) {
        assertImportSize((size += count), path);
        chunks.push(Buffer.from(buffer.subarray(0, count)));
      }
      return Buffer.concat(chunks);
    } finally {
      closeSync(fd);
    }
  });
}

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
