import { quoted, type Todo, withoutUnused } from "@pi-docket/domain";
import type { Warnings } from "./arrival";

/** For each todo, the blockers that close a cycle. One walk finds them all, however many cycles there are. */
function closingEdges(todos: ReadonlyMap<string, Todo>): Map<string, Set<string>> {
  const closing = new Map<string, Set<string>>();
  const state = new Map<string, "entered" | "left">();
  const stack = [...todos.keys()].reverse();
  for (let id = stack.at(-1); id !== undefined; id = stack.at(-1)) {
    if (state.has(id)) {
      state.set(id, "left");
      stack.pop();
      continue;
    }
    state.set(id, "entered");
    for (const blocker of todos.get(id)?.blockedBy ?? []) {
      if (state.get(blocker) === "entered") closing.set(id, (closing.get(id) ?? new Set<string>()).add(blocker));
      else if (!state.has(blocker)) stack.push(blocker);
    }
  }
  return closing;
}

/** The todos, in their order, with each dependency that closes a cycle moved into the notes. */
export function withoutCycles(todos: readonly Todo[], warnings: Warnings): Todo[] {
  const closing = closingEdges(new Map(todos.map((todo) => [todo.id, todo])));
  return todos.map((todo) => {
    const cut = closing.get(todo.id);
    if (!cut) return todo;
    warnings.add("A dependency that closed a cycle was moved to the notes of", quoted(todo.title));
    return withoutUnused({
      ...todo,
      blockedBy: todo.blockedBy?.filter((id) => !cut.has(id)),
      notes: `${todo.notes}\n\nblocked by, in a cycle: ${[...cut].join(", ")}`.trimStart(),
    });
  });
}
