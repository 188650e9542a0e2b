import { commandLine, label, plural } from "@pi-docket/domain";
import { hardPruneCommand, type HardPruned, type HardPruneScope } from "@pi-docket/policy";
import { lines } from "./lines";
import { NO_PROJECT } from "./reports";
import { todoLines } from "./todo-results";

const GOES_EVERYWHERE =
  "Sync is on: they will also be destroyed on every machine that has them, your teammates' included, and the branch's history will be rewritten without them.";

const UNTIL_NEXT_SYNC = "Their text stays on the branch, and in this store's copy of it, until the next sync.";

function scopeText({ box, olderThan, project, tags }: HardPruneScope): string {
  const age = olderThan === undefined ? "of any age" : `older than ${plural(olderThan, "day")}`;
  const filters = [
    ...(project === undefined ? [] : [`project ${label(project) || NO_PROJECT}`]),
    ...tags.map((tag) => `tag ${label(tag)}`),
  ];
  return [`box ${box}`, age, ...filters].join(", ");
}

/** The question that the person must answer. */
export const hardPruneQuestion = (
  { scope, todos }: HardPruned,
  isSynced: boolean,
): { title: string; body: string } => ({
  title: `Destroy ${plural(todos.length, "todo")} for good?`,
  body: lines(`${scopeText(scope)}. This cannot be undone.`, ...todoLines(todos), isSynced && GOES_EVERYWHERE),
});

export function hardPrunePreviewText({ scope, todos }: HardPruned, program: string): string {
  if (todos.length === 0) return `Nothing to destroy: ${scopeText(scope)}.`;
  return [
    `Nothing was destroyed. A hard prune would destroy ${plural(todos.length, "todo")} (${scopeText(scope)}):`,
    ...todoLines(todos),
    `To do it, the user runs: ${commandLine(program, [...hardPruneCommand(scope), "--confirm"])}`,
  ].join("\n");
}

export const hardPrunedText = ({ todos, unclean }: HardPruned, isSynced: boolean): string =>
  lines(
    `Destroyed ${plural(todos.length, "todo")}.`,
    ...unclean.map((path) => `Could not clean ${path}: it may still hold their text.`),
    isSynced && UNTIL_NEXT_SYNC,
  );

export const hardPruneDeclinedText = (isForPerson: boolean): string =>
  `${isForPerson ? "" : "The user said no. "}Nothing was destroyed.`;

export const NOBODY_TO_ASK = "It asks a question, so it must run in the user's own terminal.";
