// What a session leaves in the store is a record, `<stem>.json`, with a `<stem>.lock` that it holds while it is alive.
import { listFolder, readFile, removeFile, tryParse } from "@pi-docket/storage";

/** The names of a folder's records, without their extension. */
export const recordNames = (folder: string): string[] =>
  listFolder(folder).flatMap((file) => /^\w+(?=\.json$)/.exec(file) ?? []);

/** Gives nothing if there is no such record. The `content` of a damaged one is undefined. */
export function readRecord(stem: string): { content: unknown; bytes: Buffer; modified: Date } | undefined {
  const file = readFile(`${stem}.json`);
  return file && { ...file, content: tryParse(file.bytes.toString()) };
}

export function removeRecord(stem: string): void {
  removeFile(`${stem}.json`);
  removeFile(`${stem}.lock`);
}
