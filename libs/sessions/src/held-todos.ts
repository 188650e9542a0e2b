import { type Context, read } from "@pi-docket/backlog";
import { isFinished, isOwnedBy, type Todo } from "@pi-docket/domain";

const latestClaimFirst = (a: Todo, b: Todo) => (b.claimedAt ?? "").localeCompare(a.claimedAt ?? "");

/** Follows which todo an agent is working on, however it was started. Of several, that is the one started last. */
export class HeldTodos {
  /** As of the last `refresh`. */
  current?: Todo;
  private known?: Set<string>;
  private revision?: string;

  constructor(
    private readonly context: Context,
    private readonly actor: string,
  ) {}

  /** Returns the current todo if that has just changed. `preferred` settles it when the order of starts is unknown. */
  refresh(preferred?: string): Todo | undefined {
    const { store } = this.context;
    const revision = store.revision();
    if (revision === this.revision) return undefined;
    const isHeld = (todo: Todo) => todo.status === "in_progress" && isOwnedBy(todo, this.actor);
    const held = store.read(({ live }) => live.all().filter(isHeld)).sort(latestClaimFirst);
    const before = this.current?.id;
    const started = held.find(({ id }) => this.known && !this.known.has(id));
    const withId = (wanted?: string) => held.find(({ id }) => id === wanted);
    this.current = started ?? withId(before) ?? withId(preferred) ?? held[0];
    this.known = new Set(held.map(({ id }) => id));
    this.revision = revision;
    return this.current?.id === before ? undefined : this.current;
  }

  /** The todos in progress whose holder has gone, the latest first. */
  abandoned(): Todo[] {
    const inProgress = (todo: Todo) => todo.status === "in_progress";
    const isLeft = (todo: Todo, holder?: string) => holder === undefined && !isOwnedBy(todo, this.actor);
    return read(this.context, (view) =>
      view.live.all().filter((todo) => inProgress(todo) && isLeft(todo, view.holderOf(todo))),
    ).sort(latestClaimFirst);
  }

  unfinished(id: string): Todo | undefined {
    const todo = this.context.store.read(({ live }) => live.get(id));
    return todo && !isFinished(todo) ? todo : undefined;
  }

  /** The todo, if it is unfinished and nobody else holds it. */
  available(id: string): Todo | undefined {
    const todo = this.unfinished(id);
    const holder = todo && read(this.context, (view) => view.holderOf(todo));
    return holder === undefined || holder === this.actor ? todo : undefined;
  }
}
