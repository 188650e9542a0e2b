import type { Todo } from "@pi-docket/domain";

/** The todos of a list that the person has selected, to act on them together. A filter or a fold may hide some. */
export class Selection {
  private ids = new Set<string>();

  /** `find` gives those of the list's todos that pass a test. */
  constructor(private readonly find: (where: (todo: Todo) => boolean) => readonly Todo[]) {}

  get size(): number {
    return this.ids.size;
  }

  has(id: string): boolean {
    return this.ids.has(id);
  }

  /** Selects the todos, or unselects them if all are selected. */
  toggle(todos: readonly Todo[]): void {
    const hasAll = todos.every(({ id }) => this.has(id));
    for (const { id } of todos) {
      if (hasAll) this.ids.delete(id);
      else this.ids.add(id);
    }
  }

  clear(): void {
    this.ids.clear();
  }

  /** As they are now, in the list's order. */
  todos(): readonly Todo[] {
    return this.size > 0 ? this.find(({ id }) => this.has(id)) : [];
  }

  /** Forgets those that have left the list, such as one that an agent has finished. */
  dropMissing(): void {
    this.ids = new Set(this.todos().map(({ id }) => id));
  }
}
