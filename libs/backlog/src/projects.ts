import {
  ANY_PROJECT,
  asCount,
  type Config,
  didYouMean,
  operands,
  type Project,
  quoted,
  readProjectName,
  type Renamed,
  TodoError,
} from "@pi-docket/domain";
import { healthReport, type HealthReport, type HealthState } from "@pi-docket/policy";
import { projectsOverview, type ProjectsOverview, renamedEntry, withCap } from "@pi-docket/registry";
import type { Transaction, View } from "@pi-docket/storage";
import { change, type Context, read, requireConfig } from "./context";
import { hasArchived } from "./current-project";
import { type Reach, scopeToTell } from "./scope";

const stateOf = (view: View) => ({
  live: view.live.all(),
  archive: view.archiveSummary(),
  registry: view.projects.all(),
});

export const healthWith = (view: View, config: Config, now: Date): HealthReport =>
  healthReport(stateOf(view), config, now);

/** A report, and for an agent how many other repositories' projects it leaves out. */
type Scoped<Report> = Report & { elsewhere?: number };

function reportOn<Report>(
  context: Context,
  { project, global }: Reach,
  report: (state: HealthState, now: Date) => Report,
): Scoped<Report> {
  return read(context, (view, now) => {
    const state = stateOf(view);
    const scope = scopeToTell(view, context, { global: global || project === ANY_PROJECT });
    const isReported = (name: string) => name === project || scope.includes({ project: name });
    const registry = state.registry.filter(({ name }) => isReported(name));
    const elsewhere = state.registry.length - registry.length;
    if (elsewhere === 0) return report(state, now) as Scoped<Report>;
    const live = state.live.filter((todo) => isReported(todo.project));
    const archive = {
      total: state.archive.total,
      projects: state.archive.projects.filter(({ name }) => isReported(name)),
      closedBefore: (time: number) => state.archive.closedBefore(time),
    };
    return { ...report({ live, archive, registry }, now), elsewhere };
  });
}

export function health(context: Context, reach: Reach = {}): Scoped<HealthReport> {
  const config = requireConfig(context);
  return reportOn(context, reach, (state, now) => healthReport(state, config, now));
}

export const projects = (context: Context, reach: Reach = {}): Scoped<ProjectsOverview> =>
  reportOn(context, reach, projectsOverview);

function projectName(name: string): string {
  const clean = readProjectName(name);
  if (clean) return clean;
  throw new TodoError("INVALID", "A project needs a name.");
}

/** Gives a project's todos and its registry entry another name, and returns how many todos it has. */
export function moveProject(tx: Transaction, from: string, to: string): number {
  const boxes = hasArchived(tx, from) ? [tx.live, tx.archive] : [tx.live];
  const moved = boxes.flatMap((rows) =>
    rows
      .all()
      .filter(({ project }) => project === from)
      .map((todo) => rows.put({ ...todo, project: to })),
  );
  const entry = tx.projects.get(from);
  if (entry) {
    tx.projects.put(renamedEntry(entry, tx.projects.get(to), to, tx.now));
    tx.projects.remove(from);
  }
  return moved.length;
}

/** Renames a project, or merges it into another, in the live file, the archive and the registry. No todo's age changes. */
export function renameProject(context: Context, oldName: string, newName: string): Renamed {
  const to = projectName(newName);
  return change(context, "rename", ({ tx }) => {
    const names = projectsOverview(stateOf(tx)).rows.map(({ name }) => name);
    const from = names.includes(oldName) ? oldName : projectName(oldName);
    if (!names.includes(from)) {
      const scope = scopeToTell(tx, context);
      const inScope = names.filter((project) => scope.includes({ project }));
      throw new TodoError("NOT_FOUND", `There is no project ${quoted(from)}.${didYouMean(from, inScope)}`);
    }
    if (from === to) throw new TodoError("INVALID", `The project is already called ${quoted(to)}.`);

    const shared = [from, to].find((name) => tx.projects.get(name)?.sharedOn);
    if (shared !== undefined && names.includes(to)) {
      const text = `${quoted(shared)} is shared, and a merge would send the other project's todos to its team.`;
      throw new TodoError("SYNC", text, ["share", "off", ...operands(shared)]);
    }
    return { from, to, todos: moveProject(tx, from, to), merged: names.includes(to) };
  });
}

/** Caps a project's open todos; `null` lifts the cap. */
export function setProjectCap(context: Context, project: string, maxOpen: number | null): Project {
  const name = projectName(project);
  const cap = maxOpen === null ? null : asCount("The cap", maxOpen);
  return change(context, "cap", ({ tx, now }) => tx.projects.put(withCap(tx.projects.get(name), name, cap, now)));
}
