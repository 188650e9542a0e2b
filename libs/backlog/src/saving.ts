// The rules that involve more than one todo. Every add and edit ends here.
import {
  assertBlockersExist,
  assertMayEnterStatus,
  assertNoCycle,
  becameReady,
  groupBy,
  isFinished,
  linksOf,
  oneLine,
  operands,
  parentOf,
  type Todo,
  TodoError,
} from "@pi-docket/domain";
import { assertNotesFit, assertRoom, entersProject } from "@pi-docket/policy";
import type { View } from "@pi-docket/storage";
import { putTodo } from "./boxes";
import type { Work } from "./context";
import { liveGraph, storedGraph } from "./graphs";

export interface Revision {
  before?: Todo;
  after: Todo;
}

export const isFinishing = ({ before, after }: Revision): boolean =>
  before !== undefined && !isFinished(before) && isFinished(after);

export const isReopening = ({ before, after }: Revision): boolean =>
  before !== undefined && isFinished(before) && !isFinished(after);

function assertMayJoin(part: Todo, parent: Todo | undefined): void {
  if (!parent) throw new TodoError("DEPENDENCY", `The parent ${oneLine(part.parent ?? "")} does not exist.`);
  if (parent.id === part.id) throw new TodoError("DEPENDENCY", `${oneLine(part.id)} cannot be a part of itself.`);
  if (isFinished(parent) && !isFinished(part)) {
    const text = `${oneLine(parent.id)} is ${parent.status}, and cannot take an unfinished part until it is restored.`;
    throw new TodoError("DEPENDENCY", text, ["restore", ...operands(parent.id)]);
  }
}

function assertLinksHold(view: View, revisions: readonly Revision[]): void {
  const graph = storedGraph(view);
  const mayLoop: string[] = [];
  for (const revision of revisions) {
    const { before, after } = revision;
    const known = new Set(before?.blockedBy);
    const added = after.blockedBy?.filter((id) => !known.has(id)) ?? [];
    assertBlockersExist(after.id, added, graph);
    const hasNewParent = after.parent !== undefined && after.parent !== before?.parent;
    if (hasNewParent) assertMayJoin(after, parentOf(after, graph));
    if (added.length > 0 || hasNewParent || (isReopening(revision) && linksOf(after).length > 0))
      mayLoop.push(after.id);
  }
  assertNoCycle(mayLoop, graph);
}

export function assertCapsHold(view: View, revisions: readonly Revision[]): void {
  const entering = revisions.filter(({ before, after }) => entersProject(before, after)).map(({ after }) => after);
  for (const [name, todos] of groupBy(entering, ({ project }) => [project])) {
    const project = view.projects.get(name);
    if (!project || project.maxOpen === null) continue;
    const ids = new Set(todos.map(({ id }) => id));
    const open = view.live.all().filter((todo) => todo.project === name && todo.status === "open" && !ids.has(todo.id));
    assertRoom(project, open.length, ids.size);
  }
}

/**
 * Stores the revisions, and then checks the rules that involve other todos, so that their order does not matter.
 * Returns the todos that they made ready.
 */
export function save({ tx, view, context }: Work, revisions: readonly Revision[]): Todo[] {
  const { config } = context.store.config();
  for (const { before, after } of revisions) {
    assertNotesFit(before, after, config);
    putTodo(tx, after);
  }
  assertLinksHold(view, revisions);
  const graph = liveGraph(view);
  for (const { before, after } of revisions) if (after.status !== before?.status) assertMayEnterStatus(after, graph);
  assertCapsHold(view, revisions);
  const finished = revisions.filter(isFinishing).map(({ after }) => after);
  return becameReady(finished, graph);
}
