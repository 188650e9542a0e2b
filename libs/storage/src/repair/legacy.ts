// armory-todo's version 1 kept a single file beside the folder.
import { decodeDamaged } from "../decode";
import { readFile, removeFile, stampOf } from "../files";
import type { Folder } from "../folder";
import { writeDurably } from "../staged-file";
import { inspect } from "./inspect";

/** The version 1 file, when it is waiting to be adopted. Its name is a common one, so another program's is left alone. */
export function legacyFile({ legacyPath, documents }: Folder): string | undefined {
  const file = legacyPath && !stampOf(documents.live.path) && readFile(legacyPath);
  return file && /"todos"\s*:\s*\[/.test(decodeDamaged(file.bytes)) ? legacyPath : undefined;
}

/** Moves the file into the folder as it is, and keeps a copy. Needs the lock. */
export function adoptLegacyFile(folder: Folder): void {
  const { live } = folder.documents;
  const path = legacyFile(folder);
  const file = path && readFile(path);
  if (!file) return;
  // A file that cannot be used is refused where it stands.
  inspect(live.collection, path, file);
  writeDurably(`${live.path}.bak-v1`, file.bytes);
  writeDurably(live.path, file.bytes);
  removeFile(path);
}
