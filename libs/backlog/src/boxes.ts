// A todo is in one of two boxes: live, or the archive.
import { isFinished, type Todo } from "@pi-docket/domain";
import type { Transaction, View } from "@pi-docket/storage";

export const findTodo = ({ live, archive }: View, id: string): Todo | undefined => live.get(id) ?? archive.get(id);

/** The archive, or some of it, without any todo that is live as well. */
export function archivedTodos({ live, archive }: View, among = archive.all()): Todo[] {
  if (among.length === 0) return [];
  const liveIds = new Set(live.all().map(({ id }) => id));
  return among.filter(({ id }) => !liveIds.has(id));
}

/** Stores a changed todo where it is, unless it is archived and no longer finished. */
export function putTodo(tx: Transaction, todo: Todo): Todo {
  const isArchived = !tx.live.get(todo.id) && tx.archive.get(todo.id);
  if (isArchived && isFinished(todo)) return tx.archive.put(todo);
  if (isArchived) tx.archive.remove(todo.id);
  return tx.live.put(todo);
}

export function archiveTodo(tx: Transaction, todo: Todo): Todo {
  tx.live.remove(todo.id);
  return tx.archive.put(todo);
}
