import { type Author, type Config, PERSON } from "@pi-docket/domain";
import { type Intent, openStore, type Store, type Transaction, type View } from "@pi-docket/storage";
import { awake } from "./waking";

export interface BacklogOptions {
  /** The store's folder. By default `TODO_DIR`, read at each call, else `~/.pi/agent/todo`. */
  dir?: string;
  clock?: () => Date;
  /** Who the changes are by. By default the person. */
  actor?: string;
  /** The current project: the default for new todos, and the first concern of `next` and the block. */
  project?: string;
  /** Whether a unique prefix of 4 or more characters may stand for an id. */
  idPrefixes?: boolean;
}

export interface Context extends Pick<BacklogOptions, "project" | "idPrefixes"> {
  store: Store;
  clock: () => Date;
  actor: string;
}

export const contextFor = ({ dir, clock = () => new Date(), actor = PERSON, ...rest }: BacklogOptions): Context => ({
  ...rest,
  store: openStore(dir),
  clock,
  actor,
});

/** A transaction, with who makes it and when. */
export interface Work extends Author {
  tx: Transaction;
  /** What `tx` holds, as callers see it. */
  view: View;
  context: Context;
}

/** Runs a query on the store as callers see it now. It may run more than once. */
export function read<Result>({ store, clock }: Context, query: (view: View, now: Date) => Result): Result {
  const now = clock();
  return store.read((view) => query(awake(view, now), now));
}

export function change<Result>(
  context: Context,
  op: string | Omit<Intent, "actor">,
  decide: (work: Work) => Result,
): Result {
  const { store, actor, clock } = context;
  const intent = { actor, ...(typeof op === "string" ? { op } : op) };
  return store.transact(intent, clock, (tx) => decide({ tx, view: awake(tx, tx.now), context, actor, now: tx.now }));
}

/** The config, for work that must not run on defaults that the person may have turned off. */
export function requireConfig({ store }: Context): Config {
  const { config, error } = store.config();
  if (error) throw error;
  return config;
}
