import { STATUS_FILTERS } from "@pi-docket/backlog";
import {
  asCount,
  asText,
  countParameter,
  dateParameter,
  FIELD_INPUTS,
  flagParameter,
  listParameter,
  optional,
  textParameter,
  type Todo,
  wordParameter,
  reworded,
} from "@pi-docket/domain";
import type { Caller } from "../action";

/** Models copy an id with the brackets that it is shown in. */
const readId = (name: string, value: unknown) => asText(name, value).replace(/^\[(.*)\]$/, "$1");

export const Ids = listParameter(
  { aliases: ["id", "todoId", "taskId"], refers: true },
  textParameter({ read: readId }),
);

export const Force = flagParameter("Go ahead even if someone else holds the todo");

export const DryRun = flagParameter("Show what would change, and change nothing");

export const Limit = countParameter({
  description: "Rows on a page, or all; 20 by default",
  short: "n",
  read: (name, value) => (value === "all" ? Number.MAX_SAFE_INTEGER : asCount(name, value, 1)),
});

export const StatusFilter = wordParameter(STATUS_FILTERS, {
  description: "Only this status: open, in_progress, parked, done, cancelled, ready or all",
  valueName: "status",
  aliases: ["statusFilter"],
});

export const Owner = textParameter({ description: "Only what this agent has claimed", valueName: "name" });

export const FILTERS = optional({
  global: flagParameter("Every repository's todos, not only this one's and the general ones", { short: "g" }),
  project: reworded(FIELD_INPUTS.project, {
    description: "Only this project; . means this repository's, * any, and '' none",
    aliases: ["projectFilter"],
  }),
  priority: reworded(FIELD_INPUTS.priority, { description: "Only this priority: low, med, high or critical" }),
  tags: reworded(FIELD_INPUTS.tags, {
    description: "Only todos with all of these tags",
    aliases: ["tag", "tagFilter", "labels"],
  }),
  text: textParameter({ description: "Only todos with all of these words", valueName: "words", aliases: ["query"] }),
  source: reworded(FIELD_INPUTS.source, { description: "Only todos from this source" }),
  overdue: flagParameter("Only overdue todos"),
  due: dateParameter("Only todos that are due on or before this date"),
  blocked: flagParameter("Only todos that wait for another"),
  since: dateParameter("Closed, or if unfinished created, on or after this date"),
  before: dateParameter("Closed, or if unfinished created, before this date"),
  month: textParameter({ description: "Closed in this month", valueName: "YYYY-MM" }),
});

/** For the reports that keep an agent, but not the person, to its repository. */
export const REPORT_REACH = { global: FILTERS.global, ...optional({ project: textParameter() }) };

export const PAGING = optional({
  limit: Limit,
  page: countParameter({ description: "Which page", valueName: "number" }),
});

export const manyJson = <Todos extends readonly Todo[]>(todos: Todos, total = todos.length) => ({ total, todos });

/** A command on one todo prints that record. */
export const todosJson = ({ todos }: { todos: readonly Todo[] }): unknown =>
  todos.length === 1 ? todos[0] : manyJson(todos);

/** The filter, asking for no more rows than its reader takes. */
export const limited = <Filter extends { limit?: number }>({ format }: Caller, filter: Filter): Filter =>
  filter.limit ? { ...filter, limit: Math.min(filter.limit, format.maxRows) } : filter;
