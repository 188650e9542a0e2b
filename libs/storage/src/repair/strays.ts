// The todos in side files, which `doctor` offers back.
import { join } from "node:path";
import { isObject, isTodo, rescueTodo, type Todo } from "@pi-docket/domain";
import { COLLECTIONS } from "../collections";
import { decodeDamaged, tryParse } from "../decode";
import { listFolder, readFile } from "../files";
import { type Fragment, salvage } from "./salvage";

/** The names of the files from which a repair takes todos. */
export const SET_ASIDE = /^todo(-archive)?\.json\.(bad|vanished)-/;

export interface StrayTodo {
  todo: Todo;
  file: string;
  /** It is from a file that was set aside as damaged and is whole now: a program finished writing it afterwards. */
  isLate?: boolean;
}

/** The todo in a fragment of a file. A broken one counts only if its title survived. */
export function todoIn({ value, isIntact }: Fragment, modified: Date): Todo | undefined {
  const hasTitle = isObject(value) && (value.title ?? value.text) !== undefined;
  return isIntact || hasTitle ? rescueTodo(value, modified.toISOString()) : undefined;
}

export function todosIn(dir: string, file: string): StrayTodo[] {
  const content = readFile(join(dir, file));
  if (!content) return [];
  const text = decodeDamaged(content.bytes);
  const isWholeNow = file.includes(".bad-") && tryParse(text) !== undefined;
  return salvage(text, COLLECTIONS.live.listKey).fragments.flatMap((fragment) => {
    const todo = todoIn(fragment, content.modified);
    if (!todo) return [];
    return isWholeNow && isTodo(fragment.value) ? { todo, file, isLate: true } : { todo, file };
  });
}

/** The newest copy of every todo in the side files, whether or not the store has it too. */
export function strayTodos(dir: string): StrayTodo[] {
  const newest = new Map<string, StrayTodo>();
  for (const file of listFolder(dir).filter((name) => SET_ASIDE.test(name))) {
    for (const stray of todosIn(dir, file)) {
      const { id, updatedAt } = stray.todo;
      if (updatedAt >= (newest.get(id)?.todo.updatedAt ?? "")) newest.set(id, stray);
    }
  }
  return [...newest.values()];
}
