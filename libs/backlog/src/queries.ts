import {
  type ArchiveOverview,
  asCount,
  asText,
  asTree,
  byUrgency,
  dependents,
  type Detail,
  isActive,
  localMonth,
  newestClosedFirst,
  type Page,
  parentOf,
  partsOf,
  PERSON,
  type Todo,
  TodoError,
} from "@pi-docket/domain";
import { Scope } from "@pi-docket/registry";
import type { View } from "@pi-docket/storage";
import { annotate } from "./annotating";
import { archivedTodos } from "./boxes";
import { type Context, read } from "./context";
import { type BrowseFilter, type Filter, filterFor, type ListFilter, statusOf } from "./filter";
import { liveGraph, storedGraph, wholeGraph } from "./graphs";
import { activeIn, allByClosing, archiveInOrder, asListed } from "./orderings";
import { pageOfTree } from "./paging";
import { resolveTodo } from "./resolving";
import { type Reach, redactor, scopeOf, scopeToTell, withOwnerWithin, workWithin } from "./scope";

const PAGE_SIZE = 20;

interface Selection {
  todos: readonly Todo[];
  /** Sorts those that are in scope, unless `todos` are in order already. */
  sort?: (todos: readonly Todo[]) => readonly Todo[];
  /** Whether parts are listed under their parents. */
  isTree?: boolean;
}

function query(
  context: Context,
  filter: BrowseFilter,
  select: (view: View, now: Date, matching: Filter) => Selection,
): Page {
  const limit = filter.limit === Infinity ? Number.MAX_SAFE_INTEGER : asCount("limit", filter.limit ?? PAGE_SIZE, 1);
  const asked = asCount("page", filter.page ?? 1, 1);
  return read(context, (view, now) => {
    const { todos: everywhere, sort = (sorted) => sorted, isTree } = select(view, now, filterFor(view, filter, now));
    const scope = scopeOf(view, context, filter);
    const here = sort(scope.keep(everywhere));
    const tree = isTree ? asTree(here) : { todos: here, depths: new Map<string, number>() };
    const rows = pageOfTree(tree, { ...filter, page: asked, limit });
    const told = context.actor === PERSON ? new Scope() : scope;
    const annotations = annotate(view, rows.todos, { scope: told });
    const todos = rows.todos.map((todo) => withOwnerWithin(told, view, todo));
    return { ...rows, todos, elsewhere: everywhere.length - here.length, ...annotations };
  });
}

export const list = (context: Context, filter: BrowseFilter = {}): Page =>
  query(context, filter, (view, now, matching) => {
    const status = statusOf(filter);
    if (filter.archived) return { todos: matching(archiveInOrder(view)) };
    const todos = matching(status ? view.live.all() : activeIn(view));
    if (status === "ready") return { todos, sort: (ready) => byUrgency(ready, wholeGraph(view), now) };
    return { todos, sort: (here) => asListed(here, now), isTree: true };
  });

/** Done todos, live and archived, newest closed first. */
export const finished = (context: Context, filter: BrowseFilter = {}): Page =>
  query(context, { status: "done", ...filter }, (view, _, matching) => ({ todos: matching(allByClosing(view)) }));

/** Lists the todos that have every word, whatever their status or repository: active ones first, and the archive last. */
export function search(context: Context, text: string, filter: ListFilter = {}): Page {
  if (!asText("text", text ?? "").trim()) throw new TodoError("INVALID", "Give at least one word to search for.");
  return query(context, { global: true, ...filter, text }, (view, now, matching) => {
    const live = filter.archived ? [] : asListed(matching(view.live.all()), now);
    const archived = archivedTodos(view, matching(view.archive.all())).sort(newestClosedFirst);
    return { todos: [...live.filter(isActive), ...live.filter((todo) => !isActive(todo)), ...archived] };
  });
}

/** A live or archived todo. */
export const get = (context: Context, id: string): Todo => read(context, (view) => resolveTodo(view, id, context));

/** The todos as a result may mention them: for an agent, those of other repositories have only their id and status. */
export const redacted = (context: Context, todos: readonly Todo[]): Todo[] =>
  read(context, (view) => todos.map(redactor(view, context)));

export const detail = (context: Context, id: string): Detail =>
  read(context, (view) => {
    const todo = resolveTodo(view, id, context);
    const graph = liveGraph(view);
    const redact = redactor(view, context, [todo]);
    const scope = scopeToTell(view, context, {}, [todo]);
    const parent = parentOf(todo, storedGraph(view));
    return {
      todo: withOwnerWithin(scope, view, todo),
      blockers: (todo.blockedBy ?? []).flatMap((blocker) => graph.get(blocker) ?? []).map(redact),
      blocks: dependents(todo.id, graph).map(redact),
      parent: parent && redact(parent),
      parts: partsOf(todo.id, graph).map(redact),
      work: workWithin(scope, view, todo),
      ...annotate(view, [todo], { graph, scope }),
    };
  });

/** Other active todos that have the title, project and parent of one of `todos`. */
export function twinsOf(context: Context, todos: readonly Todo[]): Todo[] {
  const keyOf = ({ project, parent, title }: Todo) => `${project}\n${parent}\n${title.toLowerCase()}`;
  const keys = new Set(todos.map(keyOf));
  const newest = new Set([...new Map(todos.map((todo) => [keyOf(todo), todo.id])).values()]);
  const sameTitle = read(context, ({ live }) => live.titled(todos.map(({ title }) => title)));
  return sameTitle.filter((todo) => isActive(todo) && keys.has(keyOf(todo)) && !newest.has(todo.id));
}

/** Counts by project and month. Does not read the archive. */
export function archiveOverview(context: Context, reach: Reach = {}): ArchiveOverview {
  const { store } = context;
  const summary = store.read((view) => view.archiveSummary());
  const scope = store.read((view) => scopeOf(view, context, reach));
  const months: [string, number][] = [];
  for (let end = summary.total; end > 0;) {
    const month = localMonth(summary.closedTimes[end - 1] ?? 0);
    const start = Math.min(end - 1, summary.closedBefore(Date.parse(`${month}-01T00:00`)));
    months.push([month, end - start]);
    end = start;
  }
  const projects = summary.projects
    .filter(({ name }) => scope.includes({ project: name }))
    .toSorted((a, b) => b.total - a.total)
    .map(({ name, total }) => [name, total] as const);
  return {
    total: summary.total,
    byProject: Object.fromEntries(projects),
    elsewhere: summary.total - projects.reduce((sum, [, total]) => sum + total, 0),
    byMonth: Object.fromEntries(months),
    reaped: store.reapedCount(),
  };
}
