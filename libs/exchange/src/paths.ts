// What the paths that a person names hold.
import { existsSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type Context, placeOf } from "@pi-docket/backlog";
import { groupBy, plural, TodoError } from "@pi-docket/domain";
import { attempt } from "@pi-docket/storage";
import type { Reading } from "./arrival";
import { readImportText } from "./import-text";
import { type ImportFormat, type ReadBatch, readBatch } from "./formats";
import { readBacklogMd } from "./readers/backlog-md";
import { backlogAround, isBacklogFolder, readTaskFile, statusesIn, taskPathsIn } from "./readers/backlog-md-files";

/** Where trackers keep their work, seen from a project's folder or from the tracker's own. */
const TRACKER_FILES = [
  ".taskmaster/tasks/tasks.json",
  "tasks/tasks.json",
  "tasks.json",
  ".beads/issues.jsonl",
  "issues.jsonl",
];
const BACKLOG_FOLDERS = ["backlog", ".backlog"];

const MANY_FILES = 1000;

export interface PathReading extends Omit<Reading, "file" | "name"> {
  context: Context;
  cwd: string;
  name?: string;
  format?: ImportFormat;
  onProgress?(text: string): void;
}

const isFolder = (path: string) => attempt("read", path, () => statSync(path)).isDirectory();

/** The files and Backlog.md folders that a path stands for. */
function trackersAt(path: string): string[] {
  if (!isFolder(path)) return [path];
  const inside = (name: string) => join(path, name);
  const found = [
    ...BACKLOG_FOLDERS.map(inside).filter(isBacklogFolder),
    ...TRACKER_FILES.map(inside).filter(existsSync),
  ];
  if (found.length > 0) return found;
  if (backlogAround(path) || isBacklogFolder(path)) return [path];
  throw new TodoError(
    "INVALID",
    `${path} is a folder with no tasks of Backlog.md, Task Master or Beads. Name the files to import.`,
  );
}

function readingOf(path: string, reading: PathReading): Reading {
  const named = { ...reading, name: reading.name ?? path };
  // A pipe's path says nothing of what comes through it.
  if (path === "/dev/stdin" || statSync(path).isFIFO()) return named;
  const place = placeOf(reading.context, path);
  const fromHere = relative(reading.cwd, path);
  const name = place.inRepository ?? (fromHere.startsWith("..") ? path : fromHere);
  return { ...named, file: { ...place, name } };
}

/** The whole folder is read even for one task, since its statuses and its other tasks give that one its meaning. */
function readBacklogFolder(root: string, named: ReadonlySet<string>, reading: PathReading): ReadBatch {
  const paths = taskPathsIn(root);
  if (paths.length >= MANY_FILES) reading.onProgress?.(`Reading ${plural(paths.length, "file")}…`);
  const files = paths.flatMap(({ path, folder }) => {
    const isWanted = [root, dirname(path), path].some((each) => named.has(each));
    const task = readTaskFile(path, isWanted ? reading.warnings : undefined);
    return task ? { ...task, folder, isWanted } : [];
  });
  return { ...readBacklogMd(files, statusesIn(root), readingOf(root, reading)), format: "backlog.md" };
}

function backlogOf(path: string, format?: ImportFormat): string | undefined {
  if (isFolder(path)) return backlogAround(path) ?? path;
  const mayBeTask = /\.md$/i.test(path) && (format ?? "backlog.md") === "backlog.md";
  return mayBeTask ? backlogAround(dirname(path)) : undefined;
}

/** One batch for each file, and one for all that was named in a Backlog.md folder. */
export function readPaths(paths: readonly string[], reading: PathReading): ReadBatch[] {
  const { format, onProgress } = reading;
  const groups = groupBy(new Set(paths.flatMap(trackersAt)), (path) => [backlogOf(path, format) ?? path]);
  return [...groups].map(([root, [first = root, ...others]]) => {
    // A file that is named alone and is no task may be a checklist, wherever it lies.
    const isTracker = isFolder(root) && (others.length > 0 || isFolder(first) || readTaskFile(first));
    if (isTracker) return readBacklogFolder(root, new Set([first, ...others]), reading);
    return readBatch(readImportText(first, onProgress), format, readingOf(first, reading));
  });
}
