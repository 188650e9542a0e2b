import { assertCapsHold, type Context, findTodo } from "@pi-docket/backlog";
import {
  byteLength,
  type Config,
  type Graph,
  graphOf,
  inherited,
  isFinished,
  type Project,
  quoted,
  type Todo,
} from "@pi-docket/domain";
import { selectForPrune } from "@pi-docket/policy";
import type { View } from "@pi-docket/storage";
import { type Arrival, type Batch, Warnings } from "./arrival";
import { reportDifferences } from "./differences";
import { identify } from "./identity";
import { liftedStoredParts, withSoundLinks } from "./links";

export interface Additions {
  todos: Todo[];
  /** Those of `todos` that go to the archive. */
  archived: Set<Todo>;
  /** Stored todos that leave a parent which arrives finished. */
  lifted: Todo[];
  projects: Project[];
  /** How many of the arrivals the store already has. */
  existing: number;
  warnings: Warnings;
}

/** The store's own caps stand, and so does the project that it has for each repository. A file cannot make a project shared. */
function projectsToStore(view: View, entries: readonly Project[], warnings: Warnings): Project[] {
  const tied = new Set(view.projects.all().flatMap(({ repositories = [] }) => repositories));
  const inUse = new Set(view.live.all().map(({ project }) => project));
  return entries.flatMap(({ repositories, sharedOn, ...entry }) => {
    const stored = view.projects.get(entry.name);
    if (!stored) return repositories?.every((key) => !tied.has(key)) ? { ...entry, repositories } : entry;
    if (stored.maxOpen === entry.maxOpen) return [];
    // Working in a repository makes an entry that says nothing of a cap.
    if (stored.maxOpen === null && !inUse.has(entry.name)) return { ...stored, maxOpen: entry.maxOpen };
    warnings.add("The file's cap was not taken for", quoted(entry.name));
    return [];
  });
}

/** The old finished todos. A part goes where its parent does, so that the parent's count of its parts stays whole. */
function oldAmong(todos: readonly Todo[], stored: Graph<Todo>, config: Config, now: Date): Set<Todo> {
  const old = new Set(selectForPrune(todos, config, now));
  const hasStoredParent = ({ parent }: Todo) => parent !== undefined && stored.get(parent) !== undefined;
  const isOld = inherited(
    graphOf(todos),
    (todo, above?: boolean) => above ?? (old.has(todo) && !hasStoredParent(todo)),
  );
  return new Set(todos.filter(isOld));
}

function withoutEmptyWrappers(arrivals: readonly Arrival[]): Arrival[] {
  const parents = new Set(arrivals.map(({ todo }) => todo.parent));
  return arrivals.filter(({ todo, isWrapper }) => !isWrapper || parents.has(todo.id));
}

/** What the files add to the store as it is. Refuses what breaks a cap, or makes a cycle with stored todos. */
export function additionsOf({ store }: Context, view: View, batches: readonly Batch[], now: Date): Additions {
  const warnings = new Warnings();
  const { config, error } = store.config();
  const stored = { ...graphOf(view.live.all()), get: (id: string) => findTodo(view, id) };
  const arrivals = identify(
    batches.map((batch) => batch.arrivals),
    view,
    warnings,
  );
  const unknown = arrivals.filter(({ todo }) => !stored.get(todo.id));
  reportDifferences(arrivals, stored.get, warnings);

  const fresh = withoutEmptyWrappers(unknown);
  const todos = withSoundLinks(fresh, stored, warnings);
  assertCapsHold(
    view,
    todos.map((after) => ({ after })),
  );
  for (const todo of todos) {
    if (!isFinished(todo) && byteLength(todo.notes) > config.health.maxNotesBytes)
      warnings.add("Notes are kept whole, though over health.maxNotesBytes, for", quoted(todo.title));
  }

  const old = error ? new Set() : oldAmong(todos, stored, config, now);
  const archived = todos.filter((todo, index) => isFinished(todo) && (fresh[index]?.isArchived ?? old.has(todo)));
  return {
    todos,
    archived: new Set(archived),
    lifted: liftedStoredParts(todos, stored, warnings),
    projects: projectsToStore(
      view,
      batches.flatMap(({ projects = [] }) => projects),
      warnings,
    ),
    existing: arrivals.length - unknown.length,
    warnings,
  };
}
