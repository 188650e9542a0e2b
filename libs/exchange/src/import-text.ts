import { fstatSync, readSync } from "node:fs";
import { byteLength, TodoError } from "@pi-docket/domain";
import { assertChecklistSize } from "@pi-docket/plan";
import { attempt, decodeText, encodingOf, withFile } from "@pi-docket/storage";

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
