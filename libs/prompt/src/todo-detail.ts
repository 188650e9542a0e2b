import {
  blockersIn,
  type Detail,
  entryFor,
  FIELD_NAMES,
  type FieldName,
  fieldOf,
  isFinished,
  isOverdue,
  label,
  listSome,
  oneLine,
  printable,
  progressText,
  quoted,
  showField,
  type Todo,
  unfinishedFirst,
} from "@pi-docket/domain";
import { withoutClosingTags } from "./inline";
import { workFields } from "./plan-hand-over";
import { idAndTitle, type Reader } from "./todo-rows";

const MAX_NAMED = 20;

const titled = ({ id, title }: Todo) => `${label(id)} ${quoted(oneLine(title, 60))}`;

function statusRemark(detail: Detail): string {
  const { todo, archived, waiting } = detail;
  if (archived.includes(todo.id)) return " (archived)";
  if (blockersIn(detail, todo).length > 0) return " (blocked)";
  const ancestor = entryFor(waiting, todo);
  return ancestor ? ` (waits with ${label(ancestor)})` : "";
}

/** The fields that say more in a detail than their value alone. A blank hides one. */
function elaborated(detail: Detail, now: Date): Partial<Record<FieldName, string>> {
  const { todo, parent, blockers, holders } = detail;
  function blocker(id: string): string {
    const open = blockers.find((other) => other.id === id && !isFinished(other));
    return open ? titled(open) : `${label(id)} (finished)`;
  }
  const hasOwnUpdate = todo.updatedAt !== todo.createdAt && todo.updatedAt !== todo.closedAt;
  return {
    id: "",
    title: "",
    notes: "",
    status: todo.status + statusRemark(detail),
    due: showField(todo, "due") + (isOverdue(todo, now) ? " (overdue)" : ""),
    owner: todo.owner && label(entryFor(holders, todo) ?? `${todo.ownerName ?? todo.owner} (lapsed)`),
    ownerName: "",
    claimedAt: "",
    parent: parent ? titled(parent) : "",
    blockedBy: listSome(todo.blockedBy ?? [], MAX_NAMED, blocker),
    updatedAt: hasOwnUpdate ? undefined : "",
  };
}

/** Its parts, the unfinished ones first. */
function partsText({ parts }: Detail, list: typeof listSome): string {
  if (parts.length === 0) return "";
  const part = (todo: Todo) => titled(todo) + (todo.status === "open" ? "" : ` (${todo.status})`);
  return `${progressText(parts)} done: ${list(unfinishedFirst(parts), MAX_NAMED, part)}`;
}

/** A todo's fields as names and values, without those that it does not use. `list` lays out its parts and steps. */
export function detailFields(detail: Detail, now: Date, list = listSome): [name: string, value: string][] {
  const special = elaborated(detail, now);
  const fields = FIELD_NAMES.map((name): [string, string] => [
    fieldOf(name).label ?? name,
    special[name] ?? showField(detail.todo, name),
  ]);
  fields.splice(
    FIELD_NAMES.indexOf("blockedBy") + 1,
    0,
    ["blocks", listSome(detail.blocks, MAX_NAMED, titled)],
    ["parts", partsText(detail, list)],
    ...(detail.work ? workFields(detail.work, list) : []),
  );
  return fields.filter(([, value]) => value);
}

/** The notes keep their closing tags: the model may write them back. */
export function detailText(detail: Detail, { now }: Reader, heading = idAndTitle(detail.todo)): string {
  const fields = detailFields(detail, now).map(([name, value]) => `${name}: ${value}`);
  const head = withoutClosingTags([heading, ...fields].join("\n"));
  return detail.todo.notes ? `${head}\nnotes:\n${printable(detail.todo.notes)}` : head;
}
