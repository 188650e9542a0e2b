import { change, type Context } from "@pi-docket/backlog";
import { cleanLabel, parseWord, plural, type Todo, TodoError } from "@pi-docket/domain";
import { resolvePath } from "@pi-docket/storage";
import { additionsOf } from "./additions";
import { Warnings } from "./arrival";
import { importText } from "./import-text";
import { IMPORT_FORMATS, type ImportFormat, type ReadBatch, readBatch } from "./formats";
import { readPaths } from "./paths";

/** From this many on, an import takes long enough to say how far it is. */
const MANY_TODOS = 1000;

export interface ImportOptions {
  /** By default the content tells. */
  format?: ImportFormat;
  /** The project of the todos that name none. */
  project?: string;
  /** Blocks each item of a checklist by the one before. */
  ordered?: boolean;
  /** Reports what would be added, and changes nothing. */
  dryRun?: boolean;
  /** What messages call the input. */
  name?: string;
  /** The folder that relative paths start from. */
  cwd?: string;
  /** Told of each stage of a large import. */
  onProgress?(text: string): void;
}

export interface Imported {
  /** That of the first file. */
  format: ImportFormat;
  formats: ImportFormat[];
  /** The todos that were added. */
  todos: Todo[];
  /** How many of them went to the archive. */
  archived: number;
  /** How many of the file's todos the store already had. They are left as they are. */
  existing: number;
  /** What did not carry over as it was, and how the todos that the store already had differ. */
  warnings: string[];
}

const readingFor = (context: Context, options: ImportOptions) => ({
  ...options,
  format: options.format && parseWord("format", options.format, IMPORT_FORMATS),
  project: options.project === undefined ? undefined : cleanLabel("project", options.project),
  currentProject: context.project,
  now: context.clock().toISOString(),
  warnings: new Warnings(),
});

function importBatches(context: Context, batches: ReadBatch[], reading: ReturnType<typeof readingFor>): Imported {
  const formats = [...new Set(batches.map(({ format }) => format))];
  const [format] = formats;
  if (!format) throw new TodoError("INVALID", "Name at least one file to import.");
  if (reading.ordered && !formats.includes("markdown"))
    throw new TodoError("INVALID", "Only a checklist can be ordered. This file has dependencies of its own.");

  const count = batches.reduce((sum, { arrivals }) => sum + arrivals.length, 0);
  const progress = count >= MANY_TODOS ? reading.onProgress : undefined;
  progress?.(`Checking ${plural(count, "todo")}…`);
  const { todos, archived, existing, warnings } = reading.dryRun
    ? context.store.read((view) => additionsOf(context, view, batches, context.clock()))
    : change(context, "import", ({ tx, now }) => {
        const additions = additionsOf(context, tx, batches, now);
        progress?.(`Saving ${plural(additions.todos.length, "todo")}…`);
        for (const todo of additions.todos) (additions.archived.has(todo) ? tx.archive : tx.live).put(todo);
        for (const todo of additions.lifted) tx.live.put({ ...todo, updatedAt: now.toISOString() });
        for (const project of additions.projects) tx.projects.put(project);
        return additions;
      });
  const lines = [...reading.warnings.lines(), ...warnings.lines()];
  return { format, formats, todos, archived: archived.size, existing, warnings: lines };
}

/** Adds the todos of an export or a checklist, all or none. It never applies a file to a todo that is already stored. */
export function importTodos(context: Context, input: string | Uint8Array, options: ImportOptions = {}): Imported {
  const { name = "The input", onProgress } = options;
  const reading = readingFor(context, options);
  const batch = readBatch(importText(input, name, onProgress), reading.format, { ...reading, name });
  return importBatches(context, [batch], reading);
}

type Paths = string | readonly string[];

/** Reads now, and gives the function that imports. That may be tried again, while a pipe can be read only once. */
export function prepareImport(context: Context, paths: Paths, options: ImportOptions = {}): () => Imported {
  const cwd = resolvePath(options.cwd ?? "");
  const reading = readingFor(context, options);
  const resolved = [paths].flat().map((path) => resolvePath(path, cwd));
  const batches = readPaths(resolved, { ...reading, context, cwd });
  return () => importBatches(context, batches, reading);
}

/** Like `importTodos`, for one or more files and trackers' folders, in one transaction. */
export const importFile = (context: Context, paths: Paths, options?: ImportOptions): Imported =>
  prepareImport(context, paths, options)();
