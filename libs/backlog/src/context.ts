import { type Author, type Config, PERSON, type Todo } from "@pi-docket/domain";
import { type Checkout, findCheckout } from "@pi-docket/registry/checkout";
import { type Intent, openStore, type Store, type Transaction, type View } from "@pi-docket/storage";
import { needsTying, projectIn, TIE, tie } from "./current-project";
import { byTimeAlone, type OpenPresence, type Presence } from "./presence";
import { ownerNameFor } from "./scope";
import { awake } from "./waking";

export interface BacklogOptions {
  /** The store's folder. By default `TODO_DIR`, read at each call, else `~/.pi/agent/todo`. */
  dir?: string;
  clock?: () => Date;
  /** Who the changes are by. By default the person. */
  actor?: string;
  /** The current project: the default for new todos, and the first concern of `next` and the block. */
  project?: string;
  /** A folder whose repository gives the current project, when none is named. */
  cwd?: string;
  /** Whether the block and lists keep to that repository and the general todos, as far as the setting `scope` says. */
  scoped?: boolean;
  /** Whether a unique prefix of 4 or more characters may stand for an id. */
  idPrefixes?: boolean;
  /** Who is alive. `@pi-docket/sessions` has the real one. */
  presence?: OpenPresence;
}

export interface Context extends Pick<BacklogOptions, "idPrefixes" | "scoped"> {
  /** Looked up in the registry at each use, so that it follows a rename. In a transaction, use `work.context`. */
  readonly project?: string;
  readonly checkout?: Checkout;
  store: Store;
  clock: () => Date;
  actor: string;
  presence: OpenPresence;
}

export function contextFor(options: BacklogOptions): Context {
  const { dir, cwd, project, clock = () => new Date(), actor = PERSON, presence = byTimeAlone, ...rest } = options;
  const store = openStore(dir);
  let checkout: Checkout | undefined;
  return {
    ...rest,
    store,
    clock,
    actor,
    presence,
    get checkout() {
      if (cwd !== undefined && project === undefined) checkout ??= findCheckout(cwd);
      return checkout;
    },
    get project() {
      const repository = this.checkout?.repository;
      return repository ? store.read((view) => projectIn(view, repository)) : project;
    },
  };
}

/** Ties the current project to its repository, unless it is already. Undo passes over this change. */
export function tieProject({ store, clock, actor, checkout }: Context): void {
  const repository = checkout?.repository;
  if (repository && store.read((view) => needsTying(view, repository)))
    store.transact({ actor, op: TIE, automatic: true }, clock, (tx) => tie(tx, repository));
}

/** The store as callers see it, with who is at work on it. */
export type Scene = View & Presence;

const sceneOf = (view: View, presence: Presence, now: Date): Scene => ({ ...awake(view, now), ...presence });

/** A transaction, with who makes it and when. */
export interface Work extends Author {
  tx: Transaction;
  /** What `tx` holds, as callers see it. */
  view: Scene;
  context: Context;
  holderOf(todo: Todo): string | undefined;
  ownerName(todo: Todo): string;
}

/** Runs a query on the store as callers see it now. It may run more than once. */
export function read<Result>({ store, clock, presence }: Context, query: (view: Scene, now: Date) => Result): Result {
  const now = clock();
  return store.read((view) => query(sceneOf(view, presence(store, now), now), now));
}

export function change<Result>(
  context: Context,
  op: string | Omit<Intent, "actor">,
  decide: (work: Work) => Result,
): Result {
  const { store, actor, clock, presence } = context;
  const name = actor === PERSON ? undefined : presence(store, clock()).agent(actor)?.name;
  const intent: Intent = { actor, by: name, ...(typeof op === "string" ? { op } : op) };
  if (!intent.automatic) tieProject(context);
  const fixed = { ...context };
  return store.transact(intent, clock, (tx) => {
    const view = sceneOf(tx, presence(store, tx.now), tx.now);
    return decide({
      tx,
      view,
      context: fixed,
      actor,
      name,
      project: fixed.project,
      now: tx.now,
      holderOf: view.holderOf,
      ownerName: (todo) => ownerNameFor(view, fixed, todo),
    });
  });
}

/** The config, for work that must not run on defaults that the person may have turned off. */
export function requireConfig({ store }: Context): Config {
  const { config, error } = store.config();
  if (error) throw error;
  return config;
}
