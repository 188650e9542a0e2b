import { type Context, contextFor } from "@pi-docket/backlog";
import type { Todo, Workplace } from "@pi-docket/domain";
import { hasWorkLeft, NO_PLAN, type Plan, type Started } from "@pi-docket/plan";
import { HeldTodos } from "./held-todos";
import { PlanShelf } from "./plan-shelf";
import { TodoPlans } from "./todo-plans";
import { sweepWork } from "./work-files";

interface Owner {
  actor: string;
  name(): string | undefined;
  cwd: string;
}

/**
 * Decides where the store keeps a session's plan. It is in one place only: with its todo, or else on the shelf of its
 * working tree.
 */
export class PlanKeeper {
  readonly shelf: PlanShelf;
  private readonly held: HeldTodos;
  private readonly todoPlans: TodoPlans;
  private hasSwept = false;

  constructor(
    private readonly context: Context,
    private readonly owner: Owner,
  ) {
    this.shelf = this.shelfOf(owner.actor);
    this.held = new HeldTodos(context, owner.actor);
    this.todoPlans = new TodoPlans(context.store.dir, owner.actor, () => this.here());
  }

  /** Catches up with the session's claims. Returns what it found on a todo that was started since the last call. */
  follow(plan: Plan): Started | undefined {
    const todo = this.held.refresh(plan.todo);
    if (!todo) {
      if (this.held.current) this.todoPlans.notePlace(this.held.current.id);
      return undefined;
    }
    this.sweepOnce();
    const isWanted = (left: Plan) => plan.todo !== todo.id && (hasWorkLeft(left) || !hasWorkLeft(plan));
    const found = this.todoPlans.begin(todo.id, isWanted);
    const previous = { ...plan, todo: this.stillBelongsTo(plan) };
    const isPreviousLeft = hasWorkLeft(plan) && (found.plan || (previous.todo && previous.todo !== todo.id));
    return { ...found, todo, previous: isPreviousLeft ? previous : undefined };
  }

  /** The todo that a plan belongs to now. It stays with one until that is finished, and then joins the one held. */
  todoFor(plan: Plan): string | undefined {
    return this.stillBelongsTo(plan) ?? (hasWorkLeft(plan) ? this.held.current?.id : undefined);
  }

  /** A changed plan that belongs to no todo yet joins the one held. */
  withTodo(plan: Plan): Plan {
    const todo = plan.todo ?? this.held.current?.id;
    return todo === plan.todo || plan.steps.length === 0 ? plan : { ...plan, todo };
  }

  /** The plan's todo, if that is unfinished and nobody else holds it. */
  openTodoOf({ todo }: Plan): Todo | undefined {
    return todo === undefined ? undefined : this.held.available(todo);
  }

  /** An unfinished plan that was left in this working tree with a todo in progress. */
  leftWithTodo(): Plan | undefined {
    const plans = this.held.abandoned().flatMap(({ id }) => this.todoPlans.leftHere(id) ?? []);
    return plans.find(hasWorkLeft);
  }

  keep(plan: Plan, replaced: Plan = plan): void {
    if (plan.todo === undefined) this.todoPlans.setAside();
    else this.todoPlans.keep(plan.todo, plan);
    this.shelf.keep(plan.todo === undefined ? plan : NO_PLAN, replaced);
  }

  /** Takes a plan off its todo, so that the next to start that does not get it. */
  discard({ todo }: Plan): void {
    if (todo === undefined) return;
    this.todoPlans.keep(todo, undefined);
    this.todoPlans.setAside();
  }

  isHeld(todoId: string | undefined): boolean {
    return todoId !== undefined && this.held.current?.id === todoId;
  }

  /** Takes back the plan that a session's entries give, and says whose it is now. */
  reclaim(plan: Plan, options: { inherits: boolean }): ReturnType<TodoPlans["reclaim"]> {
    this.shelf.reclaim();
    return plan.todo === undefined ? "own" : this.todoPlans.reclaim(plan.todo, plan, options);
  }

  /** Leaves a plan that had to make room on the shelf, as an ended session would. */
  shelve(plan: Plan): void {
    const shelf = this.shelfOf(crypto.randomUUID());
    shelf.keep(plan);
    shelf.close();
  }

  close(): void {
    this.todoPlans.setAside();
    this.shelf.close();
  }

  /** A finished plan is no part of the next todo that the session starts. */
  private stillBelongsTo(plan: Plan): string | undefined {
    const { current } = this.held;
    if (plan.todo === undefined || plan.todo === current?.id) return plan.todo;
    if (!hasWorkLeft(plan)) return current ? undefined : plan.todo;
    return this.held.unfinished(plan.todo)?.id;
  }

  private shelfOf(session: string): PlanShelf {
    const { root = this.owner.cwd, id } = this.context.checkout ?? {};
    return new PlanShelf(this.context.store.dir, root, session, id);
  }

  /** Looked up each time, since an agent often makes its branch after it has started a todo. */
  private here(): Workplace {
    const { cwd } = this.owner;
    const name = this.owner.name();
    const { root = cwd, branch } = contextFor({ dir: this.context.store.dir, cwd }).checkout ?? {};
    return { ...(name && { agent: name }), ...(branch && { branch }), worktree: root };
  }

  private sweepOnce(): void {
    if (this.hasSwept) return;
    this.hasSwept = true;
    const { store } = this.context;
    sweepWork(store.dir, () => store.read(({ live }) => live.all().map(({ id }) => id)));
  }
}
