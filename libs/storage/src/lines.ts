import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { attempt } from "./files";

const NEWLINE = 0x0a;
const FIRST_CHUNK = 2 << 10;
const LARGEST_CHUNK = 4 << 20;

/** False for a last line that was cut short. */
export const isWhole = (line: Buffer): boolean => line.at(-1) === NEWLINE;

function* chunksBackwards(path: string): Generator<Buffer> {
  if (!existsSync(path)) return;
  const fd = attempt("read", path, () => openSync(path, "r"));
  try {
    let end = fstatSync(fd).size;
    for (let length = FIRST_CHUNK; end > 0; length = Math.min(length * 8, LARGEST_CHUNK)) {
      const chunk = Buffer.alloc(Math.min(length, end));
      end -= chunk.length;
      attempt("read", path, () => readSync(fd, chunk, 0, chunk.length, end));
      yield chunk;
    }
  } finally {
    closeSync(fd);
  }
}

/** A file's lines with their line breaks, last first. It reads only as far back as it is asked to. */
export function* linesBackwards(path: string): Generator<Buffer> {
  let parts: Buffer[] = [];
  for (const chunk of chunksBackwards(path)) {
    let end = chunk.length;
    for (let at = chunk.lastIndexOf(NEWLINE); at >= 0; at = at === 0 ? -1 : chunk.lastIndexOf(NEWLINE, at - 1)) {
      const line = Buffer.concat([chunk.subarray(at + 1, end), ...parts]);
      if (line.length > 0) yield line;
      parts = [];
      end = at + 1;
    }
    parts.unshift(chunk.subarray(0, end));
  }
  if (parts.length > 0) yield Buffer.concat(parts);
}
