import {
  type ArchiveOverview,
  asCount,
  asText,
  asWords,
  closedTime,
  dependents,
  type Detail,
  fold,
  isActive,
  isReady,
  listOrder,
  localMonth,
  newestClosedFirst,
  overdueFirst,
  type Page,
  parseDate,
  parseWord,
  readyOrder,
  remember,
  type Status,
  STATUSES,
  type Todo,
  TodoError,
} from "@pi-docket/domain";
import type { View } from "@pi-docket/storage";
import type { Context } from "./context";
import { annotate, archivedTodos, liveLookup, resolveTodo } from "./lookup";

const PAGE_SIZE = 20;
export const STATUS_FILTERS = [...STATUSES, "ready", "all"] as const;

export interface ListFilter {
  /** By default open and in progress; in the archive and in a search, any. */
  status?: Status | "ready" | "all";
  /** The empty name means todos with no project. */
  project?: string;
  tag?: string;
  /** A todo must have all of them. */
  tags?: readonly string[];
  /** Words that must all be in the title, notes, tags or evidence, in any order and case, and with or without accents. */
  text?: string;
  /** Created on or after this date. */
  since?: string;
  /** Created before this date. */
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

const sortedLive = remember((todos: readonly Todo[]) => todos.toSorted(listOrder));
const sortedActive = remember((todos: readonly Todo[]) => todos.filter(isActive).sort(listOrder));
const sortedArchive = remember((todos: readonly Todo[]) => todos.toSorted(newestClosedFirst));
const folded = remember(({ title, notes, tags, evidence = "" }: Todo) =>
  fold([title, notes, evidence, ...tags].join("\n")),
);

export const activeTodos = (view: View, now: Date): readonly Todo[] => overdueFirst(sortedActive(view.live.all()), now);

export function readyTodos(view: View, now: Date, among = sortedActive(view.live.all())): Todo[] {
  const lookup = liveLookup(view);
  const ready = among.filter((todo) => isReady(todo, lookup));
  // Without due dates, the two orders are the same.
  return ready.some(({ due }) => due) ? ready.sort(readyOrder(now)) : ready;
}

const statusOf = ({ status }: ListFilter) => (status ? parseWord("status", status, STATUS_FILTERS) : undefined);

function matching(view: View, todos: readonly Todo[], filter: ListFilter, now: Date): readonly Todo[] {
  const [status, project, month] = [statusOf(filter), filter.project?.trim(), filter.month];
  const tags = [...asWords("tags", filter.tags ?? []), ...(filter.tag ? [filter.tag.trim()] : [])];
  const words = fold(asText("text", filter.text ?? ""))
    .split(/\s+/)
    .filter(Boolean);
  const [since, before] = (["since", "before"] as const).map(
    (field) => filter[field] && parseDate(field, filter[field], now),
  );
  if (month && !/^\d{4}-\d\d$/.test(month)) throw new TodoError("INVALID", "month must be written as YYYY-MM.");
  const lookup = liveLookup(view);
  const tests = [
    status &&
      status !== "all" &&
      ((todo: Todo) => (status === "ready" ? isReady(todo, lookup) : todo.status === status)),
    project !== undefined && ((todo: Todo) => todo.project === project),
    tags.length > 0 && ((todo: Todo) => tags.every((tag) => todo.tags.includes(tag))),
    since && ((todo: Todo) => todo.createdAt >= since),
    before && ((todo: Todo) => todo.createdAt < before),
    words.length > 0 && ((todo: Todo) => words.every((word) => folded(todo).includes(word))),
    month && ((todo: Todo) => localMonth(closedTime(todo)) === month),
  ];
  return tests.reduce((kept, test) => (test ? kept.filter(test) : kept), todos);
}

function query(
  { store, clock }: Context,
  filter: ListFilter,
  candidates: (view: View, now: Date) => readonly Todo[],
): Page {
  const limit = filter.limit === Infinity ? Number.MAX_SAFE_INTEGER : asCount("limit", filter.limit ?? PAGE_SIZE, 1);
  const asked = asCount("page", filter.page ?? 1, 1);
  const now = clock();
  return store.read((view) => {
    const all = matching(view, candidates(view, now), filter, now);
    const position = filter.around === undefined ? -1 : all.findIndex(({ id }) => id === filter.around);
    const page = position < 0 ? asked : Math.floor(position / limit) + 1;
    const todos = all.slice((page - 1) * limit, page * limit);
    return { todos, total: all.length, page, limit, ...annotate(view, todos) };
  });
}

/** Computes once for each state of the two files, so that paging and filtering a long archive stay quick. */
function perState(compute: (view: View) => readonly Todo[]): (view: View) => readonly Todo[] {
  const results = remember<readonly Todo[], WeakMap<object, readonly Todo[]>>(() => new WeakMap());
  return (view) => {
    const [byLive, live] = [results(view.archive.all()), view.live.all()];
    const result = byLive.get(live) ?? compute(view);
    byLive.set(live, result);
    return result;
  };
}

const archiveInOrder = perState((view) => archivedTodos(view, sortedArchive(view.archive.all())));
const allByClosing = perState((view) => [...archiveInOrder(view), ...view.live.all()].sort(newestClosedFirst));

export const list = (context: Context, filter: ListFilter = {}): Page =>
  query(context, filter, (view, now) => {
    const status = statusOf(filter);
    if (filter.archived) return archiveInOrder(view);
    if (status === "ready") return readyTodos(view, now);
    return status ? overdueFirst(sortedLive(view.live.all()), now) : activeTodos(view, now);
  });

/** Done todos, live and archived, newest closed first. */
export const finished = (context: Context, filter: ListFilter = {}): Page =>
  query(context, { status: "done", ...filter }, allByClosing);

/** Lists the todos that have every word, whatever their status: active ones first, and the archive last. */
export function search(context: Context, text: string, filter: ListFilter = {}): Page {
  if (!asText("text", text ?? "").trim()) throw new TodoError("INVALID", "Give at least one word to search for.");
  return query(context, { ...filter, text }, (view, now) => {
    const live = [...activeTodos(view, now), ...sortedLive(view.live.all()).filter((todo) => !isActive(todo))];
    return (filter.archived ? [] : live).concat(archiveInOrder(view));
  });
}

/** A live or archived todo. */
export const get = (context: Context, id: string): Todo => context.store.read((view) => resolveTodo(view, id, context));

export const detail = (context: Context, id: string): Detail =>
  context.store.read((view) => {
    const todo = resolveTodo(view, id, context);
    const blockers = (todo.blockedBy ?? []).flatMap((blocker) => view.live.get(blocker) ?? []);
    return { todo, blockers, blocks: dependents([todo.id], view.live.all()), ...annotate(view, [todo]) };
  });

/** Other active todos that have the title and project of one of `todos`. */
export function twinsOf({ store }: Context, todos: readonly Todo[]): Todo[] {
  const keyOf = ({ project, title }: Todo) => `${project}\n${title.toLowerCase()}`;
  const [keys, lengths] = [new Set(todos.map(keyOf)), new Set(todos.map(({ title }) => title.length))];
  const newest = new Set([...new Map(todos.map((todo) => [keyOf(todo), todo.id])).values()]);
  return store.read(({ live }) =>
    live
      .all()
      .filter(
        (todo) => lengths.has(todo.title.length) && isActive(todo) && keys.has(keyOf(todo)) && !newest.has(todo.id),
      ),
  );
}

/** Counts by project and month. Does not read the archive. */
export function archiveOverview({ store }: Context): ArchiveOverview {
  const summary = store.read((view) => view.archiveSummary());
  const months: [string, number][] = [];
  for (let end = summary.total; end > 0;) {
    const month = localMonth(summary.closedTimes[end - 1] ?? 0);
    const start = Math.min(end - 1, summary.closedBefore(Date.parse(`${month}-01T00:00`)));
    months.push([month, end - start]);
    end = start;
  }
  const projects = summary.projects
    .toSorted((a, b) => b.total - a.total)
    .map(({ name, total }) => [name, total] as const);
  return {
    total: summary.total,
    byProject: Object.fromEntries(projects),
    byMonth: Object.fromEntries(months),
    reaped: store.reapedCount(),
  };
}
