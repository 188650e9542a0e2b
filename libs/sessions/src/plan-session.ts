import { type Context, contextFor, placeOf } from "@pi-docket/backlog";
import { type Config, type Todo, TodoError } from "@pi-docket/domain";
import {
  advance,
  type BranchState,
  type Carried,
  type Cause,
  type Delta,
  type Edited,
  findStep,
  hasWorkLeft,
  loadChecklist,
  type Loaded,
  NO_PLAN,
  type Plan,
  progressSummary,
  replay,
  type Rules,
  type Started,
  type Step,
  type StepPatch,
  unfinished,
  updateSteps,
  withoutSteps,
  writeSteps,
} from "@pi-docket/plan";
import { resolvePath } from "@pi-docket/storage";
import type { Agent } from "./agent";
import { type Carry, carrySteps, isUndone, withStepsBack } from "./carrying";
import { checklistText, loadParser, saveTicks, takeWidgetPlan } from "./plan-files";
import { PlanKeeper } from "./plan-keeper";
import { backlogAt, withPresence } from "./presence";

type By = Cause["by"];

export interface PlanSessionOptions {
  cwd: string;
  /** The actor whose claims the plan follows. */
  sessionId: string;
  /** The store's folder, as for `openBacklog`. */
  dir?: string;
  /** The agent that has this plan, once it has joined. It then shows others how far the plan is. */
  agent?(): Agent | undefined;
  /** Appends a change to the host's session, if it has one that can be replayed. */
  record?(delta: Delta): void;
  /** Runs work on the store's copy of the plan. Its failure must not fail a change that is already recorded. */
  aside(work: () => void): void;
  onChange?(plan: Plan): void;
}

/** The plan of one session, and every use case on it. A use case that throws has changed nothing. */
export class PlanSession {
  private state = replay([]);
  private carries: Carry[] = [];
  private readonly context: Context;
  private readonly keeper: PlanKeeper;

  constructor(private readonly options: PlanSessionOptions) {
    const { dir, cwd, sessionId, agent } = options;
    this.context = contextFor(withPresence({ dir, cwd }));
    this.keeper = new PlanKeeper(this.context, { actor: sessionId, name: () => agent?.()?.name, cwd });
    this.guarded(() => this.keeper.shelf.followMove());
  }

  get plan(): Plan {
    return this.state.plan;
  }

  get revision(): number {
    return this.state.revision;
  }

  get settings(): Config["plan"] {
    return this.context.store.config().config.plan;
  }

  /** The todo that the plan belongs to, if that is unfinished and nobody else holds it. */
  openTodo(): Todo | undefined {
    return this.guarded(() => this.keeper.openTodoOf(this.plan));
  }

  /** Carries on from where the session stood. A plan that another session has picked up meanwhile stays with that. */
  reopen(state: BranchState): void {
    this.setState(state);
    this.reclaim({ inherits: false });
  }

  /** Moves to another branch, or starts a fork. */
  switchTo(state: BranchState): void {
    this.carries = [];
    this.setState(state);
    this.reclaim({ inherits: true });
    this.guarded(() => this.keeper.keep(this.plan));
  }

  /**
   * Catches up with the session's claims: the plan joins the todo that is held, and a todo that was just started brings
   * the plan that was left with it. Both tools call this. A host calls it when a todo may have been started otherwise.
   */
  follow(): Started | undefined {
    return this.guarded(() => {
      const started = this.keeper.follow(this.plan);
      if (started?.plan) {
        this.commit(started.plan, "docket", "take over");
        if (started.previous && !started.previous.todo) this.keeper.shelve(started.previous);
        return started;
      }
      const todo = this.keeper.todoFor(this.plan);
      if (todo !== this.plan.todo) this.record({ ...this.plan, todo }, "docket", "link");
      return started;
    });
  }

  close(): void {
    this.keeper.close();
  }

  /** Another tool has run, so the steps so far may have been worked on. */
  noteWork(): void {
    this.state = { ...this.state, untried: new Set() };
  }

  edit(action: "write" | "update", patches: StepPatch[], by: By): Edited {
    const apply = action === "write" ? writeSteps : updateSteps;
    const edited = apply(this.plan, patches, this.rulesFor(by));
    this.commit(edited.plan, by, action);
    return edited;
  }

  async load({ path: written, markdown = "" }: { path?: string; markdown?: string }, by: By): Promise<Loaded> {
    const parse = await loadParser();
    // In pi, a path is mentioned with an @.
    const path = written && resolvePath(written.trim().replace(/^@/, ""), this.options.cwd);
    const checklist = parse(path ? checklistText(path) : markdown);
    const file = path ? { path, name: this.nameOf(path) } : undefined;
    const loaded = loadChecklist(this.plan, checklist, crypto.randomUUID(), file);
    this.commit(loaded.plan, by, "load");
    return loaded;
  }

  async save(): Promise<ReturnType<typeof saveTicks>> {
    const parse = await loadParser();
    const saved = saveTicks(this.plan, parse);
    this.commit(saved.plan, "person", "save");
    return saved;
  }

  /** Turns the unfinished steps, or those of them in `ids`, into parts of the plan's todo, or of a new one. */
  carry(by: By, { ids = [], title }: { ids?: string[]; title?: string } = {}): Carried {
    const { plan } = this;
    const steps = unfinished(ids.length > 0 ? [...new Set(ids.map((id) => findStep(plan, id)))] : plan.steps);
    if (steps.length === 0) return { steps, added: [], closed: [] };
    const context = by === "model" ? { ...this.context, actor: this.options.sessionId } : this.context;
    const carried = carrySteps(context, plan, steps, { todo: this.keeper.openTodoOf(plan), title });
    this.commit(withoutSteps(plan, steps), by, "carry");
    if (this.plan.steps.length === 0) this.guarded(() => this.keeper.discard(plan));
    this.carries.unshift({ carried, before: plan, after: this.plan });
    return carried;
  }

  /** Puts back the steps of any carry that has been undone, and tells whether there was one. */
  takeBackUndone(): boolean {
    const undone = this.guarded(() => this.carries.filter(({ carried }) => isUndone(this.context, carried))) ?? [];
    this.carries = this.carries.filter((carry) => !undone.includes(carry));
    for (const carry of undone) this.guarded(() => this.commit(withStepsBack(this.plan, carry), "docket", "undo"));
    return undone.length > 0;
  }

  /** Returns the steps that were unfinished. A todo that the session no longer holds keeps its plan. */
  clear(by: By): Step[] {
    const { plan } = this;
    this.commit(NO_PLAN, by, "clear");
    if (this.keeper.isHeld(plan.todo)) this.guarded(() => this.keeper.discard(plan));
    return unfinished(plan.steps);
  }

  /** Changes what the widget shows. */
  arrange(change: (plan: Plan) => Plan): void {
    this.record(change(this.plan), "person", "arrange");
  }

  /** For a new session: takes up the newest titled plan that was left in its working tree, or else todo-widget's. */
  pickUp({ fromWidget }: { fromWidget: boolean }): Plan | undefined {
    // A subagent has a job of its own.
    if (this.options.agent?.()?.parent !== undefined) return undefined;
    const { shelf } = this.keeper;
    const plan =
      shelf.take(({ title }) => title !== undefined) ??
      (fromWidget ? takeWidgetPlan(this.options.cwd, shelf) : undefined);
    if (plan) this.commit(plan, "docket", "resume");
    return plan;
  }

  /** The plan that `resume` would take up. */
  waiting(): Plan | undefined {
    return this.keeper.shelf.peek() ?? this.guarded(() => this.keeper.leftWithTodo());
  }

  /** A plan that was left with a todo is taken up by starting that todo. */
  resume(): Plan {
    if (hasWorkLeft(this.plan))
      throw new TodoError("INVALID", "This session's plan is unfinished. Carry or clear it first.");
    const plan = this.keeper.shelf.take();
    if (plan) {
      this.commit(plan, "person", "resume");
      return plan;
    }
    const todo = this.keeper.leftWithTodo()?.todo;
    if (!todo) throw new TodoError("NOT_FOUND", "No ended session has left an unfinished plan in this working tree.");
    const { cwd, sessionId, dir } = this.options;
    backlogAt(cwd, sessionId, dir).start(todo);
    this.follow();
    return this.plan;
  }

  /** Runs work on the store. If that fails, the host reports it, and the result is undefined. */
  private guarded<Result>(work: () => Result): Result | undefined {
    let result: Result | undefined;
    this.options.aside(() => {
      result = work();
    });
    return result;
  }

  /** The person's change needs no evidence, and is never marked unverified. */
  private rulesFor(by: By): Rules {
    const newKey = crypto.randomUUID();
    if (by !== "model") return { newKey, needsEvidence: false };
    return {
      newKey,
      needsEvidence: this.settings.evidence === "required",
      sawWork: (step) => step !== undefined && !this.state.untried.has(step.id),
    };
  }

  private nameOf(path: string): string {
    return this.guarded(() => placeOf(this.context, path).inRepository) ?? path;
  }

  private reclaim(options: { inherits: boolean }): void {
    const ownership = this.guarded(() => this.keeper.reclaim(this.plan, options));
    if (ownership === "copy") this.record({ ...this.plan, todo: undefined }, "docket", "link");
    if (ownership === "handed over") this.record(NO_PLAN, "docket", "hand over");
  }

  private setState(state: BranchState): void {
    this.state = state;
    this.options.onChange?.(state.plan);
    this.guarded(() => this.options.agent?.()?.showPlan(progressSummary(state.plan)));
  }

  /** Makes a changed plan the session's. One with no todo joins the todo that is held. */
  private commit(plan: Plan, by: By, action: string): void {
    this.record(this.keeper.withTodo(plan), by, action);
  }

  /** Like `commit`, but the plan keeps the todo that it names, or none. */
  private record(plan: Plan, by: By, action: string): void {
    const replaced = this.plan;
    const { state, delta } = advance(this.state, plan, { by, action });
    if (!delta) return;
    this.options.record?.(delta);
    this.setState(state);
    this.guarded(() => this.keeper.keep(plan, replaced));
  }
}
