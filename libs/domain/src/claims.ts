import { HOUR } from "./dates";
import { TodoError } from "./errors";
import type { Todo } from "./schemas";
import { oneLine } from "./text";

/** The actor when no session or `--owner` is named. */
export const PERSON = "user";
/** The actor behind armory-todo's function names. It takes no claims, since nothing would release them. */
export const LIBRARY = "library";

const CLAIM_LIFETIME = 2 * HOUR;

/** Who holds a claim that has not lapsed. */
export function holderOf(todo: Todo, now: Date): string | undefined {
  const isFresh = now.getTime() - Date.parse(todo.updatedAt) < CLAIM_LIFETIME;
  return todo.status === "in_progress" && isFresh ? todo.owner : undefined;
}

export function assertNotHeldByOther(todo: Todo, actor: string, now: Date): void {
  const holder = holderOf(todo, now);
  if (holder === undefined || holder === actor) return;
  throw new TodoError(
    "CLAIMED",
    `${oneLine(todo.id)} is held by ${oneLine(holder)}. Choose other work, or if they have stopped, use force to take it over.`,
  );
}
