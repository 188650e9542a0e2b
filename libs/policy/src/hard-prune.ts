import {
  asBoolean,
  asDays,
  asText,
  asWords,
  closedTime,
  type Command,
  type Config,
  daysAgo,
  didYouMean,
  isActive,
  parseWord,
  quoted,
  type Todo,
  TodoError,
} from "@pi-docket/domain";

export const BOXES = ["archive", "parked", "active"] as const;
export type Box = (typeof BOXES)[number];

export interface HardPruneInput {
  /** By default the archive. */
  box?: Box;
  /** Days, as `180` or `"180d"`. By default `prune.hardAgeDays`. */
  olderThan?: number | string;
  /** Every age. */
  all?: boolean;
  project?: string;
  /** A todo must have all of them. */
  tags?: readonly string[];
}

export interface HardPruneScope {
  box: Box;
  /** Absent for every age. */
  olderThan?: number;
  project?: string;
  tags: string[];
}

const PARAMETERS = ["box", "olderThan", "all", "project", "tags"];

/** Refuses whatever it does not understand: here, a parameter that is ignored widens what is destroyed. */
export function hardPruneScope(input: HardPruneInput, { prune }: Config): HardPruneScope {
  const unknown = Object.entries(input).find(([key, value]) => value !== undefined && !PARAMETERS.includes(key))?.[0];
  if (unknown) {
    throw new TodoError(
      "INVALID",
      `Hard prune does not take ${quoted(unknown)}.${didYouMean(unknown, PARAMETERS)} It takes: ${PARAMETERS.join(", ")}.`,
    );
  }
  const all = asBoolean("all", input.all ?? false);
  const age = input.olderThan === "" ? undefined : input.olderThan;
  if (all && age !== undefined) throw new TodoError("INVALID", "Give hard prune an age or all, not both.");
  const olderThan = all ? undefined : asDays("olderThan", age ?? prune.hardAgeDays);
  if (olderThan === 0)
    throw new TodoError("INVALID", "An age of 0 days would destroy every age. Say all if you mean that.");
  const tags = asWords("tags", input.tags ?? []);
  if (input.tags?.length && tags.length === 0) throw new TodoError("INVALID", "The tag is blank.");
  return {
    box: parseWord("box", input.box ?? "archive", BOXES),
    olderThan,
    project: input.project === undefined ? undefined : asText("project", input.project).trim(),
    tags,
  };
}

/** What the scope takes from `todos`, which are the archive's for that box and the live ones otherwise. */
export function selectForHardPrune(
  todos: readonly Todo[],
  { box, olderThan, project, tags }: HardPruneScope,
  now: Date,
): Todo[] {
  const cutoff = olderThan === undefined ? undefined : daysAgo(olderThan, now);
  const isInBox = (todo: Todo) => (box === "parked" ? todo.status === "parked" : box === "archive" || isActive(todo));
  const agedFrom = (todo: Todo) => (box === "archive" ? closedTime(todo) : todo.updatedAt);
  return todos.filter(
    (todo) =>
      isInBox(todo) &&
      (cutoff === undefined || agedFrom(todo) < cutoff) &&
      (project === undefined || todo.project === project) &&
      tags.every((tag) => todo.tags.includes(tag)),
  );
}

/** The command that previews this scope. */
export function hardPruneCommand({ box, olderThan, project, tags }: HardPruneScope): Command {
  return [
    ...["prune", "--hard", "--box", box],
    ...(olderThan === undefined ? ["--all"] : ["--older-than", String(olderThan)]),
    ...(project === undefined ? [] : [`--project=${project}`]),
    ...tags.map((tag) => `--tag=${tag}`),
  ];
}

export interface HardPruned {
  scope: HardPruneScope;
  /** Those destroyed, or in a preview those that would be. */
  todos: Todo[];
  /** Files that may still hold their text. */
  unclean: string[];
}
