import {
  asText,
  asWords,
  closedTime,
  dueOrder,
  fold,
  type Graph,
  isFinished,
  isOverdue,
  isReady,
  localMonth,
  openBlockers,
  ownerName,
  parseDate,
  parseWord,
  PRIORITIES,
  type Priority,
  remember,
  type Status,
  STATUSES,
  type Todo,
  TodoError,
  waitingAncestor,
} from "@pi-docket/domain";
import type { View } from "@pi-docket/storage";
import { wholeGraph } from "./graphs";
import { namedProject, type Reach } from "./scope";

export const STATUS_FILTERS = [...STATUSES, "ready", "all"] as const;

export interface ListFilter extends Reach {
  /** By default open and in progress; in the archive and in a search, any. */
  status?: Status | "ready" | "all";
  priority?: Priority;
  tag?: string;
  /** A todo must have all of them. */
  tags?: readonly string[];
  /** Claimed by this actor, or by the agent of this name. */
  owner?: string;
  source?: string;
  overdue?: boolean;
  /** Due on or before this date. */
  due?: string;
  /** Waiting for a blocker of its own, or for an ancestor that is blocked or parked. */
  blocked?: boolean;
  /** Words that must all be in the title, notes, tags or evidence, in any order and case, and with or without accents. */
  text?: string;
  /** Closed, or if unfinished created, on or after this date. */
  since?: string;
  /** Closed, or if unfinished created, before this date. */
  before?: string;
  /** Closed in this local month, as `2027-01`. */
  month?: string;
  /** Lists the archive, newest closed first. */
  archived?: boolean;
  /** 20 by default. `Infinity` gives one page. */
  limit?: number;
  page?: number;
  /** Gives the page that holds this id instead, if any does. */
  around?: string;
}

/** What a list that a person moves through needs besides. */
export interface BrowseFilter extends ListFilter {
  /** Like `text`, but a word may also name the project or priority. `#tag`, `@project` and `!high` say which. */
  typed?: string;
  where?(todo: Readonly<Todo>): boolean;
  /** Whether to leave out what is listed under a todo. */
  isFolded?(id: string): boolean;
}

export type Filter = (todos: readonly Todo[]) => readonly Todo[];

const searchedText = remember(({ id, title, notes, tags, evidence = "" }: Todo) =>
  fold(`${id}\n${title}\n${notes}\n${evidence}\n${tags.join("\n")}`),
);
const labelText = remember(({ project, tags }: Todo) => fold([`@${project}`, ...tags].join("\n#")));
const answersTo = (todo: Todo, word: string) =>
  searchedText(todo).includes(word) ||
  labelText(todo).includes(word) ||
  todo.priority.startsWith(word.startsWith("!") ? word.slice(1) : word);
const wordsOf = (text?: string) =>
  fold(asText("text", text ?? ""))
    .split(/\s+/)
    .filter(Boolean);
const datedAt = (todo: Todo) => (isFinished(todo) ? closedTime(todo) : todo.createdAt);
const isWaiting = (todo: Todo, graph: Graph) =>
  !isFinished(todo) && (openBlockers(todo, graph).length > 0 || waitingAncestor(todo, graph) !== undefined);
const hasAll = (text: string, words: readonly string[]) => words.every((word) => text.includes(word));

export const statusOf = ({ status }: ListFilter) => (status ? parseWord("status", status, STATUS_FILTERS) : undefined);

export function filterFor(view: View, filter: BrowseFilter, now: Date): Filter {
  const { month, owner, source } = filter;
  const status = statusOf(filter);
  const project = namedProject(filter);
  const priority = filter.priority && parseWord("priority", filter.priority, PRIORITIES);
  const tags = [...asWords("tags", filter.tags ?? []), ...(filter.tag ? [filter.tag.trim()] : [])];
  const words = wordsOf(filter.text);
  const typed = wordsOf(filter.typed);
  const since = filter.since && parseDate("since", filter.since, now);
  const before = filter.before && parseDate("before", filter.before, now);
  const dueBy = filter.due ? dueOrder(parseDate("due", filter.due, now)) : undefined;
  if (month && !/^\d{4}-\d\d$/.test(month)) throw new TodoError("INVALID", "month must be written as YYYY-MM.");
  function inGraph(test: typeof isWaiting) {
    const graph = wholeGraph(view);
    return (todo: Todo) => test(todo, graph);
  }
  const tests = [
    status === "ready" && inGraph(isReady),
    status && status !== "ready" && status !== "all" && ((todo: Todo) => todo.status === status),
    project !== undefined && ((todo: Todo) => todo.project === project),
    priority && ((todo: Todo) => todo.priority === priority),
    tags.length > 0 && ((todo: Todo) => tags.every((tag) => todo.tags.includes(tag))),
    owner && ((todo: Todo) => todo.owner === owner || (todo.owner !== undefined && ownerName(todo) === owner)),
    source && ((todo: Todo) => todo.source === source),
    filter.overdue && ((todo: Todo) => isOverdue(todo, now)),
    dueBy !== undefined && ((todo: Todo) => dueOrder(todo.due) <= dueBy),
    filter.blocked && inGraph(isWaiting),
    since && ((todo: Todo) => datedAt(todo) >= since),
    before && ((todo: Todo) => datedAt(todo) < before),
    month && ((todo: Todo) => localMonth(closedTime(todo)) === month),
    words.length > 0 && ((todo: Todo) => hasAll(searchedText(todo), words)),
    typed.length > 0 && ((todo: Todo) => typed.every((word) => answersTo(todo, word))),
    filter.where,
  ];
  return (todos) => {
    let kept = todos;
    for (const test of tests) if (test) kept = kept.filter(test);
    return kept;
  };
}
