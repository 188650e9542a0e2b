export interface Flag {
  /** What the value is called in help. A flag without one is a switch. */
  value?: string;
  multiple?: true;
  short?: string;
  help: string;
}

/** The `todo` tool's parameters in kebab case, and a few that only a person needs. */
export const FLAGS = {
  title: { value: "text", help: "The title, of 120 characters at most" },
  notes: { value: "text", help: "The notes; - reads them from standard input" },
  edit: { short: "e", help: "Write the notes in your editor" },
  project: { value: "name", short: "p", help: "The project; . means this repository's, and '' none" },
  tag: { value: "tag", short: "t", multiple: true, help: "A tag; repeat it for more. In edit, they replace the set" },
  tags: { value: "a,b", multiple: true, help: "Several tags" },
  priority: { value: "level", help: "low, med, high or critical" },
  status: { value: "status", help: "open, in_progress, parked, done or cancelled; lists also take ready and all" },
  source: { value: "name", help: "Where the todo came from" },
  due: { value: "date", help: "YYYY-MM-DD, today, tomorrow, a weekday, 3d, 2w or 1mo" },
  until: { value: "date", help: "Stay parked until this date" },
  evidence: { value: "text", help: "What was checked" },
  "blocked-by": { value: "ids", multiple: true, help: "The todos that must finish first; replaces the set" },
  "add-blocked-by": { value: "ids", multiple: true, help: "More blockers" },
  "remove-blocked-by": { value: "ids", multiple: true, help: "Blockers to drop" },
  unset: { value: "fields", multiple: true, help: "Fields to clear" },
  force: { help: "Take a todo that someone else holds, or export over a file" },
  text: { value: "words", help: "The words to look for, or a note's text" },
  since: { value: "date", help: "Created on or after this date" },
  before: { value: "date", help: "Created before this date" },
  month: { value: "YYYY-MM", help: "Closed in this month" },
  archived: { help: "Look in the archive" },
  limit: { value: "count", short: "n", help: "Rows on a page, or all; 20 by default" },
  page: { value: "number", help: "Which page" },
  all: { short: "a", help: "Every status for list, every project for next, every age for prune" },
  "age-days": { value: "days", help: "Archive what was finished this long ago" },
  hard: { help: "Destroy for good, in place of archiving" },
  confirm: { help: "Go on from the hard prune's preview to its question" },
  box: { value: "box", help: "What a hard prune takes from: archive, parked or active" },
  "older-than": { value: "days", help: "The age that a hard prune takes" },
  "old-name": { value: "name", help: "The project to rename" },
  "new-name": { value: "name", help: "Its new name" },
  format: { value: "name", help: "json or markdown; import also takes taskwarrior and beads" },
  "dry-run": { help: "Show what would change, and change nothing" },
  repair: { help: "Bring back the todos that were found" },
  owner: { value: "name", help: "Act as this agent" },
  json: { help: "Print JSON" },
  help: { short: "h", help: "Show help" },
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

export type Flags = {
  [Name in FlagName]?: (typeof FLAGS)[Name] extends { multiple: true }
    ? string[]
    : (typeof FLAGS)[Name] extends { value: string }
      ? string
      : boolean;
};

/** Every verb takes these. */
export const COMMON_FLAGS = ["owner", "json", "help"] as const;
