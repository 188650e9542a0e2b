import { type ArchiveSummary, nearest, type Project, type Todo } from "@pi-docket/domain";
import { isTied } from "./repositories";

export interface ProjectRow {
  name: string;
  open: number;
  in_progress: number;
  parked: number;
  /** Live and archived. */
  done: number;
  /** The four counts together: cancelled todos are left out. */
  total: number;
  maxOpen: number | null;
  over: boolean;
  /** The project has one todo and a name close to another's, which is `near`. */
  typo: boolean;
  near?: string;
  /** The last change to a live todo, or empty when there is none. */
  lastUpdated: string;
}

export interface ProjectsOverview {
  rows: ProjectRow[];
  totalTodos: number;
  noProject: { count: number; open: number };
}

export interface ProjectState {
  live: readonly Todo[];
  archive: Pick<ArchiveSummary, "projects">;
  registry: readonly Project[];
}

/** Only the busiest projects are tried as what a typo meant, which keeps the cost linear. */
const TYPO_CANDIDATES = 300;

const emptyRow = (name: string): ProjectRow => ({
  name,
  open: 0,
  in_progress: 0,
  parked: 0,
  done: 0,
  total: 0,
  maxOpen: null,
  over: false,
  typo: false,
  lastUpdated: "",
});

/** One row for every project that has a todo or a cap, busiest first. */
export function projectsOverview({ live, archive, registry }: ProjectState): ProjectsOverview {
  const byName = new Map<string, ProjectRow>();
  const rowOf = (name: string) => {
    const row = byName.get(name) ?? emptyRow(name);
    byName.set(name, row);
    return row;
  };
  for (const { project, status, updatedAt } of live) {
    const row = rowOf(project);
    if (status !== "cancelled") row[status]++;
    if (updatedAt > row.lastUpdated) row.lastUpdated = updatedAt;
  }
  for (const { name, done } of archive.projects) rowOf(name).done += done;
  for (const entry of registry) {
    const isOnlyTied = isTied(entry) && entry.maxOpen === null;
    if (!isOnlyTied) rowOf(entry.name).maxOpen = entry.maxOpen;
  }
  for (const row of byName.values()) row.total = row.open + row.in_progress + row.parked + row.done;

  const none = rowOf("");
  byName.delete("");
  const rows = [...byName.values()].sort((a, b) => b.open - a.open || b.total - a.total || (a.name < b.name ? -1 : 1));
  const names = rows.slice(0, TYPO_CANDIDATES).map(({ name }) => name);
  for (const row of rows) {
    row.over = row.maxOpen !== null && row.open > row.maxOpen;
    const near = row.total === 1 ? nearest(row.name, names) : undefined;
    if (near) {
      row.typo = true;
      row.near = near;
    }
  }
  return {
    rows,
    totalTodos: rows.reduce((sum, row) => sum + row.total, 0),
    noProject: { count: none.total, open: none.open },
  };
}
