// What a change to a todo does to its parts and ancestors.
import {
  applyUpdate,
  type Graph,
  isFinished,
  partsOf,
  reachable,
  type Todo,
  type UpdateInput,
  withAncestors,
  withDescendants,
} from "@pi-docket/domain";
import type { Work } from "./context";
import { graphOfRows, liveGraph, storedGraph } from "./graphs";
import { isFinishing, isReopening, type Revision } from "./saving";

/** `todos`, and their parts at any depth for as long as each `follows` its parent. */
const withFollowers = (todos: Todo[], graph: Graph<Todo>, follows: (part: Todo, parent: Todo) => boolean) =>
  reachable(todos, (parent) => partsOf(parent.id, graph).filter((part) => follows(part, parent)));

/** A todo that leaves the archive brings its parts, so that its count of them stays whole. */
function unarchiveParts({ tx }: Work, reopened: readonly Todo[]): void {
  const archived = reopened.filter(({ id }) => !tx.live.get(id));
  for (const todo of withDescendants(archived, graphOfRows(tx.archive))) {
    tx.archive.remove(todo.id);
    if (!tx.live.get(todo.id)) tx.live.put(todo);
  }
}

/**
 * The further revisions that `revisions` call for. A cancelled todo takes its unfinished parts along, and a moved one
 * those in its project. A reopened todo takes the parts that were cancelled with it, and its finished ancestors.
 */
export function takenAlong(work: Work, revisions: readonly Revision[], { force }: UpdateInput): Revision[] {
  const { view } = work;
  const named = new Set(revisions.map(({ after }) => after.id));
  const along = new Map<string, Revision>();
  const take = (todos: readonly Todo[], patch: UpdateInput) => {
    for (const before of todos.filter(({ id }) => !named.has(id))) {
      const after = applyUpdate(along.get(before.id)?.after ?? before, { ...patch, force }, work);
      along.set(before.id, { before, after });
    }
  };
  const where = (test: (revision: Revision) => boolean) => revisions.filter(test).flatMap(({ before }) => before ?? []);

  const reopened = where(isReopening);
  const ancestors = withAncestors(reopened, storedGraph(view)).filter(isFinished);
  unarchiveParts(work, ancestors);
  const graph = liveGraph(view);
  const wasCancelledWith = (part: Todo, parent: Todo) =>
    part.status === "cancelled" && part.closedAt === parent.closedAt;
  take([...ancestors, ...withFollowers(reopened, graph, wasCancelledWith)], { status: "open" });

  const cancelled = where((revision) => isFinishing(revision) && revision.after.status === "cancelled");
  take(
    withFollowers(cancelled, graph, (part) => !isFinished(part)),
    { status: "cancelled" },
  );

  const moved = where(({ before, after }) => before?.project !== after.project);
  const project = revisions[0]?.after.project;
  take(
    withFollowers(moved, graph, (part, parent) => part.project === parent.project),
    { project },
  );
  return [...along.values()];
}
