import {
  applyUpdate,
  type Changed,
  isActive,
  oneLine,
  otherHolder,
  type Todo,
  TodoError,
  type UpdateInput,
} from "@pi-docket/domain";
import { change, type Context, type Work } from "./context";
import { resolveTodos, withWholeIds } from "./resolving";
import { type Revision, save } from "./saving";
import { redactor } from "./scope";
import { takenAlong } from "./taking-along";

function takenFrom(work: Work, revisions: readonly Revision[]): Pick<Changed, "takenFrom"> {
  const names = revisions.flatMap(({ before, after }) =>
    before && before.owner !== after.owner && otherHolder(before, work) ? [[before.id, work.ownerName(before)]] : [],
  );
  return names.length > 0 ? { takenFrom: Object.fromEntries(names) } : {};
}

function revise(
  context: Context,
  op: string,
  ids: readonly string[],
  patchFor: (todo: Todo, work: Work) => UpdateInput,
  { force }: Pick<UpdateInput, "force"> = {},
): Changed {
  return change(context, op, (work) => {
    const named = resolveTodos(work.view, ids, context).map((before) => {
      const patch = withWholeIds(work.view, { ...patchFor(before, work), force }, context, new Set(before.blockedBy));
      return { before, after: applyUpdate(before, patch, work) };
    });
    const revisions = [...named, ...takenAlong(work, named, { force })];
    const todos = named.map(({ after }) => after);
    const redact = redactor(work.view, context, [...todos, ...named.map(({ before }) => before)]);
    return {
      todos: todos.map(redact),
      changes: revisions.map(({ before, after }) => ({
        id: after.id,
        before: before && redact(before),
        after: redact(after),
      })),
      ready: save(work, revisions).map(redact),
      ...takenFrom(work, revisions),
    };
  });
}

const OPS: Record<string, string> = { in_progress: "start", parked: "park", done: "complete", cancelled: "cancel" };

/** Applies one patch to all of the todos or none. */
export const updateTodos = (context: Context, ids: readonly string[], patch: UpdateInput): Changed =>
  revise(context, OPS[patch.status ?? ""] ?? "update", ids, () => patch, patch);

/** Puts todos in progress back to open. */
export function stopTodos(context: Context, ids: readonly string[], options?: Pick<UpdateInput, "force">): Changed {
  function reopened({ id, status }: Todo): UpdateInput {
    if (status !== "in_progress") throw new TodoError("INVALID", `${oneLine(id)} is ${status}, not in progress.`);
    return { status: "open" };
  }
  return revise(context, "stop", ids, reopened, options);
}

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
