import { type Graph, graphOf, inherited, parentOf, partsOf } from "./graph";
import { remember } from "./remember";
import type { Todo } from "./schemas";

export interface Progress {
  done: number;
  total: number;
}

/** Cancelled items do not count. */
export const progressOf = (items: readonly Pick<Todo, "status">[]): Progress => ({
  done: items.filter(({ status }) => status === "done").length,
  total: items.filter(({ status }) => status !== "cancelled").length,
});

/** Such as `2/5`. */
export function progressText(items: readonly Pick<Todo, "status">[]): string {
  const { done, total } = progressOf(items);
  return `${done}/${total}`;
}

export interface Tree {
  todos: readonly Todo[];
  /** How many of its ancestors each part is listed under. */
  depths: ReadonlyMap<string, number>;
}

/** Finds a todo's topmost ancestor, or the todo itself. */
export const rootIn = remember((graph: Graph<Todo>) =>
  inherited(graph, (todo, root: Todo | undefined) => root ?? todo),
);

function arrange(sorted: readonly Todo[], graph: Graph<Todo>): Tree {
  const rootOf = rootIn(graph);
  const listed = new Set<Todo>();
  const depths = new Map<string, number>();
  for (const first of sorted) {
    if (listed.has(first)) continue;
    const stack = [rootOf(first)];
    for (let todo = stack.pop(); todo; todo = stack.pop()) {
      if (listed.has(todo)) continue;
      const parent = parentOf(todo, graph);
      if (parent && listed.has(parent)) depths.set(todo.id, (depths.get(parent.id) ?? 0) + 1);
      listed.add(todo);
      for (const part of partsOf(todo.id, graph).reverse()) stack.push(part);
    }
  }
  return { todos: [...listed], depths };
}

/** A sorted list with each part under its parent, where that is listed too. A tree stands where its first member did. */
export const asTree = remember((sorted: readonly Todo[]): Tree => {
  const hasParts = sorted.some(({ parent }) => parent !== undefined);
  return hasParts ? arrange(sorted, graphOf(sorted)) : { todos: sorted, depths: new Map() };
});
