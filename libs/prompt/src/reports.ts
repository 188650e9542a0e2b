import {
  type Advice,
  adviceLine,
  type ArchiveOverview,
  label,
  listSome,
  localDay,
  plural,
  type Renamed,
  someLines,
  type Todo,
} from "@pi-docket/domain";
import type { HealthReport } from "@pi-docket/policy";
import type { ProjectRow, ProjectsOverview } from "@pi-docket/registry";
import { elsewhereText } from "./block";
import { lines } from "./lines";
import { todoLines } from "./todo-results";
import { idAndTitle } from "./todo-rows";

const MAX_ROWS = 40;
export const NO_PROJECT = "(no project)";

export const projectMarks = ({ over, typo }: ProjectRow): string =>
  [over && "OVER", typo && "?typo"].filter(Boolean).join(" ");

function projectLine(row: ProjectRow): string {
  const { name, open, maxOpen, in_progress, parked, done, lastUpdated } = row;
  const counts = `${open}${maxOpen === null ? "" : `/${maxOpen}`} open, ${in_progress} in progress, ${parked} parked, ${done} done`;
  return `${label(name)}: ${counts}${lastUpdated && `, updated ${localDay(lastUpdated)}`} ${projectMarks(row)}`.trimEnd();
}

export function projectsText({ rows, noProject }: ProjectsOverview, maxRows = MAX_ROWS): string {
  const none = noProject.count ? [`${NO_PROJECT}: ${noProject.open} open of ${noProject.count}`] : [];
  return [...someLines(rows, maxRows, projectLine), ...none].join("\n") || "No projects yet.";
}

/** A line to append to a report that leaves out other repositories, or nothing. `widen` is how the reader asks for them. */
export const otherProjectsText = ({ elsewhere }: { elsewhere?: number }, widen: string): string =>
  elsewhere ? `\n${plural(elsewhere, "project")} in other repositories: ${widen}` : "";

export function renamedText({ from, to, todos, merged }: Renamed): string {
  const deed = merged ? `Merged ${label(from)} into ${label(to)}` : `Renamed ${label(from)} to ${label(to)}`;
  return `${deed}: ${plural(todos, "todo")}.`;
}

/** `program` is what the suggested commands start with. */
export function healthText(
  { active, parked, archive, notesBytes, orphan, projects, suggestions }: HealthReport,
  program: string,
): string {
  return [
    `active: ${active.open} open, ${active.in_progress} in progress, ${active.stale_30d} stale, ${orphan.count} orphaned`,
    `parked: ${parked.count}, ${parked.stale_60d} stale`,
    `archive: ${archive.count}, ${archive.older_180d} old`,
    `notes: ${plural(notesBytes.total, "byte")}, the largest ${notesBytes.max}`,
    ...(projects.length ? ["projects:", ...someLines(projects, MAX_ROWS, projectLine).map((line) => `  ${line}`)] : []),
    ...(suggestions.length
      ? someLines(suggestions, MAX_ROWS, (finding) => `${finding.flag}: ${adviceLine(finding, program)}`)
      : ["No flags."]),
  ].join("\n");
}

/** `option` spells a parameter as the reader writes it. */
export function archiveText(
  { total, byProject, byMonth, elsewhere, reaped }: ArchiveOverview,
  option: (name: string, value?: string) => string,
): string {
  const counts = (table: Record<string, number>) =>
    listSome(Object.entries(table), MAX_ROWS, ([name, count]) => `${label(name) || NO_PROJECT} ${count}`);
  const head = `Archive: ${plural(total, "todo")}${reaped ? `; ${reaped} reaped so far` : ""}`;
  const projects = [counts(byProject), elsewhere > 0 && elsewhereText(elsewhere)].filter(Boolean).join("; ");
  const hint = `List some with ${option("project", "…")}, ${option("text", "…")} or ${option("all")}.`;
  return total ? lines(head, `by project: ${projects}`, `by month: ${counts(byMonth)}`, hint) : head;
}

interface Checkup {
  live: number;
  archived: number;
  lost: readonly { todo: Todo; file: string }[];
  findings: readonly Advice[];
  repaired: boolean;
  configError?: string;
}

export function checkupText(
  { live, archived, lost, findings, repaired, configError }: Checkup,
  program: string,
): string {
  const files = new Map(lost.map(({ todo, file }) => [todo, file]));
  const offer = { text: `${plural(lost.length, "todo")} can be brought back.`, command: ["doctor", "--repair"] };
  const found = repaired ? `Brought back ${plural(lost.length, "todo")}:` : adviceLine(offer, program);
  const withFile = (todo: Todo) => `${idAndTitle(todo)} (${label(files.get(todo) ?? "")})`;
  return [
    `${plural(live, "live todo")} and ${archived} archived.`,
    ...(lost.length > 0 ? [found, ...todoLines([...files.keys()], withFile)] : []),
    ...findings.map((finding) => adviceLine(finding, program)),
    ...(lost.length + findings.length > 0 || configError ? [] : ["Nothing is wrong."]),
  ].join("\n");
}
