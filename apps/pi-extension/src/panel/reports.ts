// What the panel says of a change. It has a line or two, and the list shows the rest, so todos go by title or by count.
import {
  type Activity,
  type Changed,
  fieldOf,
  INPUT_NAMES,
  isSame,
  label,
  listSome,
  oneLine,
  plural,
  showField,
  type Todo,
  type TodoChange,
} from "@pi-docket/domain";
import type { Report } from "./shell";

const MAX_TITLE = 44;

export function nameOf(todos: readonly Todo[]): string {
  const [only] = todos;
  return only && todos.length === 1 ? `"${oneLine(only.title, MAX_TITLE)}"` : plural(todos.length, "todo");
}

/** Each field that changed, with its value if the todos now share one. */
function newValues(changes: readonly TodoChange[]): string[] {
  const changed = INPUT_NAMES.filter((name) =>
    changes.some(({ before, after }) => !isSame(before?.[name], after?.[name])),
  );
  return changed
    .filter((name) => name !== "status" && name !== "title")
    .map((name) => {
      const field = fieldOf(name).label ?? name;
      const [value, another] = new Set(changes.map(({ after }) => (after ? showField(after, name) : "")));
      if (another !== undefined || name === "notes") return `${field} changed`;
      return `${field} ${value || "cleared"}`;
    });
}

/** `facts` say what is now true, where the fields' values would not say it well. */
export function changeReport(verb: string, { todos, changes, ready, takenFrom = {} }: Changed, facts?: string): Report {
  const along = changes.length - todos.length;
  const holders = [...new Set(Object.values(takenFrom))];
  const parts = [
    `${verb} ${nameOf(todos)}${along > 0 ? `, and ${along} more with ${todos.length > 1 ? "them" : "it"}` : ""}`,
    ...(facts ? [facts] : newValues(changes.slice(0, todos.length))),
    holders.length > 0 && `was held by ${listSome(holders, 2, label)}`,
    ready.length > 0 && `now ready: ${nameOf(ready)}`,
  ];
  return { text: parts.filter(Boolean).join(" · ") };
}

export function undoReport({ op, todos: changes, projects }: Activity): Report {
  const todos = changes.flatMap(({ before, after }) => before ?? after ?? []);
  const subject = projects.length > 0 && todos.length !== 1 ? listSome(projects, 2, label) : nameOf(todos);
  const reversed = changes.flatMap(({ id, before, after }) =>
    before && after ? { id, before: after, after: before } : [],
  );
  return { text: [`Undid ${label(op)}: ${subject}`, ...newValues(reversed)].join(" · "), goTo: todos[0]?.id };
}
