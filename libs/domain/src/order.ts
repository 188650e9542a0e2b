import { dueEndsAt, dueOrder } from "./due-dates";
import { type Graph, inherited } from "./graph";
import { remember } from "./remember";
import type { Todo } from "./schemas";
import { isActive, type Priority } from "./vocabulary";

type Compare = (a: Todo, b: Todo) => number;

const RANK: Record<Priority, number> = { critical: 0, high: 1, med: 2, low: 3 };
const byText = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);

/** When a todo was finished. Old records that have no `closedAt` count from their last change. */
export const closedTime = (todo: Todo): string => todo.closedAt ?? todo.updatedAt;

export const isOverdue = (todo: Todo, now: Date): boolean =>
  todo.due !== undefined && isActive(todo) && dueEndsAt(todo.due) < now.getTime();

const startedFirst: Compare = (a, b) => Number(b.status === "in_progress") - Number(a.status === "in_progress");

/** In progress first, then critical to low, then oldest. */
export const listOrder: Compare = (a, b) =>
  startedFirst(a, b) || RANK[a.priority] - RANK[b.priority] || byText(a.createdAt, b.createdAt);

/** Moves overdue todos of a list in `listOrder` up to just after those in progress. */
export function overdueFirst(todos: readonly Todo[], now: Date): readonly Todo[] {
  if (!todos.some((todo) => isOverdue(todo, now))) return todos;
  const tiers: [Todo[], Todo[], Todo[]] = [[], [], []];
  for (const todo of todos) tiers[todo.status === "in_progress" ? 0 : isOverdue(todo, now) ? 1 : 2].push(todo);
  return tiers[0].concat(tiers[1], tiers[2]);
}

/** What ranks a todo: the highest priority and the earliest due date among itself and its ancestors. */
export interface Urgency {
  /** 0 for critical. */
  rank: number;
  /** When it is due, in milliseconds. Later than any date when it has none. */
  dueAt: number;
}

export const urgencyIn = remember((graph: Graph<Todo>) =>
  inherited(graph, ({ priority, due }, above: Urgency | undefined) => ({
    rank: Math.min(RANK[priority], above?.rank ?? Infinity),
    dueAt: Math.min(dueOrder(due), above?.dueAt ?? Infinity),
  })),
);

/** Overdue first, then priority, due date and age. Work that was begun wins ties. A part has its ancestors' urgency. */
export function byUrgency(todos: readonly Todo[], graph: Graph<Todo>, now: Date): Todo[] {
  const urgencyOf = urgencyIn(graph);
  const ranked = todos.map((todo) => ({ todo, ...urgencyOf(todo) }));
  const time = now.getTime();
  ranked.sort(
    (a, b) =>
      Number(b.dueAt < time) - Number(a.dueAt < time) ||
      a.rank - b.rank ||
      a.dueAt - b.dueAt ||
      startedFirst(a.todo, b.todo) ||
      byText(a.todo.createdAt, b.todo.createdAt),
  );
  return ranked.map(({ todo }) => todo);
}

export const newestClosedFirst: Compare = (a, b) => byText(closedTime(b), closedTime(a));
