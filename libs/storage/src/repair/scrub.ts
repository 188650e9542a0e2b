import { lstatSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isObject, type Todo } from "@pi-docket/domain";
import { COLLECTIONS, MAX_FILE_BYTES, NAMES } from "../collections";
import { decodeDamaged } from "../decode";
import { attempt, isIoError, listFolder, readFile, removeFile } from "../files";
import type { Folder } from "../folder";
import { SYNC_FILE, SYNC_FOLDER } from "../location";
import { TEMP_SUFFIX, tempPathOf, writeDurably } from "../staged-file";
import { quotesAny } from "./quotes";
import { type Fragment, salvage } from "./salvage";
import { SET_ASIDE, todoIn } from "./strays";

export interface Destroyed {
  ids: ReadonlySet<string>;
  /** For finding their text where it cannot be cut out, as in a plan. */
  todos: readonly Todo[];
}

/** The text without some of its fragments, and as valid as it was. */
function without(text: string, fragments: Fragment[], isCut: boolean[]): string {
  const lastKept = isCut.lastIndexOf(false);
  const kept = fragments.map(({ start, end }, index) =>
    isCut[index] ? "" : text.slice(start, index === lastKept ? end : fragments[index + 1]?.start),
  );
  return text.slice(0, fragments[0]?.start) + kept.join("") + text.slice(fragments.at(-1)?.end);
}

/** Cuts the todos out of one file, and tells whether it is now known to be free of them. */
function scrubFile(path: string, ids: ReadonlySet<string>, isQuoted: (text: string) => boolean): boolean {
  const file = readFile(path);
  if (!file) return true;
  const original = decodeDamaged(file.bytes);
  const { fragments, isTooDeep } = salvage(original, COLLECTIONS.live.listKey);
  if (isTooDeep) return false;
  const idOf = (fragment: Fragment) =>
    todoIn(fragment, file.modified)?.id ?? (isObject(fragment.value) ? String(fragment.value.id) : "");
  const isCut = fragments.map((fragment) => ids.has(idOf(fragment)));
  const text = isCut.includes(true) ? without(original, fragments, isCut) : original;
  if (text !== original) writeDurably(path, text);

  if ([...text.matchAll(/"id"\s*:\s*"([^"]*)"/g)].some(([, id = ""]) => ids.has(id))) return false;
  // Other todos may well have the same words.
  const isOtherTodo = ({ isIntact, value }: Fragment) => isIntact && isObject(value) && "id" in value;
  const isAccountedFor = fragments.map((fragment, index) => isCut[index] || isOtherTodo(fragment));
  return !isQuoted(fragments.length ? without(original, fragments, isAccountedFor) : original);
}

/**
 * Removes destroyed todos from every side file, and reports the files and folders that may still hold their text.
 * Then throws, if a repair could bring them back from one of those.
 */
export function scrubSideFiles(folder: Folder, { ids, todos }: Destroyed, report: (unclean: string[]) => void): void {
  const { dir, documents, journal, config, notices, indexPath, destroyed, takenBack } = folder;
  const stored = NAMES.flatMap((name) => [documents[name].path, documents[name].backupPath]);
  const cleanedElsewhere = [...stored, journal.path, join(dir, SYNC_FOLDER)];
  const withoutText = [config.path, notices.saved.path, destroyed.path, indexPath, join(dir, SYNC_FILE)];
  const skipped = new Set([...cleanedElsewhere, ...withoutText]);
  let quotes: ((text: string) => boolean) | undefined;
  let failure: Error | undefined;

  function isQuoted(text: string): boolean {
    quotes ??= quotesAny(todos);
    return quotes(text);
  }

  /** False for a file that is too large or too deeply nested to be searched. */
  function isCleaned(path: string, size: number): boolean {
    try {
      return size <= MAX_FILE_BYTES && scrubFile(path, ids, isQuoted);
    } catch (error) {
      if (error instanceof RangeError) return false;
      throw error;
    }
  }

  function scrub(path: string): string[] {
    const stat = lstatSync(path, { throwIfNoEntry: false });
    if (stat?.isDirectory()) return uncleanIn(path);
    // The store's lock covers no temporary file in a subfolder.
    if (path.endsWith(TEMP_SUFFIX) && dirname(path) === dir) removeFile(path);
    else if (stat?.size && !isCleaned(path, stat.size)) return [path];
    return [];
  }

  const uncleanIn = (parent: string): string[] =>
    listFolder(parent)
      .map((name) => join(parent, name))
      .filter((path) => !skipped.has(path))
      .flatMap((path) => {
        try {
          return attempt("clean", path, () => scrub(path));
        } catch (error) {
          if (!isIoError(error)) throw error;
          if (SET_ASIDE.test(relative(dir, path)) || path === takenBack.path) failure = error;
          return [path];
        }
      });

  report(uncleanIn(dir));
  // A file that is a link has its temporary file outside the folder.
  for (const temp of stored.map(tempPathOf)) if (dirname(temp) !== dir) removeFile(temp);
  if (failure) throw failure;
}
