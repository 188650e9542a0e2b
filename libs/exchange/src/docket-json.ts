import {
  FIELDS,
  isTodo,
  oneLine,
  printableJson,
  type Project,
  quoted,
  readProject,
  readTodo,
  rescueTodo,
  type Todo,
  TodoError,
} from "@pi-docket/domain";
import type { Batch, Fields, Reading } from "./arrival";
import { text } from "./readers/values";

const VERSION = 3;

/** Everything in a store that an export holds. */
export interface Contents {
  live: readonly Todo[];
  archived: readonly Todo[];
  projects: readonly Project[];
}

/** The same store always gives the same text, so that exports can be compared. */
export const writeJson = ({ live, archived, projects }: Contents): string =>
  printableJson({
    version: VERSION,
    total: live.length + archived.length,
    todos: [...live, ...archived],
    archived: archived.map(({ id }) => id),
    projects,
  });

export const isDocketTodo = (record: Fields): boolean => "createdAt" in record || "closedAt" in record;

/** A record of ours. Unlike another tool's, it is stored as it is, unknown keys and all. */
export function readOwnTodo(record: Fields, { now, project, warnings }: Reading): Todo {
  let todo = readTodo(record, now);
  if (!todo) {
    todo = rescueTodo(record, now) as Todo;
    warnings.add("Some values were not understood, and are kept in the notes, for", quoted(todo.title));
  }
  // A whole record is ours, whatever else it holds. Any other may be a stranger's, whose keys we would misread.
  const unknownKeys = isTodo(record)
    ? []
    : Object.keys(todo).filter((key) => !Object.hasOwn(FIELDS, key) && key !== "origin");
  for (const key of unknownKeys) warnings.add("Keys that were not understood, and only --json shows", oneLine(key));
  return project && !todo.project ? { ...todo, project } : todo;
}

function readProjects(entries: unknown, { now, warnings }: Reading): Project[] {
  return (Array.isArray(entries) ? entries : []).flatMap((entry) => {
    const project = readProject(entry, now);
    if (!project) warnings.add("Projects that were not understood, and left out", quoted(entry));
    return project ?? [];
  });
}

/** An export, a `todo.json` or `todo-archive.json` of any version, or what a verb prints with `--json`. */
export function readJson(records: Fields[], reading: Reading, { version, total, archived, projects }: Fields): Batch {
  if (Number(text(version)) > VERSION) {
    throw new TodoError(
      "VERSION",
      `The file is version ${quoted(version)}, and this Docket reads up to ${VERSION}. Upgrade Docket.`,
    );
  }
  reading.warnings.count(
    "Counted in the file's total, but not in the file",
    Number(text(total)) - records.length,
    "todo",
  );
  const archivedIds = archived === undefined ? undefined : new Set([archived].flat().map(text));
  const todos = records.map((record) => readOwnTodo(record, reading));
  return {
    arrivals: todos.map((todo) => ({ todo, isArchived: archivedIds?.has(todo.id) })),
    projects: readProjects(projects, reading),
  };
}
