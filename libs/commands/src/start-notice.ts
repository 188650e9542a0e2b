import type { StartUp } from "@pi-docket/backlog";
import { adviceLine, type Config, label, listSome, oneLine, plural, type Todo } from "@pi-docket/domain";

const titled = ({ id, title }: Todo) => `${oneLine(id)} ${oneLine(title, 40)}`;
const titles = (todos: readonly Todo[]) => listSome(todos, 3, titled);
const withProject = (todo: Todo) => titled(todo) + (todo.project && ` (${label(todo.project)})`);

/** A long backlog is no fault, and the count already says how long it is. */
const SIZE_FLAGS = ["ACTIVE_LARGE", "PROJECT_LARGE"];

/** What a session says as it starts. The setting silences the line with the count, never what was done or found. */
export function startNotice(
  { overdue, dueToday, inScope, health, pruned, reaped, reapedSoFar, woken, notices }: StartUp,
  config: Config,
  program: string,
): string[] {
  const { active, orphan, flags } = health;
  const total = active.open + active.in_progress;
  const count = [
    plural(total, "open TODO") + (inScope < total ? ` (${inScope} here)` : ""),
    orphan.count > 0 && `⌛ ${orphan.count} untouched for ${plural(config.reap.orphanFlagAfterDays, "day")}`,
    flags.some((flag) => !SIZE_FLAGS.includes(flag)) && `${program} health has suggestions`,
  ];
  return [
    overdue.length > 0 && `${overdue.length} overdue: ${listSome(overdue, 3, withProject)}.`,
    dueToday.length > 0 && `${dueToday.length} due today: ${listSome(dueToday, 3, withProject)}.`,
    config.notify.sessionStartCount && count.filter(Boolean).join(" · "),
    ...notices.map((notice) => adviceLine(notice, program)),
    woken.length > 0 && `Reopened ${plural(woken.length, "parked todo")}: ${titles(woken)}.`,
    pruned.length > 0 &&
      `Auto-pruned ${plural(pruned.length, "finished todo")} older than ${plural(config.prune.defaultAgeDays, "day")}: ${titles(pruned)}.`,
    reaped.length > 0 && `Reaped ${plural(reaped.length, "stale run")} (${reapedSoFar} so far): ${titles(reaped)}.`,
    pruned.length + reaped.length > 0 && `${program} restore <id> brings one back.`,
  ].filter((line) => typeof line === "string");
}
