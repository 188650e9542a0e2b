import { addTodos, type Context, contextFor, findTodo, placeOf } from "@pi-docket/backlog";
import { type Config, isFinished, TodoError } from "@pi-docket/domain";
import {
  advance,
  type BranchState,
  type Carried,
  type Cause,
  type Delta,
  findStep,
  hasWorkLeft,
  loadChecklist,
  type Loaded,
  NO_PLAN,
  type Edited,
  type Plan,
  replay,
  type Rules,
  type Step,
  type StepPatch,
  todosFor,
  unfinished,
  updateSteps,
  withoutSteps,
  writeSteps,
} from "@pi-docket/plan";
import { resolvePath } from "@pi-docket/storage";
import { checklistText, loadParser, saveTicks, takeWidgetPlan } from "./plan-files";
import { PlanShelf } from "./plan-shelf";
import { withPresence } from "./presence";

type By = Cause["by"];

export interface PlanSessionOptions {
  cwd: string;
  sessionId: string;
  /** The store's folder, as for `openBacklog`. */
  dir?: string;
  /** Appends a change to the session, which is where the plan lives. */
  record(delta: Delta): void;
  /** Runs work on the store's copy of the plan. Its failure must not fail a change that is already recorded. */
  aside(work: () => void): void;
  onChange(plan: Plan): void;
}

/** The plan of one session, and every use case on it. A use case that throws has changed nothing. */
export class PlanSession {
  private state = replay([]);
  private readonly context: Context;
  private readonly shelf: PlanShelf;

  constructor(private readonly options: PlanSessionOptions) {
    this.context = contextFor(withPresence({ dir: options.dir, cwd: options.cwd }));
    const { root = options.cwd, id } = this.context.checkout ?? {};
    this.shelf = new PlanShelf(this.context.store.dir, root, options.sessionId, id);
    options.aside(() => this.shelf.followMove());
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

  /** Carries on from where the session stood. A plan that another session has picked up meanwhile stays with that. */
  reopen(state: BranchState): void {
    this.show(state);
    this.options.aside(() => this.shelf.reclaim());
  }

  /** Moves to another branch. */
  switchTo(state: BranchState): void {
    this.show(state);
    this.options.aside(() => this.shelf.keep(state.plan));
  }

  close(): void {
    this.shelf.close();
  }

  /** Another tool has run, so the steps so far may have been worked on. */
  noteWork(): void {
    this.state = { ...this.state, untried: new Set() };
  }

  /** The person's change needs no evidence, and is never marked unverified. */
  edit(action: "write" | "update", patches: StepPatch[], by: By): Edited {
    const forModel = {
      needsEvidence: this.settings.evidence === "required",
      sawWork: (step?: Step) => step !== undefined && !this.state.untried.has(step.id),
    };
    const rules: Rules = { newKey: crypto.randomUUID(), needsEvidence: false, ...(by === "model" && forModel) };
    const edited = (action === "write" ? writeSteps : updateSteps)(this.plan, patches, rules);
    this.commit(edited.plan, by, action);
    return edited;
  }

  async load({ path: written, markdown = "" }: { path?: string; markdown?: string }, by: By): Promise<Loaded> {
    const parse = await loadParser();
    // In pi, a path is mentioned with an @.
    const path = written && resolvePath(written.trim().replace(/^@/, ""), this.options.cwd);
    const loaded = loadChecklist(this.plan, parse(path ? checklistText(path) : markdown), crypto.randomUUID(), path);
    this.commit(loaded.plan, by, "load");
    return loaded;
  }

  async save(): Promise<ReturnType<typeof saveTicks>> {
    const parse = await loadParser();
    const saved = saveTicks(this.plan, parse);
    this.commit(saved.plan, "person", "save");
    return saved;
  }

  /** Turns the unfinished steps, or those of them in `ids`, into todos. */
  carry(by: By, ids: string[] = []): Carried {
    const steps = unfinished(ids.length > 0 ? [...new Set(ids.map((id) => findStep(this.plan, id)))] : this.plan.steps);
    if (steps.length === 0) return { steps, added: [], closed: [] };
    const context = by === "model" ? { ...this.context, actor: this.options.sessionId } : this.context;
    const { source } = this.plan;
    const place = { project: context.project ?? "", file: source && placeOf(context, source.path) };
    const todos = context.store.read((view) =>
      todosFor(this.plan, steps, { ...place, isStored: (id) => findTodo(view, id) !== undefined }),
    );
    const added = addTodos(context, todos, { op: "carry" });
    const closed = context.store.read((view) => todos.flatMap(({ id }) => findTodo(view, id) ?? []).filter(isFinished));
    this.commit(withoutSteps(this.plan, steps), by, "carry");
    return { steps, added, closed };
  }

  /** Returns the steps that were unfinished. */
  clear(by: By): Step[] {
    const dropped = unfinished(this.plan.steps);
    this.commit(NO_PLAN, by, "clear");
    return dropped;
  }

  /** Changes what the widget shows. */
  arrange(change: (plan: Plan) => Plan): void {
    this.commit(change(this.plan), "person", "arrange");
  }

  /** For a new session: takes up the newest titled plan that was left in its working tree, or else todo-widget's. */
  pickUp({ fromWidget }: { fromWidget: boolean }): Plan | undefined {
    const plan =
      this.shelf.take(({ title }) => title !== undefined) ??
      (fromWidget ? takeWidgetPlan(this.options.cwd, this.shelf) : undefined);
    if (plan) this.commit(plan, "docket", "resume");
    return plan;
  }

  /** The plan that `resume` would take up. */
  waiting(): Plan | undefined {
    return this.shelf.peek();
  }

  resume(): Plan {
    if (hasWorkLeft(this.plan))
      throw new TodoError("INVALID", "This session's plan is unfinished. Carry or clear it first.");
    const plan = this.shelf.take();
    if (!plan) throw new TodoError("NOT_FOUND", "No ended session has left an unfinished plan in this working tree.");
    this.commit(plan, "person", "resume");
    return plan;
  }

  private show(state: BranchState): void {
    this.state = state;
    this.options.onChange(state.plan);
  }

  private commit(plan: Plan, by: By, action: string): void {
    const replaced = this.plan;
    const { state, delta } = advance(this.state, plan, { by, action });
    if (!delta) return;
    this.options.record(delta);
    this.show(state);
    this.options.aside(() => this.shelf.keep(plan, replaced));
  }
}
