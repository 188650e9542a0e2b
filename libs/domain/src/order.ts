import { dueEndsAt, dueOrder } from "./due-dates";
import type { Todo } from "./schemas";
import { isActive, type Priority } from "./vocabulary";

type Compare = (a: Todo, b: Todo) => number;

const RANK: Record<Priority, number> = { critical: 0, high: 1, med: 2, low: 3 };
const byText = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);

/** When a todo was finished. Old records that have no `closedAt` count from their last change. */
export const closedTime = (todo: Todo): string => todo.closedAt ?? todo.updatedAt;

export const isOverdue = (todo: Todo, now: Date): boolean =>
  todo.due !== undefined && isActive(todo) && dueEndsAt(todo.due) < now.getTime();

/** In progress first, then critical to low, then oldest. */
export const listOrder: Compare = (a, b) =>
  Number(b.status === "in_progress") - Number(a.status === "in_progress") ||
  RANK[a.priority] - RANK[b.priority] ||
  byText(a.createdAt, b.createdAt);

/** Moves overdue todos of a list in `listOrder` up to just after those in progress. */
export function overdueFirst(todos: readonly Todo[], now: Date): readonly Todo[] {
  if (!todos.some((todo) => isOverdue(todo, now))) return todos;
  const tiers: [Todo[], Todo[], Todo[]] = [[], [], []];
  for (const todo of todos) tiers[todo.status === "in_progress" ? 0 : isOverdue(todo, now) ? 1 : 2].push(todo);
  return tiers[0].concat(tiers[1], tiers[2]);
}

/** Overdue first, then priority, due date and age. */
export const readyOrder =
  (now: Date): Compare =>
  (a, b) =>
    Number(isOverdue(b, now)) - Number(isOverdue(a, now)) ||
    RANK[a.priority] - RANK[b.priority] ||
    dueOrder(a.due) - dueOrder(b.due) ||
    byText(a.createdAt, b.createdAt);

export const newestClosedFirst: Compare = (a, b) => byText(closedTime(b), closedTime(a));
