import { type Advice, applyUpdate, byUrgency, explain, isDueToday, isOverdue, type Todo } from "@pi-docket/domain";
import { type HealthReport, selectForPrune, selectForReap, selectForWaking } from "@pi-docket/policy";
import type { View } from "@pi-docket/storage";
import { change, type Context, read, tieProject } from "./context";
import { isInUse } from "./current-project";
import { wholeGraph } from "./graphs";
import { activeIn } from "./orderings";
import type { Presence } from "./presence";
import { healthWith } from "./projects";
import { retire } from "./pruning";
import { scopeOf } from "./scope";

export interface Housekeeping {
  pruned: Todo[];
  reaped: Todo[];
  /** Parked todos whose date has come. */
  woken: Todo[];
}

export interface StartUp extends Housekeeping {
  health: HealthReport;
  /** The active todos of any project that are overdue, the most urgent first. */
  overdue: Todo[];
  /** Likewise those that are due later today. */
  dueToday: Todo[];
  /** How many active todos are in the scope. */
  inScope: number;
  /** How many todos have ever been reaped. Counted only when some just were. */
  reapedSoFar: number;
  /** Damage, vanished todos and failures: these are never silenced. */
  notices: Advice[];
}

const NOTHING: Housekeeping = { pruned: [], reaped: [], woken: [] };

/** Takes the lock only when there is work, and chooses again under it: of many sessions starting at once, one does it. */
function keepHouse(
  context: Context,
  select: (live: readonly Todo[], now: Date, presence: Presence) => Housekeeping,
): Housekeeping {
  const { store, clock, presence } = context;
  const due = store.read(({ live }) => select(live.all(), clock(), presence(store, clock())));
  if (Object.values(due).every((todos: Todo[]) => todos.length === 0)) return due;
  return change(context, { op: "housekeeping", automatic: true }, (work) => {
    const { pruned, reaped, woken } = select(work.tx.live.all(), work.now, work.view);
    if (reaped.length) work.tx.entry.reaped = reaped.length;
    return {
      pruned: pruned.map((todo) => retire(work, todo)),
      reaped: reaped.map((todo) => retire(work, todo)),
      woken: woken.map((todo) => work.tx.live.put(applyUpdate(todo, { status: "open" }, work))),
    };
  });
}

/** Reopens the parked todos whose date has come. */
export const wake = (context: Context): Todo[] =>
  keepHouse(context, (live, now) => ({ ...NOTHING, woken: selectForWaking(live, now) })).woken;

function dueNow(view: View, now: Date): Pick<StartUp, "overdue" | "dueToday"> {
  const isDue = (todo: Todo) => todo.due !== undefined && (isOverdue(todo, now) || isDueToday(todo.due, now));
  const due = byUrgency(activeIn(view).filter(isDue), wholeGraph(view), now);
  return { overdue: due.filter((todo) => isOverdue(todo, now)), dueToday: due.filter((todo) => !isOverdue(todo, now)) };
}

const countInScope = (view: View, context: Context): number => scopeOf(view, context).keep(activeIn(view)).length;

/** The housekeeping of a session's start. Nothing is pruned or reaped while the settings cannot be read. */
export function tidyUp(context: Context): Housekeeping {
  const { config, error } = context.store.config();
  const { project, store } = context;
  if (project && store.read((view) => view.projects.get(project) ?? isInUse(view, project))) tieProject(context);
  return keepHouse(context, (live, now, { holderOf }) => ({
    pruned: error ? [] : selectForPrune(live, config, now),
    reaped: error ? [] : selectForReap(live, config, now).filter((todo) => !holderOf(todo)),
    woken: selectForWaking(live, now),
  }));
}

/** A session's first act. Housekeeping that fails is a notice, since the backlog may still be readable. */
export function startUp(context: Context): StartUp {
  const { store, clock } = context;
  const { config, error } = store.config();
  const failures: Advice[] = [];
  let done = NOTHING;
  try {
    store.catchUp();
    done = tidyUp(context);
  } catch (failure) {
    failures.push({ text: `Housekeeping failed. ${explain(failure)}` });
  }
  if (error) failures.push({ text: `${error.message} Nothing is pruned or reaped until it is mended.` });
  const health = store.read((view) => healthWith(view, config, clock()));
  return {
    ...done,
    health,
    ...read(context, dueNow),
    inScope: read(context, (view) => countInScope(view, context)),
    reapedSoFar: done.reaped.length && store.reapedCount(),
    notices: [...store.takeNotices(), ...failures],
  };
}
