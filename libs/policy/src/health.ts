import {
  ageInDays,
  type ArchiveSummary,
  byteLength,
  type Config,
  DAY,
  daysAgo,
  findCycle,
  graphOf,
  groupBy,
  isFinished,
  parentOf,
  rootIn,
  type Status,
  type Todo,
} from "@pi-docket/domain";
import { type ProjectRow, projectsOverview, type ProjectState } from "@pi-docket/registry";
import { type Finding, findingsOf, type HealthFlag } from "./health-flags";
import { orphanTest } from "./lifecycle";

export interface HealthState extends ProjectState {
  archive: ArchiveSummary;
}

/** The names `stale_30d`, `stale_60d` and `older_180d` are armory-todo's; the ages come from the config. */
export interface HealthReport {
  active: { open: number; in_progress: number; stale_30d: number };
  parked: { count: number; stale_60d: number };
  archive: { count: number; older_180d: number };
  notesBytes: { total: number; max: number; maxId: string | null; avg: number };
  orphan: { count: number; oldestDays: number; ids: string[] };
  noProject: { open: number };
  /** The projects that have a flag. */
  projects: (ProjectRow & { flags: HealthFlag[] })[];
  flags: HealthFlag[];
  suggestions: Finding[];
}

function measureNotes(todos: readonly Todo[]): HealthReport["notesBytes"] {
  const notes: HealthReport["notesBytes"] = { total: 0, max: 0, maxId: null, avg: 0 };
  for (const todo of todos) {
    const bytes = byteLength(todo.notes);
    notes.total += bytes;
    if (bytes > notes.max) {
      notes.max = bytes;
      notes.maxId = todo.id;
    }
  }
  return { ...notes, avg: Math.round(notes.total / (todos.length || 1)) };
}

const oldestOf = (todos: readonly Todo[]) =>
  todos.reduce<Todo | undefined>(
    (oldest, todo) => (oldest && oldest.updatedAt <= todo.updatedAt ? oldest : todo),
    undefined,
  );

/** The todos that are no part of another, each as last touched when it or any of its parts was. */
function wholes(live: readonly Todo[]): readonly Todo[] {
  const parts = live.filter(({ parent }) => parent !== undefined);
  if (parts.length === 0) return live;
  const graph = graphOf(live);
  const rootOf = rootIn(graph);
  const touched = new Map<Todo, string>();
  for (const part of parts) {
    const root = rootOf(part);
    if (part.updatedAt > (touched.get(root) ?? root.updatedAt)) touched.set(root, part.updatedAt);
  }
  const roots = live.filter((todo) => !parentOf(todo, graph));
  return roots.map((todo) => {
    const updatedAt = touched.get(todo);
    return updatedAt ? { ...todo, updatedAt } : todo;
  });
}

/** Only an edit by hand can make one. */
function loopAmong(unfinished: readonly Todo[]): string[] | undefined {
  const linked = unfinished.filter(({ blockedBy, parent }) => blockedBy ?? parent).map(({ id }) => id);
  return linked.length > 0 ? findCycle(linked, graphOf(unfinished)) : undefined;
}

export function healthReport(state: HealthState, config: Config, now: Date): HealthReport {
  const { health } = config;
  const unfinished = state.live.filter((todo) => !isFinished(todo));
  const open = unfinished.filter(({ status }) => status === "open");
  const parked = unfinished.filter(({ status }) => status === "parked");
  const aging = wholes(state.live);
  function untouched(status: Status, days: number): Todo[] {
    const cutoff = daysAgo(days, now);
    return aging.filter((todo) => todo.status === status && todo.updatedAt < cutoff);
  }
  const staleOpen = untouched("open", health.activeStaleDays);
  const staleParked = untouched("parked", health.parkedStaleDays);
  const orphans = aging.filter(orphanTest(config, now));
  const oldestOrphan = oldestOf(orphans);
  const { rows, noProject } = projectsOverview(state);

  const counts = {
    active: {
      open: open.length,
      in_progress: unfinished.length - open.length - parked.length,
      stale_30d: staleOpen.length,
    },
    parked: { count: parked.length, stale_60d: staleParked.length },
    archive: {
      count: state.archive.total,
      older_180d: state.archive.closedBefore(now.getTime() - health.archiveOldDays * DAY),
    },
    notesBytes: measureNotes(unfinished),
    orphan: {
      count: orphans.length,
      oldestDays: oldestOrphan ? ageInDays(oldestOrphan.updatedAt, now) : 0,
      ids: orphans.map(({ id }) => id),
    },
    noProject: { open: noProject.open },
  };
  const oldest = { open: oldestOf(staleOpen)?.id, parked: oldestOf(staleParked)?.id, orphan: oldestOrphan?.id };
  const suggestions = findingsOf({ ...counts, oldest, rows, loop: loopAmong(unfinished) }, config, now);
  const byProject = groupBy(suggestions, ({ project }) => (project === undefined ? [] : [project]));
  return {
    ...counts,
    projects: rows
      .map((row) => ({ ...row, flags: (byProject.get(row.name) ?? []).map(({ flag }) => flag) }))
      .filter(({ flags }) => flags.length),
    flags: [...new Set(suggestions.map(({ flag }) => flag))],
    suggestions,
  };
}
