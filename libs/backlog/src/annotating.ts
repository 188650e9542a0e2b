import {
  type Annotations,
  isFinished,
  openBlockers,
  ownerName,
  partsOf,
  progressOf,
  type Todo,
  waitingAncestor,
} from "@pi-docket/domain";
import { Scope } from "@pi-docket/registry";
import type { Scene } from "./context";
import { wholeGraph } from "./graphs";
import { nameWithin } from "./scope";

/** With a `scope`, holders are named as a model in that scope may know them. */
export function annotate(
  view: Scene,
  todos: readonly Todo[],
  { graph = wholeGraph(view), scope = new Scope() } = {},
): Annotations {
  const annotations: Annotations = { blocked: {}, waiting: {}, progress: {}, holders: {}, archived: [] };
  for (const todo of todos) {
    const parts = partsOf(todo.id, graph);
    if (parts.length > 0) annotations.progress[todo.id] = progressOf(parts);
    if (isFinished(todo)) {
      if (!graph.get(todo.id)) annotations.archived.push(todo.id);
      continue;
    }
    const actor = view.holderOf(todo);
    const name = actor && todo.ownerName && ownerName(todo);
    if (actor) annotations.holders[todo.id] = nameWithin(scope, view, { actor, name }, todo);
    const blockers = openBlockers(todo, graph);
    if (blockers.length > 0) annotations.blocked[todo.id] = blockers;
    const ancestor = waitingAncestor(todo, graph);
    if (ancestor) annotations.waiting[todo.id] = ancestor.id;
  }
  return annotations;
}
