import { applyUpdate, isFinished, parseWord, type Status, STATUSES, type Todo, withoutUnused } from "@pi-docket/domain";
import {
  archivedTogether,
  type HardPruned,
  type HardPruneInput,
  hardPruneScope,
  type HardPruneScope,
  type PruneAge,
  selectForHardPrune,
  selectForPrune,
} from "@pi-docket/policy";
import type { View } from "@pi-docket/storage";
import { archivedTodos, archiveTodo } from "./boxes";
import { change, type Context, read, requireConfig, type Work } from "./context";
import { filterFor } from "./filter";
import { type Reach, scopeOf } from "./scope";

interface DryRun {
  /** Returns what would be changed, and changes nothing. */
  dryRun?: boolean;
}

export type PruneOptions = PruneAge & DryRun;
export type ClearOptions = Reach & DryRun;

/** Moves a todo to the archive, cancelling it first if it is unfinished. */
export const retire = (work: Work, todo: Todo): Todo =>
  archiveTodo(work.tx, isFinished(todo) ? todo : applyUpdate(todo, { status: "cancelled" }, work));

function retireSome(
  context: Context,
  op: string,
  { dryRun }: DryRun,
  select: (view: View, now: Date) => Todo[],
): Todo[] {
  if (dryRun) return read(context, select);
  return change(context, op, (work) => select(work.view, work.now).map((todo) => retire(work, todo)));
}

/** Moves finished todos that are old enough to the archive. */
export function prune(context: Context, options: PruneOptions = {}): Todo[] {
  const config = requireConfig(context);
  return retireSome(context, "prune", options, ({ live }, now) => selectForPrune(live.all(), config, now, options));
}

/** Moves the live todos with the status to the archive. That cancels unfinished ones, so with those it keeps to the scope. */
export function clear(context: Context, status: Status = "done", options: ClearOptions = {}): Todo[] {
  const wanted = parseWord("status", status, STATUSES);
  const { project, global = isFinished({ status: wanted }) } = options;
  return retireSome(context, "clear", options, (view, now) => {
    const live = view.live.all();
    const here = scopeOf(view, context, { project, global }).keep(live);
    return archivedTogether(filterFor(view, { status: wanted, project }, now)(here), live);
  });
}

const inScope = (view: View, scope: HardPruneScope, now: Date) =>
  selectForHardPrune(scope.box === "archive" ? archivedTodos(view) : view.live.all(), scope, now);

/** What a hard prune would destroy. */
export function previewHardPrune(context: Context, input: HardPruneInput = {}): HardPruned {
  const scope = hardPruneScope(input, requireConfig(context));
  return { scope, todos: read(context, (view, now) => inScope(view, scope, now)), unclean: [] };
}

/** Destroys for good the todos of a preview that are still in its scope, and never one that the preview did not show. */
export function hardPrune(context: Context, { scope, todos: previewed }: HardPruned): HardPruned {
  const ids = new Set(previewed.map(({ id }) => id));
  const { tx, todos } = change(context, "hard prune", ({ tx, view, now }) => {
    const todos = inScope(view, scope, now).filter(({ id }) => ids.has(id));
    const gone = new Set(todos.map(({ id }) => id));
    for (const id of gone) tx.destroy(id);
    view.forgetWork([...gone]);
    for (const todo of tx.live.referringTo([...gone])) {
      // A part whose parent is gone stands alone.
      if (gone.has(todo.parent ?? "")) tx.live.put(withoutUnused({ ...todo, parent: undefined }));
    }
    return { tx, todos };
  });
  return { scope, todos, unclean: tx.unclean };
}
