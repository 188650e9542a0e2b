import { existsSync, fstatSync, lstatSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { byteLength, TodoError } from "@pi-docket/domain";
import { assertChecklistSize } from "@pi-docket/plan";
import { attempt, decodeText, encodingOf, withFile, writeDurably } from "@pi-docket/storage";

export const MAX_IMPORT_BYTES = 256 << 20;
/** From this size on, reading takes long enough to say so. */
const LARGE_BYTES = 1 << 20;
const CHUNK_BYTES = 1 << 16;
/** No JSON starts like this, with a comment or in a code fence either. */
const MARKDOWN_START = /^\s*[^\s{[/`]/;

type Progress = (text: string) => void;

/** `start` is enough of the input to tell Markdown, whose limit is lower. */
function assertImportSize(bytes: number, start: Uint8Array, name: string): void {
  if (bytes > MAX_IMPORT_BYTES) throw new TodoError("LIMIT", `${name} is larger than the import limit of 256 MB.`);
  const encoding = encodingOf(start);
  if (MARKDOWN_START.test(new TextDecoder(encoding).decode(start.subarray(0, 1000))))
    assertChecklistSize(encoding === "utf-8" ? bytes : bytes / 2);
}

/** The text of an input that is within its limit. */
export function importText(input: string | Uint8Array, name: string, onProgress?: Progress): string {
  const isText = typeof input === "string";
  const size = isText ? byteLength(input) : input.length;
  assertImportSize(size, isText ? Buffer.from(input.slice(0, 1000)) : input, name);
  if (size >= LARGE_BYTES) onProgress?.(`Reading ${Math.round(size / 2 ** 20)} MB…`);
  return isText ? input.replace(/^\ufeff/, "") : decodeText(input, name);
}

/** A file that is too large is refused by its first bytes. A pipe has no size, so it is counted as it comes. */
function readWithinLimit(fd: number, path: string): Buffer {
  const statedSize = fstatSync(fd).size;
  const chunks: Buffer[] = [];
  let size = 0;
  for (;;) {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const chunk = buffer.subarray(0, readSync(fd, buffer));
    if (chunk.length === 0) return Buffer.concat(chunks);
    chunks.push(chunk.length < CHUNK_BYTES ? Buffer.from(chunk) : chunk);
    size += chunk.length;
    assertImportSize(Math.max(size, statedSize), chunks[0] ?? chunk, path);
  }
}

export function readImportText(path: string, onProgress?: Progress): string {
  const bytes = attempt("read", path, () => withFile(path, "r", (fd) => readWithinLimit(fd, path)));
  return importText(bytes, path, onProgress);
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
