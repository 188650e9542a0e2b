import { lstatSync } from "node:fs";
import { join } from "node:path";
import { COLLECTIONS, NAMES } from "./collections";
import { decodeDamaged, type Fragment, salvage } from "./decode";
import { attempt, ifPossible, listFolder, readFile, removeFile, TEMP_SUFFIX, writeDurably } from "./files";
import type { Folder } from "./folder";
import { todoIn } from "./side-files";

/** A title this long does not turn up in a file by chance. */
const DISTINCTIVE_LENGTH = 12;

export interface Destroyed {
  ids: ReadonlySet<string>;
  /** Only for finding copies that cannot be cut out. Not known when finishing a dead writer's work. */
  titles: readonly string[];
}

function filesUnder(dir: string): string[] {
  return listFolder(dir).flatMap((name) => {
    const path = join(dir, name);
    const stat = attempt("read", path, () => lstatSync(path, { throwIfNoEntry: false }));
    return stat?.isDirectory() ? filesUnder(path) : stat?.isFile() || stat?.isSymbolicLink() ? [path] : [];
  });
}

/** The text without some of its fragments, and as valid as it was. */
function without(text: string, fragments: Fragment[], isCut: boolean[]): string {
  const lastKept = isCut.lastIndexOf(false);
  const kept = fragments.map(({ start, end }, index) =>
    isCut[index] ? "" : text.slice(start, index === lastKept ? end : fragments[index + 1]?.start),
  );
  return text.slice(0, fragments[0]?.start) + kept.join("") + text.slice(fragments.at(-1)?.end);
}

/** Cuts the todos out of one file, and tells whether it is now free of them. */
function scrubFile(path: string, { ids, titles }: Destroyed): boolean {
  const file = readFile(path);
  if (!file) return true;
  let text = decodeDamaged(file.bytes);
  const { fragments } = salvage(text, COLLECTIONS.live.listKey);
  const todos = fragments.map((fragment) => todoIn(fragment, file.modified));
  const isCut = todos.map((todo) => ids.has(todo?.id ?? ""));
  if (isCut.includes(true)) writeDurably(path, (text = without(text, fragments, isCut)));

  const hasRecord = [...text.matchAll(/"id"\s*:\s*"([^"]*)"/g)].some(([, id = ""]) => ids.has(id));
  const mentions = (title: string) =>
    text.includes(JSON.stringify(title)) || (title.length >= DISTINCTIVE_LENGTH && text.includes(title));
  const isSoundList = fragments.length > 0 && fragments.every(({ isIntact }) => isIntact);
  return !hasRecord && (isSoundList || !titles.some(mentions));
}

/** Removes destroyed todos from every side file. Returns the files that may still hold their text. */
export function scrubSideFiles(
  { dir, documents, journal, indexPath, lockPath }: Folder,
  destroyed: Destroyed,
): string[] {
  const kept = NAMES.flatMap((name) => [documents[name].path, documents[name].backupPath]);
  const managed = new Set([...kept, journal.path, indexPath, lockPath]);
  return filesUnder(dir).filter((path) => {
    let isClean = managed.has(path);
    if (!isClean)
      ifPossible(() => (isClean = path.endsWith(TEMP_SUFFIX) ? (removeFile(path), true) : scrubFile(path, destroyed)));
    return !isClean;
  });
}
