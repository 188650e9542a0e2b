import {
  assertNoCycle,
  byteLength,
  cleanLabel,
  graphOf,
  isFinished,
  parseWord,
  plural,
  type Project,
  quoted,
  type Todo,
} from "@pi-docket/domain";
import { selectForPrune } from "@pi-docket/policy";
import { decodeText, resolvePath, type View } from "@pi-docket/storage";
import { assertCapsHold, change, type Context, findTodo } from "@pi-docket/backlog";
import { type Batch, Warnings } from "./arrival";
import { withoutCycles } from "./cycles";
import { assertImportSize, readImportFile } from "./files";
import { IMPORT_FORMATS, type ImportFormat, readBatch } from "./formats";
import { identify, withoutRepeats } from "./identity";

/** From this size on, an import takes long enough to say how far it is. */
const LARGE_BYTES = 1 << 20;

export interface ImportOptions {
  /** By default the content tells. */
  format?: ImportFormat;
  /** The project of the todos that name none. */
  project?: string;
  /** Reports what would be added, and changes nothing. */
  dryRun?: boolean;
  /** What messages call the input. */
  name?: string;
  /** Told of each stage of a large import. */
  onProgress?(text: string): void;
}

export interface Imported {
  format: ImportFormat;
  /** The todos that were added. */
  todos: Todo[];
  /** How many of them went to the archive. */
  archived: number;
  /** How many of the file's todos the store already had. They are left as they are. */
  existing: number;
  /** What did not carry over as it was. */
  warnings: string[];
}

/** The store's own caps stand. */
function newProjects({ projects }: View, entries: readonly Project[], warnings: Warnings): Project[] {
  // A file cannot make a project shared.
  const unshared = entries.map(({ sharedOn, ...entry }) => entry);
  return unshared.filter(({ name, maxOpen }) => {
    const stored = projects.get(name);
    if (stored && stored.maxOpen !== maxOpen) warnings.add("The file's cap was not taken for", quoted(name));
    return !stored;
  });
}

/** What the batch adds to the store as it is. Refuses one that breaks a cap, or makes a cycle with stored todos. */
function decide({ store }: Context, view: View, batch: Batch, now: Date) {
  const warnings = new Warnings();
  const { config, error } = store.config();
  const { fresh, known } = identify(withoutRepeats(batch.arrivals, warnings), (id) => findTodo(view, id));
  for (const { todo } of known)
    if (findTodo(view, todo.id)?.status !== todo.status)
      warnings.add("Already here with another status, which stays", quoted(todo.title));

  const todos = withoutCycles(
    fresh.map(({ todo }) => todo),
    warnings,
  );
  const added = new Map(todos.map((todo) => [todo.id, todo]));
  const lookup = (id: string) => added.get(id) ?? findTodo(view, id);
  assertNoCycle(added.keys(), { get: lookup, referringTo: graphOf(todos).referringTo });
  assertCapsHold(
    { tx: view },
    todos.map((after) => ({ after })),
  );
  for (const todo of todos.filter((todo) => !isFinished(todo))) {
    if (todo.blockedBy?.some((id) => !lookup(id)))
      warnings.add("A blocker is neither in the file nor here, so it does not block", quoted(todo.title));
    if (byteLength(todo.notes) > config.health.maxNotesBytes)
      warnings.add("Notes are kept whole, though over health.maxNotesBytes, for", quoted(todo.title));
  }

  const old = new Set(error ? [] : selectForPrune(todos, config, now));
  const archived = new Set(
    todos.filter((todo, index) => isFinished(todo) && (fresh[index]?.isArchived ?? old.has(todo))),
  );
  return { todos, archived, projects: newProjects(view, batch.projects ?? [], warnings), known, warnings };
}

/** Adds the todos of an export or a checklist, all or none. It never changes a todo that is already stored. */
export function importTodos(context: Context, input: string | Uint8Array, options: ImportOptions = {}): Imported {
  const { name = "The input", dryRun, onProgress } = options;
  const size = typeof input === "string" ? byteLength(input) : input.length;
  assertImportSize(size, name);
  const progress = size >= LARGE_BYTES ? onProgress : undefined;
  const reading = {
    now: context.clock().toISOString(),
    project: options.project === undefined ? undefined : cleanLabel("project", options.project),
    currentProject: context.project,
    warnings: new Warnings(),
  };

  progress?.(`Reading ${Math.round(size / 2 ** 20)} MB…`);
  const text = typeof input === "string" ? input.replace(/^\ufeff/, "") : decodeText(input, name);
  const batch = readBatch(text, name, options.format && parseWord("format", options.format, IMPORT_FORMATS), reading);

  progress?.(`Checking ${plural(batch.arrivals.length, "todo")}…`);
  const { todos, archived, known, warnings } = dryRun
    ? context.store.read((view) => decide(context, view, batch, context.clock()))
    : change(context, "import", ({ tx, now }) => {
        const decision = decide(context, tx, batch, now);
        progress?.(`Saving ${plural(decision.todos.length, "todo")}…`);
        for (const todo of decision.todos) (decision.archived.has(todo) ? tx.archive : tx.live).put(todo);
        for (const project of decision.projects) tx.projects.put(project);
        return decision;
      });
  return {
    format: batch.format,
    todos,
    archived: archived.size,
    existing: known.length,
    warnings: [...reading.warnings.lines(), ...warnings.lines()],
  };
}

export function importFile(context: Context, path: string, options?: ImportOptions): Imported {
  const name = resolvePath(path);
  return importTodos(context, readImportFile(name), { name, ...options });
}
