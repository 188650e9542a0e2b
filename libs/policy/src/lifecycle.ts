import {
  asDays,
  closedTime,
  type Config,
  daysAgo,
  graphOf,
  isActive,
  isFinished,
  isWoken,
  parentOf,
  partsOf,
  reachable,
  type Status,
  type Todo,
} from "@pi-docket/domain";

export interface PruneAge {
  /** By default `prune.defaultAgeDays`. */
  ageDays?: number | string;
  /** Every age. */
  all?: boolean;
}

/**
 * What goes to the archive when `chosen` are to. A todo takes its parts along. A done part stays for as long as its
 * parent does, which counts it.
 */
export function archivedTogether(chosen: readonly Todo[], live: readonly Todo[]): Todo[] {
  if (chosen.length === 0) return [];
  const graph = graphOf(live);
  const leaders = chosen.filter((todo) => todo.status !== "done" || !parentOf(todo, graph));
  // Only a merge or an edit by hand leaves unfinished work under a finished todo, and nobody asked to cancel that.
  return reachable(leaders, (todo) => partsOf(todo.id, graph).filter((part) => isFinished(part) || !isFinished(todo)));
}

/** The finished todos that are old enough to move to the archive. */
export function selectForPrune(live: readonly Todo[], { prune }: Config, now: Date, age: PruneAge = {}): Todo[] {
  const cutoff = daysAgo(asDays("ageDays", age.ageDays ?? prune.defaultAgeDays), now);
  const statuses: Status[] = prune.statuses;
  const old = live.filter((todo) => statuses.includes(todo.status) && (age.all || closedTime(todo) <= cutoff));
  return archivedTogether(old, live);
}

const reapRule = ({ source }: Todo, { reap }: Config) =>
  Object.hasOwn(reap.policy, source) ? reap.policy[source] : undefined;

/** The active todos that their source has abandoned. One that has parts is left to the person. */
export function selectForReap(live: readonly Todo[], config: Config, now: Date): Todo[] {
  return live.filter((todo) => {
    const rule = reapRule(todo, config);
    const isAbandoned = rule && isActive(todo) && todo.updatedAt < daysAgo(rule.reapAfterDays, now);
    return isAbandoned && partsOf(todo.id, graphOf(live)).length === 0;
  });
}

/** A test for active todos that nobody has touched for long and nothing will reap. They are only ever flagged. */
export function orphanTest(config: Config, now: Date): (todo: Todo) => boolean {
  const cutoff = daysAgo(config.reap.orphanFlagAfterDays, now);
  return (todo) => isActive(todo) && todo.updatedAt < cutoff && !reapRule(todo, config);
}

/** The parked todos whose date has come. */
export const selectForWaking = (live: readonly Todo[], now: Date): Todo[] => live.filter((todo) => isWoken(todo, now));
