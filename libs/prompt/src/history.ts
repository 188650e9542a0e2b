import {
  type Activity,
  actorName,
  type History,
  label,
  listSome,
  localTime,
  ownerName,
  plural,
  someLines,
  type Todo,
  type TodoChange,
} from "@pi-docket/domain";
import { elsewhereLine } from "./block";
import { fieldChanges } from "./field-changes";
import { lines } from "./lines";
import { idAndTitle } from "./todo-rows";

const MAX_TODOS = 10;

/** What a transaction did to one todo, in a few words. */
export function changeSummary({ before, after, movedTo }: TodoChange): string {
  if (!before) return "added";
  if (!after) return "removed";
  const isClaimOnly = before.owner !== after.owner && before.status === after.status;
  const parts = [
    ...fieldChanges(before, after),
    ...(isClaimOnly ? [after.owner ? `claimed by ${ownerName(after)}` : "released"] : []),
    ...(movedTo ? [movedTo === "archive" ? "archived" : "out of the archive"] : []),
  ];
  return parts.join(" · ") || "touched";
}

const changeLine = (change: TodoChange) =>
  `${idAndTitle((change.after ?? change.before) as Todo)}: ${changeSummary(change)}`;

/** What undoing the change did. */
function reversalLine({ id, before, after, movedTo, isTakenOut }: TodoChange): string {
  if (!before) return `${idAndTitle(after as Todo)}: ${isTakenOut ? "removed" : "cancelled"}`;
  return changeLine({
    id,
    before: after,
    after: before,
    movedTo: movedTo && (movedTo === "archive" ? "live" : "archive"),
  });
}

export function activityHeading({ at, op, actor, by, automatic }: Activity): string {
  const heading = `${localTime(at)} ${label(op)}`;
  if (op === "sync" && by) return `${heading} from ${label(by)}`;
  return `${heading} ${automatic ? "(automatic)" : `by ${actorName(actor, by)}`}`;
}

function activityText(activity: Activity, line: typeof changeLine): string {
  const { todos, projects, destroyed } = activity;
  const details = [
    ...someLines(todos, MAX_TODOS, line),
    ...(projects.length ? [`project ${listSome(projects, MAX_TODOS, label)}`] : []),
    ...(destroyed ? [`${plural(destroyed, "todo")} destroyed`] : []),
  ];
  return lines(activityHeading(activity), ...details.map((detail) => `  ${detail}`));
}

/** `widen` is how the reader asks for every repository's. */
export function historyText(history: History, widen: string): string {
  const { activity, total } = history;
  const more = total - activity.length;
  return lines(
    total === 0 && "No history.",
    ...activity.map((entry) => `#${entry.seq} ${activityText(entry, changeLine)}`),
    more > 0 && `${more} earlier: raise the limit to see them.`,
    ...elsewhereLine(history, widen),
  );
}

const CARRY_UNDONE =
  "The steps return to the plan if its session has stayed open. If not, undo this undo by its number in history.";

export function undoneText(activity: Activity): string {
  return lines(`Undid ${activityText(activity, reversalLine)}`, activity.op === "carry" && CARRY_UNDONE);
}
