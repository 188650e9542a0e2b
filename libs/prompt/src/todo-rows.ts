import {
  type Annotations,
  blockersIn,
  entryFor,
  isActive,
  isOverdue,
  isOwnedBy,
  label,
  listSome,
  oneLine,
  PERSON,
  shortDateText,
  type Status,
  type Todo,
} from "@pi-docket/domain";
import { MARKS } from "./standing";

/** Who is reading, and when. */
export interface Reader {
  actor: string;
  now: Date;
}

export const idAndTitle = ({ id, title }: Todo): string => `[${label(id)}] ${oneLine(title)}`;

/** Short notes on a todo's parts, dates, blockers and claim. There are none for a todo that has none of these. */
export function remarks(todo: Todo, annotations: Annotations, { actor, now }: Reader): string[] {
  const blockers = blockersIn(annotations, todo);
  const holder = entryFor(annotations.holders, todo);
  const parts = entryFor(annotations.progress, todo);
  const ancestor = entryFor(annotations.waiting, todo);
  const isLeft = todo.status === "in_progress" && todo.claimedAt !== undefined && !holder;
  return [
    parts && parts.total > 0 && `${parts.done}/${parts.total} parts`,
    todo.due && isActive(todo) && `${isOverdue(todo, now) ? "overdue since" : "due"} ${shortDateText(todo.due)}`,
    todo.until && `until ${shortDateText(todo.until)}`,
    blockers.length > 0 && `${MARKS.blocked} blocked by ${listSome(blockers, 3, label)}`,
    ancestor && `waits with ${label(ancestor)}`,
    holder && !isOwnedBy(todo, actor) && `held by ${holder}`,
    isLeft && actor === PERSON && "nobody holds it",
  ].filter((remark) => typeof remark === "string");
}

const STATUS_IN_ROW: Partial<Record<Status, string>> = { open: "", in_progress: ` ${MARKS.in_progress}` };

/** One todo on one line, in armory-todo's form. */
export function todoRow(todo: Todo, annotations: Annotations, reader: Reader): string {
  const status = STATUS_IN_ROW[todo.status] ?? ` ${todo.status}:`;
  const project = todo.project && ` (${label(todo.project)})`;
  const row = `- [${label(todo.id)}] (${todo.priority})${status}${todo.notes && " •"} ${oneLine(todo.title)}${project}`;
  return [row, ...remarks(todo, annotations, reader)].join(" · ");
}
