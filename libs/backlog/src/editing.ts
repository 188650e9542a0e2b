import {
  type AddInput,
  applyUpdate,
  assertBlockersExist,
  assertMayEnterStatus,
  assertNoCycle,
  asWords,
  becameReady,
  type Changed,
  createTodo,
  idFromNumber,
  isActive,
  isFinished,
  oneLine,
  type Todo,
  TodoError,
  type UpdateInput,
} from "@pi-docket/domain";
import { assertNotesFit, assertRoom, entersProject } from "@pi-docket/policy";
import type { View } from "@pi-docket/storage";
import { change, type Context, type Work } from "./context";
import { findTodo, liveLookup, putTodo, resolveTodo, resolveTodos } from "./lookup";

interface Revision {
  before?: Todo;
  after: Todo;
}

function assertGraphHolds({ tx }: Work, revisions: readonly Revision[]): void {
  const anywhere = (id: string) => findTodo(tx, id);
  const linked: string[] = [];
  for (const { before, after } of revisions) {
    const added = after.blockedBy?.filter((id) => !before?.blockedBy?.includes(id)) ?? [];
    assertBlockersExist(after.id, added, anywhere);
    if (added.length) linked.push(after.id);
  }
  assertNoCycle(linked, anywhere);
  for (const { before, after } of revisions)
    if (after.status !== before?.status) assertMayEnterStatus(after, liveLookup(tx));
}

export function assertCapsHold({ tx }: { tx: View }, revisions: readonly Revision[]): void {
  const entering = revisions.filter(({ before, after }) => entersProject(before, after)).map(({ after }) => after);
  for (const name of new Set(entering.map(({ project }) => project))) {
    const project = tx.projects.get(name);
    if (!project || project.maxOpen === null) continue;
    const ids = new Set(entering.filter((todo) => todo.project === name).map(({ id }) => id));
    const open = tx.live.all().filter((todo) => todo.project === name && todo.status === "open" && !ids.has(todo.id));
    assertRoom(project, open.length, ids.size);
  }
}

/** Stores the revisions, and then checks the rules that involve other todos, so that their order does not matter. */
function save(work: Work, revisions: readonly Revision[]): Changed {
  const { tx, context } = work;
  const { config } = context.store.config();
  for (const { before, after } of revisions) {
    assertNotesFit(before, after, config);
    putTodo(tx, after);
  }
  assertGraphHolds(work, revisions);
  assertCapsHold(work, revisions);
  const finished = revisions
    .filter(({ before, after }) => before && !isFinished(before) && isFinished(after))
    .map(({ after }) => after.id);
  return {
    todos: revisions.map(({ after }) => after),
    ready: finished.length ? becameReady(finished, tx.live.mentioning(finished), liveLookup(tx)) : [],
  };
}

/** Blockers as whole ids. Those in `known` stand as they are, though they may not be stored. */
function withWholeIds<Input extends UpdateInput>(
  { tx, context }: Work,
  input: Input,
  known: ReadonlySet<string>,
): Input {
  const whole = (field: "blockedBy" | "addBlockedBy" | "removeBlockedBy") =>
    input[field] === undefined
      ? undefined
      : asWords(field, input[field] ?? []).map((id) => (known.has(id) ? id : resolveTodo(tx, id, context).id));
  return {
    ...input,
    blockedBy: whole("blockedBy"),
    addBlockedBy: whole("addBlockedBy"),
    removeBlockedBy: whole("removeBlockedBy"),
  };
}

function unusedId({ tx }: Work): string {
  for (;;) {
    const id = idFromNumber(Math.floor(Math.random() * 2 ** 40));
    if (!findTodo(tx, id)) return id;
  }
}

/**
 * Adds all of the todos or none, and returns those added. An input with an `id` that is already stored is passed
 * over, and may be blocked by another input's `id`.
 */
export function addTodos(context: Context, inputs: readonly (AddInput & { id?: string })[], op = "add"): Todo[] {
  return change(context, op, (work) => {
    const ids = new Set(inputs.flatMap(({ id }) => id ?? []));
    const revisions = inputs
      .filter(({ id }) => id === undefined || !findTodo(work.tx, id))
      .map((input) => {
        const whole = withWholeIds(work, { ...input, project: input.project ?? context.project }, ids);
        // Stored at once, so that no later input can draw the same id.
        return { after: work.tx.live.put(createTodo(input.id ?? unusedId(work), whole, work)) };
      });
    return save(work, revisions).todos;
  });
}

function revise(
  context: Context,
  op: string,
  ids: readonly string[],
  patchFor: (todo: Todo, work: Work) => UpdateInput,
): Changed {
  return change(context, op, (work) => {
    const revisions = resolveTodos(work.tx, ids, context).map((before) => {
      const patch = withWholeIds(work, patchFor(before, work), new Set(before.blockedBy));
      return { before, after: applyUpdate(before, patch, work) };
    });
    return save(work, revisions);
  });
}

const OPS: Record<string, string> = { in_progress: "start", parked: "park", done: "complete", cancelled: "cancel" };

/** Applies one patch to all of the todos or none. */
export const updateTodos = (context: Context, ids: readonly string[], patch: UpdateInput): Changed =>
  revise(context, OPS[patch.status ?? ""] ?? "update", ids, () => patch);

/** Appends a dated, attributed line to each todo's notes. */
export const noteTodos = (context: Context, ids: readonly string[], text: string): Changed =>
  revise(context, "note", ids, () => ({ note: text ?? "" }));

/** Saves notes that a person edited from `opened`. What others appended meanwhile is kept; any other change refuses. */
export const editNotes = (context: Context, id: string, opened: string, edited: string): Changed =>
  revise(context, "update", [id], ({ notes }) => {
    const appended = notes.slice(opened.length);
    if (notes.startsWith(opened)) return { notes: [edited.trimEnd(), appended.trim()].filter(Boolean).join("\n") };
    throw new TodoError("STALE", "Someone else rewrote the notes while they were being edited.");
  });

/** Reopens parked, finished or archived todos. */
export const restoreTodos = (context: Context, ids: readonly string[]): Changed =>
  revise(context, "restore", ids, (todo, { tx }) => {
    if (isActive(todo) && tx.live.get(todo.id))
      throw new TodoError("INVALID", `${oneLine(todo.id)} is already ${todo.status}.`);
    return { status: "open" };
  });
