import { type Command, type Config, daysAgo, label, listSome, operands, plural, quoted } from "@pi-docket/domain";
import type { ProjectRow } from "@pi-docket/registry";
import { hardPruneCommand } from "./hard-prune";
import type { HealthReport } from "./health";

export type HealthFlag =
  | "ACTIVE_LARGE"
  | "ACTIVE_STALE"
  | "ORPHAN"
  | "PARKED_LARGE"
  | "PARKED_STALE"
  | "ARCHIVE_LARGE"
  | "ARCHIVE_OLD"
  | "NOTES_OVER"
  | "LOOP"
  | "PROJECT_OVER"
  | "PROJECT_LARGE"
  | "PROJECT_STALE"
  | "PROJECT_TYPO";

/** A raised flag, with a command that runs as printed and destroys nothing. */
export interface Finding {
  flag: HealthFlag;
  text: string;
  command: Command;
  project?: string;
}

interface Measures extends Pick<HealthReport, "active" | "parked" | "archive" | "notesBytes" | "orphan"> {
  /** The id of the longest untouched todo of each stale kind. */
  oldest: { open?: string; parked?: string; orphan?: string };
  rows: ProjectRow[];
  /** The ids on a loop of parents and blockers. */
  loop?: string[];
}

type Rule = [flag: HealthFlag, isRaised: boolean, text: string, command: Command];

const raised = (rules: Rule[]): Finding[] =>
  rules.filter(([, isRaised]) => isRaised).map(([flag, , text, command]) => ({ flag, text, command }));

function storeRules(
  { active, parked, archive, notesBytes, orphan, oldest, loop = [] }: Measures,
  { health, reap }: Config,
): Rule[] {
  const activeCount = active.open + active.in_progress;
  const oldArchive = health.archiveOldDays || undefined;
  const on = (verb: string, id?: string | null) => [verb, ...operands(id ?? "")];
  return [
    [
      "ACTIVE_LARGE",
      activeCount > health.activeMaxOpen,
      `${plural(activeCount, "active todo")}, over ${health.activeMaxOpen}: finish or park some.`,
      ["list"],
    ],
    [
      "ACTIVE_STALE",
      active.stale_30d > 0,
      `${plural(active.stale_30d, "open todo")} untouched for ${plural(health.activeStaleDays, "day")}: park the oldest.`,
      on("park", oldest.open),
    ],
    [
      "ORPHAN",
      orphan.count > 0,
      `${plural(orphan.count, "active todo")} untouched for ${plural(reap.orphanFlagAfterDays, "day")}: check the oldest.`,
      on("show", oldest.orphan),
    ],
    [
      "PARKED_LARGE",
      parked.count > health.parkedMax,
      `${plural(parked.count, "parked todo")}, over ${health.parkedMax}: cancel or reopen some.`,
      ["list", "--status", "parked"],
    ],
    [
      "PARKED_STALE",
      parked.stale_60d > 0,
      `${plural(parked.stale_60d, "parked todo")} untouched for ${plural(health.parkedStaleDays, "day")}: cancel the oldest.`,
      on("rm", oldest.parked),
    ],
    [
      "ARCHIVE_LARGE",
      archive.count > health.archiveMax,
      `${plural(archive.count, "archived todo")}, over ${health.archiveMax}: see what is there.`,
      ["archive"],
    ],
    [
      "ARCHIVE_OLD",
      archive.older_180d > 0,
      `${plural(archive.older_180d, "archived todo")} older than ${plural(health.archiveOldDays, "day")}: preview a hard prune.`,
      [...hardPruneCommand({ box: "archive", olderThan: oldArchive, tags: [] }), "--dry-run"],
    ],
    [
      "NOTES_OVER",
      notesBytes.max > health.maxNotesBytes,
      `The largest notes take ${notesBytes.max} bytes, over ${health.maxNotesBytes}: shorten them.`,
      on("show", notesBytes.maxId),
    ],
    [
      "LOOP",
      loop.length > 0,
      `These wait for each other, and can never be ready: ${listSome(loop.slice(1), 10, label)}. Remove a blocker or a parent.`,
      on("show", loop[0]),
    ],
  ];
}

function projectRules(row: ProjectRow, { health }: Config, staleBefore: string): Rule[] {
  const { name, open, lastUpdated, near = "" } = row;
  const project = quoted(name);
  const list = ["list", `--project=${name}`];
  return [
    [
      "PROJECT_OVER",
      row.over,
      `${project} has ${open} open, over its cap of ${row.maxOpen}: finish or park some.`,
      list,
    ],
    [
      "PROJECT_LARGE",
      open > health.perProjectDefaultMax,
      `${project} has ${open} open, over ${health.perProjectDefaultMax}: finish or park some.`,
      list,
    ],
    [
      "PROJECT_STALE",
      lastUpdated !== "" && lastUpdated < staleBefore,
      `${project} is untouched for ${plural(health.activeStaleDays, "day")}: review it.`,
      ["all", `--project=${name}`],
    ],
    [
      "PROJECT_TYPO",
      row.typo,
      `${project} has one todo, and may be a typo for ${quoted(near)}.`,
      ["projects", "rename", ...operands(name, near)],
    ],
  ];
}

export function findingsOf(measures: Measures, config: Config, now: Date): Finding[] {
  const staleBefore = daysAgo(config.health.activeStaleDays, now);
  const ofProjects = measures.rows.flatMap((row) =>
    raised(projectRules(row, config, staleBefore)).map((finding) => ({ ...finding, project: row.name })),
  );
  return [...raised(storeRules(measures, config)), ...ofProjects];
}
