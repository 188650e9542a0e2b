import { dueEndsAt, dueOrder } from "./due-dates";
import { type Graph, inherited } from "./graph";
import { remember, rememberBetween } from "./remember";
import type { Todo } from "./schemas";
import { isActive, isFinished, type Priority } from "./vocabulary";

type Compare = (a: Todo, b: Todo) => number;

const RANK: Record<Priority, number> = { critical: 0, high: 1, med: 2, low: 3 };
function byText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** When a todo was finished. Old records that have no `closedAt` count from their last change. */
export const closedTime = (todo: Todo): string => todo.closedAt ?? todo.updatedAt;

export const isOverdue = (todo: Todo, now: Date): boolean =>
  todo.due !== undefined && isActive(todo) && dueEndsAt(todo.due) < now.getTime();

const startedFirst: Compare = (a, b) => Number(b.status === "in_progress") - Number(a.status === "in_progress");

/** In progress first, then critical to low, then oldest. */
export const listOrder: Compare = (a, b) =>
  startedFirst(a, b) || RANK[a.priority] - RANK[b.priority] || byText(a.createdAt, b.createdAt);

const isDated = (todo: Todo): todo is Todo & { due: string } => todo.due !== undefined;

/** Moves overdue todos of a list in `listOrder` up to just after those in progress. */
export const overdueFirst = rememberBetween(
  (todos: readonly Todo[]) => todos.filter(isDated).map(({ due }) => dueEndsAt(due) + 1),
  (todos, now) => {
    const overdue = new Set(todos.filter(isDated).filter((todo) => todo.status === "open" && isOverdue(todo, now)));
    if (overdue.size === 0) return todos;
    const startedCount = todos.findIndex(({ status }) => status !== "in_progress");
    const others = todos.slice(startedCount).filter((todo) => !(isDated(todo) && overdue.has(todo)));
    return todos.slice(0, startedCount).concat([...overdue], others);
  },
);

/** What ranks a todo: the highest priority and the earliest due date among itself and its ancestors. */
interface Urgency {
  /** 0 for critical. */
  rank: number;
  /** When it is due, in milliseconds. Later than any date when it has none. */
  dueAt: number;
  /** When its topmost ancestor was created, or else the todo itself. */
  waitingSince: string;
}

const urgencyIn = remember((graph: Graph<Todo>) =>
  inherited(graph, ({ priority, due, createdAt }, above: Urgency | undefined) => ({
    rank: Math.min(RANK[priority], above?.rank ?? Infinity),
    dueAt: Math.min(dueOrder(due), above?.dueAt ?? Infinity),
    waitingSince: above?.waitingSince ?? createdAt,
  })),
);

type Ranked = Urgency & { todo: Todo };

function ranked(todos: readonly Todo[], graph: Graph<Todo>): Ranked[] {
  const urgencyOf = urgencyIn(graph);
  return todos.map((todo) => {
    const { rank, dueAt, waitingSince } = urgencyOf(todo);
    return { todo, rank, dueAt, waitingSince };
  });
}

/** Overdue first, then priority, due date and age. Work that was begun wins ties, and one todo's parts go by their own priority. */
const urgencyOrder = (time: number) => (a: Ranked, b: Ranked) =>
  Number(b.dueAt < time) - Number(a.dueAt < time) ||
  a.rank - b.rank ||
  a.dueAt - b.dueAt ||
  startedFirst(a.todo, b.todo) ||
  byText(a.waitingSince, b.waitingSince) ||
  RANK[a.todo.priority] - RANK[b.todo.priority] ||
  byText(a.todo.createdAt, b.todo.createdAt);

/** The most urgent first. A part has its ancestors' urgency. */
export const byUrgency = (todos: readonly Todo[], graph: Graph<Todo>, now: Date): Todo[] =>
  ranked(todos, graph)
    .sort(urgencyOrder(now.getTime()))
    .map(({ todo }) => todo);

/** The todo that `byUrgency` would put first. */
export function mostUrgent(todos: readonly Todo[], graph: Graph<Todo>, now: Date): Todo | undefined {
  if (todos.length === 0) return undefined;
  const compare = urgencyOrder(now.getTime());
  return ranked(todos, graph).reduce((best, other) => (compare(other, best) < 0 ? other : best)).todo;
}

export const newestClosedFirst: Compare = (a, b) => byText(closedTime(b), closedTime(a));

export const unfinishedFirst = <Item extends Pick<Todo, "status">>(items: readonly Item[]): Item[] => [
  ...items.filter((item) => !isFinished(item)),
  ...items.filter(isFinished),
];
