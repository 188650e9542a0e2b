import { holderOf, type Todo, type WorkSoFar } from "@pi-docket/domain";
import type { Store } from "@pi-docket/storage";

/** What the backlog asks about agents. One is made for each use case, so it may remember its answers. */
export interface Presence {
  /** The agent that acts as `actor`, if it is alive. */
  agent(actor: string): { name: string; project?: string; activeAt?: number } | undefined;
  /** The todo's owner, while its claim holds. */
  holderOf(todo: Todo): string | undefined;
  workOn(todo: Todo): WorkSoFar | undefined;
  /** Destroys the plans that are kept with these todos. */
  forgetWork(ids: readonly string[]): void;
}

export type OpenPresence = (store: Store, now: Date) => Presence;

/** Knows of no agent, so every claim lapses with time. */
export const byTimeAlone: OpenPresence = (_, now) => ({
  agent: () => undefined,
  holderOf: (todo) => holderOf(todo, now),
  workOn: () => undefined,
  forgetWork() {},
});
