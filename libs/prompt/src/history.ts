import {
  type Activity,
  isSame,
  listSome,
  localDay,
  localTime,
  oneLine,
  plural,
  someLines,
  type Todo,
  type TodoChange,
} from "@pi-docket/domain";
import { actorName, idAndTitle, label } from "./todo-rows";

const MAX_TODOS = 10;

function valueText(todo: Todo, field: "status" | "priority" | "project" | "tags" | "due" | "until"): string {
  if (field === "tags") return listSome(todo.tags, 5, label) || "none";
  const value = todo[field];
  return !value ? "none" : field === "due" || field === "until" ? localDay(value) : label(value);
}

/** What a transaction did to one todo, in a few words. */
export function changeSummary({ before, after, movedTo }: TodoChange): string {
  if (!before) return "added";
  if (!after) return "removed";
  const differs = (field: keyof Todo) => !isSame(before[field], after[field]);
  const parts = [
    ...(["status", "priority", "project", "tags", "due", "until"] as const)
      .filter(differs)
      .map((field) => `${field} ${valueText(before, field)} → ${valueText(after, field)}`),
    ...(differs("title") ? [`title was "${oneLine(before.title, 40)}"`] : []),
    ...(["notes", "blockedBy", "evidence", "source"] as const).filter(differs),
    ...(differs("owner") && !differs("status") ? [after.owner ? "claimed" : "released"] : []),
    ...(movedTo ? [movedTo === "archive" ? "archived" : "out of the archive"] : []),
  ];
  return parts.join(", ") || "touched";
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

export const activityHeading = ({ at, op, actor, automatic }: Activity): string =>
  `${localTime(at)} ${label(op)} ${automatic ? "(automatic)" : `by ${actorName(actor)}`}`;

function activityText(activity: Activity, line = changeLine): string {
  const { todos, projects, destroyed } = activity;
  const lines = [
    ...someLines(todos, MAX_TODOS, line),
    ...(projects.length ? [`project ${listSome(projects, MAX_TODOS, label)}`] : []),
    ...(destroyed ? [`${plural(destroyed, "todo")} destroyed`] : []),
  ];
  return [activityHeading(activity), ...lines.map((line) => `  ${line}`)].join("\n");
}

export function historyText({ activity, total }: { activity: Activity[]; total: number }): string {
  const more = total - activity.length;
  return (
    [
      ...activity.map((entry) => activityText(entry)),
      ...(more ? [`${more} earlier: raise the limit to see them.`] : []),
    ].join("\n") || "No history."
  );
}

export const undoneText = (activity: Activity): string => `Undid ${activityText(activity, reversalLine)}`;
