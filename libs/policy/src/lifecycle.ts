import { asDays, closedTime, type Config, daysAgo, isActive, isWoken, type Status, type Todo } from "@pi-docket/domain";

export interface PruneScope {
  /** By default `prune.defaultAgeDays`. */
  ageDays?: number | string;
  /** Every age. */
  all?: boolean;
}

/** The finished todos that are old enough to move to the archive. */
export function selectForPrune(live: readonly Todo[], { prune }: Config, now: Date, scope: PruneScope = {}): Todo[] {
  const cutoff = daysAgo(asDays("ageDays", scope.ageDays ?? prune.defaultAgeDays), now);
  const statuses: Status[] = prune.statuses;
  return live.filter((todo) => statuses.includes(todo.status) && (scope.all || closedTime(todo) <= cutoff));
}

export const reapRule = ({ source }: Todo, { reap }: Config) =>
  Object.hasOwn(reap.policy, source) ? reap.policy[source] : undefined;

/** The active todos that their source has abandoned. */
export function selectForReap(live: readonly Todo[], config: Config, now: Date): Todo[] {
  return live.filter((todo) => {
    const rule = reapRule(todo, config);
    return rule && isActive(todo) && todo.updatedAt < daysAgo(rule.reapAfterDays, now);
  });
}

/** A test for active todos that nobody has touched for long and nothing will reap. They are only ever flagged. */
export function orphanTest(config: Config, now: Date): (todo: Todo) => boolean {
  const cutoff = daysAgo(config.reap.orphanFlagAfterDays, now);
  return (todo) => isActive(todo) && todo.updatedAt < cutoff && !reapRule(todo, config);
}

/** The parked todos whose date has come. */
export const selectForWaking = (live: readonly Todo[], now: Date): Todo[] => live.filter((todo) => isWoken(todo, now));
