import { fsyncSync, ftruncateSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { pathText, TodoError } from "@pi-docket/domain";
import { assertChecklistSize } from "@pi-docket/plan";
import { attempt, encodingOf, withFile } from "@pi-docket/storage";

/** Refuses what is too large or no plain file before reading it. */
export function readChecklistFile(path: string): Buffer {
  const name = pathText(path);
  return attempt("read", name, () => {
    const stat = statSync(path);
    if (!stat.isFile()) throw new TodoError("INVALID", `${name} is not a file.`);
    assertChecklistSize(stat.size);
    return readFileSync(path);
  });
}

/**
 * Writes `bytes` back after an edit of their text, which keeps its encoding and byte-order mark. The file is the
 * person's, so it is written in place, which keeps its mode, owner and links.
 */
export function rewriteChecklistFile(path: string, bytes: Buffer, edit: (text: string) => string): void {
  const encoding = encodingOf(bytes);
  const codec = encoding === "utf-8" ? "utf8" : "utf16le";
  const ordered = (buffer: Buffer) => (encoding === "utf-16be" ? Buffer.from(buffer).swap16() : buffer);
  const edited = ordered(Buffer.from(edit(ordered(bytes).toString(codec)), codec));
  attempt("write", pathText(path), () =>
    withFile(path, "r+", (fd) => {
      writeFileSync(fd, edited);
      ftruncateSync(fd, edited.length);
      fsyncSync(fd);
    }),
  );
}
