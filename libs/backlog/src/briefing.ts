import { type Activity, dependents, isActive, localDay, type Todo, withDescendants } from "@pi-docket/domain";
import {
  backlogUpdate,
  type Briefing,
  type Knowledge,
  openBlock,
  type OthersChange,
  rowsOf,
  todayLine,
  type Told,
  toldByBlock,
} from "@pi-docket/prompt";
import { type Context, read } from "./context";
import { annotateWithin, capOf, digestOf, type Viewpoint } from "./digest";
import { wholeGraph } from "./graphs";
import { activityOf } from "./history";
import { nameWithin, scopeOf } from "./scope";

/** A model that changed more todos than this at once does not have each of them in mind. */
const MAX_OWN_ROWS = 50;

function fromViewpoint<Result>(context: Context, query: (viewpoint: Viewpoint) => Result): Result {
  const { actor, project } = context;
  return read(context, (view, now) => query({ view, scope: scopeOf(view, context), actor, project, now }));
}

const todayOf = ({ now, project }: Viewpoint) => ({ day: localDay(now.getTime()), project });

function blockFrom(viewpoint: Viewpoint, cap: number, tool?: string): Briefing {
  const digest = digestOf(viewpoint, cap);
  return { text: openBlock(digest, viewpoint, tool), told: toldByBlock(digest, viewpoint.view.seq, viewpoint) };
}

/** The `## Open TODOs` block, and what it tells the model. `cap` stands in for `health.activeMaxOpen`, and `tool` for `todo`. */
export const block = (context: Context, cap = capOf(context), tool?: string): Briefing =>
  fromViewpoint(context, (viewpoint) => blockFrom(viewpoint, cap, tool));

/** What a model is told first: the block, if there is one, then today's date and its project. */
export const opening = (context: Context): Briefing =>
  fromViewpoint(context, (viewpoint) => {
    const { text, told } = blockFrom(viewpoint, capOf(context));
    const today = todayOf(viewpoint);
    return { text: `${text}${todayLine(today)}\n`, told: { ...told, today } };
  });

const activitySince = ({ view }: Viewpoint, seq: number): Activity[] => [...view.entriesAfter(seq)].map(activityOf);

const liveInScope = ({ view, scope }: Viewpoint, ids: Iterable<string>): Todo[] =>
  [...new Set(ids)].flatMap((id) => view.live.get(id) ?? []).filter((todo) => scope.includes(todo));

/** What anyone but the reader did since `seq` to the todos that are now in its scope, newest first. */
function changesByOthers(viewpoint: Viewpoint, seq: number): OthersChange[] {
  const { view, scope } = viewpoint;
  const newest = new Map<string, Todo>();
  return activitySince(viewpoint, seq).flatMap(({ actor, by, op, automatic, todos }) =>
    todos.flatMap((change) => {
      const todo = newest.get(change.id) ?? ((change.after ?? change.before) as Todo);
      newest.set(change.id, todo);
      if (automatic || actor === viewpoint.actor || !scope.includes(todo)) return [];
      return [{ ...change, actor, op, name: nameWithin(scope, view, { actor, name: by }, todo) }];
    }),
  );
}

/** What a model must be told for its knowledge to be true, if anything. */
export const newsFor = (context: Context, known: Knowledge): Briefing | undefined =>
  fromViewpoint(context, (viewpoint) => {
    const { view, scope } = viewpoint;
    const digest = digestOf(viewpoint, capOf(context));
    const changes = changesByOthers(viewpoint, known.seq);
    const todos = liveInScope(viewpoint, [...known.rows.keys(), ...[...digest.todos, ...changes].map(({ id }) => id)]);
    const movedAway = [...known.rows.keys()].filter((id) => !scope.includes(view.live.get(id) ?? { project: "" }));
    const truth = { seq: view.seq, today: todayOf(viewpoint), digest, todos, movedAway, changes };
    return backlogUpdate(known, { ...truth, ...annotateWithin(viewpoint, todos) }, viewpoint);
  });

/** The ids of the todos whose rows a change can have changed: its own, their parents, and what waits for them. */
function affectedBy(activity: readonly Activity[], { view }: Viewpoint): Set<string> {
  const graph = wholeGraph(view);
  const records = activity.flatMap(({ todos }) =>
    todos.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
  );
  const waiting = withDescendants([...records, ...records.flatMap(({ id }) => dependents(id, graph))], graph);
  return new Set([...waiting.map(({ id }) => id), ...records.flatMap(({ parent }) => parent ?? [])]);
}

/**
 * What a model knows from having made its latest changes, with all that followed from them, so that none of it comes
 * back as news. Gives nothing if it has made none since `known`.
 */
export const toldByOwnChanges = (context: Context, known: Knowledge): Told | undefined =>
  fromViewpoint(context, (viewpoint) => {
    const { view, actor, project } = viewpoint;
    const since = activitySince(viewpoint, Math.max(known.seq, known.ownSeq));
    const own = since.filter((entry) => entry.actor === actor && !entry.automatic);
    if (own.length === 0) return undefined;

    const digest = digestOf(viewpoint, capOf(context));
    const affected = affectedBy(own, viewpoint);
    const isDestroyed = (id: string) => own.some(({ destroyed }) => destroyed > 0) && !view.live.get(id);
    const ids = new Set([
      ...[...known.rows.keys()].filter((id) => affected.has(id) || isDestroyed(id)),
      ...own.flatMap(({ todos }) => todos.map(({ id }) => id)).slice(0, MAX_OWN_ROWS),
      ...digest.todos.map(({ id }) => id).filter((id) => !known.rows.has(id)),
    ]);
    const todos = liveInScope(viewpoint, ids).filter(isActive);
    const rows = new Map(rowsOf(todos, annotateWithin(viewpoint, todos), viewpoint));
    const isRenaming = own.some(({ projects }) => projects.length > 0);
    return {
      ownSeq: view.seq,
      total: digest.total,
      rows: [...ids].map((id) => [id, rows.get(id) ?? null]),
      ...(isRenaming && known.today && { today: { day: known.today.day, project } }),
    };
  });
