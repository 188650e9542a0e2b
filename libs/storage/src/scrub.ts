import { lstatSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isObject } from "@pi-docket/domain";
import { COLLECTIONS, NAMES } from "./collections";
import { decodeDamaged, type Fragment, salvage } from "./decode";
import { attempt, isIoError, listFolder, readFile, removeFile, TEMP_SUFFIX, writeDurably } from "./files";
import type { Folder } from "./folder";
import { SET_ASIDE, todoIn } from "./side-files";

/** A title this long does not turn up in a file by chance. */
const DISTINCTIVE_LENGTH = 12;

export interface Destroyed {
  ids: ReadonlySet<string>;
  /** Only for finding copies that cannot be cut out. Not known when finishing a dead writer's work. */
  titles: readonly string[];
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
  const idOf = (fragment: Fragment) =>
    todoIn(fragment, file.modified)?.id ?? (isObject(fragment.value) ? String(fragment.value.id) : "");
  const isCut = fragments.map((fragment) => ids.has(idOf(fragment)));
  if (isCut.includes(true)) writeDurably(path, (text = without(text, fragments, isCut)));

  const hasRecord = [...text.matchAll(/"id"\s*:\s*"([^"]*)"/g)].some(([, id = ""]) => ids.has(id));
  const mentions = (title: string) =>
    text.includes(JSON.stringify(title)) || (title.length >= DISTINCTIVE_LENGTH && text.includes(title));
  const isSoundList = fragments.length > 0 && fragments.every(({ isIntact }) => isIntact);
  return !hasRecord && (isSoundList || !titles.some(mentions));
}

/**
 * Removes destroyed todos from every side file, and reports the files and folders that may still hold their text.
 * Then throws, if a repair could bring them back from one of those.
 */
export function scrubSideFiles(folder: Folder, destroyed: Destroyed, report: (unclean: string[]) => void): void {
  let failure: Error | undefined;
  const { dir, documents, journal, config, notices, indexPath } = folder;
  const stored = NAMES.flatMap((name) => [documents[name].path, documents[name].backupPath]);
  const managed = new Set([...stored, journal.path, config.path, notices.saved.path, indexPath]);

  function scrub(path: string): string[] {
    const stat = lstatSync(path, { throwIfNoEntry: false });
    if (stat?.isDirectory()) return uncleanIn(path);
    // The store's lock covers no temporary file in a subfolder.
    if (path.endsWith(TEMP_SUFFIX) && dirname(path) === dir) removeFile(path);
    else if (stat?.size && !scrubFile(path, destroyed)) return [path];
    return [];
  }

  const uncleanIn = (parent: string): string[] =>
    listFolder(parent)
      .map((name) => join(parent, name))
      .filter((path) => !managed.has(path))
      .flatMap((path) => {
        try {
          return attempt("clean", path, () => scrub(path));
        } catch (error) {
          if (!isIoError(error)) throw error;
          if (SET_ASIDE.test(relative(dir, path))) failure = error;
          return [path];
        }
      });
  report(uncleanIn(dir));
  if (failure) throw failure;
}
