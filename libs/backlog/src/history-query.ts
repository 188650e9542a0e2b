import { actorName, asCount, asText, type History, isAgent, parseDate, PERSON, type Todo } from "@pi-docket/domain";
import type { Change, Entry } from "@pi-docket/storage";
import { type Context, read } from "./context";
import { TIE } from "./current-project";
import { activityOf } from "./history";
import { resolveTodos } from "./resolving";
import { activityWithin, namedProject, type Reach, scopeOf, scopeToTell } from "./scope";

export interface HistoryFilter extends Reach {
  /** Only what touched these todos, wherever they are. */
  ids?: readonly string[];
  /** Made on or after this date. */
  since?: string;
  /** Made before this date. */
  before?: string;
  /** An actor, an agent's name (`pi@fix-login`) or its start (`pi`), `me`, `user`, or `agents` for all of them. */
  by?: string;
  /** 20 by default. */
  limit?: number;
}

function isBy({ actor, by, automatic }: Entry, wanted: string, me: string): boolean {
  if (automatic) return false;
  if (wanted === "agents") return isAgent(actor);
  if (wanted === "me") return actor === me;
  const names = [actor, actorName(actor), by, by?.split("@")[0], actor === PERSON && "person"];
  return names.includes(wanted);
}

/** The entries with only the changes that pass `test`. What a hard prune destroyed is tested as no change at all. */
function narrowed(entries: readonly Entry[], test: (change?: Change) => boolean): Entry[] {
  return entries.flatMap((entry) => {
    const destroyed = entry.destroyed && test() ? entry.destroyed : undefined;
    const changes = entry.changes.filter(test);
    return changes.length > 0 || destroyed ? [{ ...entry, changes, destroyed }] : [];
  });
}

/** The project that a change concerns now: a todo's past goes with it when it is moved, or its project is renamed. */
function currentProjects(entries: readonly Entry[]): (change?: Change) => string {
  const ofTodo = new Map<string, string>();
  const renamed = new Map<Change, string>();
  const laterNames = new Map<string, string>();
  for (const { changes } of entries) {
    const registered = changes.filter((change) => change.in === "projects");
    const kept = registered.find(({ after }) => after)?.key;
    for (const change of registered) {
      const name = change.after || kept === undefined ? change.key : kept;
      const current = laterNames.get(name) ?? name;
      laterNames.set(change.key, current);
      renamed.set(change, current);
    }
    for (const change of changes) {
      if (change.in !== "projects" && !ofTodo.has(change.key))
        ofTodo.set(change.key, ((change.after ?? change.before) as Todo).project);
    }
  }
  return (change) => (change && (renamed.get(change) ?? ofTodo.get(change.key))) ?? "";
}

/** The latest transactions, or the parts of them that the filter asks for. */
export function history(context: Context, filter: HistoryFilter = {}): History {
  const limit = asCount("limit", filter.limit ?? 20, 1);
  const by = asText("by", filter.by ?? "").trim();
  const project = namedProject(filter);
  return read(context, (view, now) => {
    const since = filter.since && parseDate("since", filter.since, now);
    const before = filter.before && parseDate("before", filter.before, now);
    const named = resolveTodos(view, filter.ids ?? [], context);
    const ids = new Set(named.map(({ id }) => id));
    const all = [...view.entriesAfter(0)];
    const projectOf = currentProjects(all);
    const isInTime = ({ at }: Entry) => (!since || at >= since) && (!before || at < before);
    const asked = all.filter((entry) => entry.op !== TIE && isInTime(entry) && (!by || isBy(entry, by, context.actor)));
    const isNamed = (change?: Change) => ids.size === 0 || (change?.in !== "projects" && ids.has(change?.key ?? ""));
    const isInProject = (change?: Change) => project === undefined || project === projectOf(change);
    const matching = narrowed(asked, (change) => isNamed(change) && isInProject(change));
    const scope = scopeOf(view, context, ids.size > 0 ? { global: true } : filter);
    const here = narrowed(matching, (change) => scope.includes({ project: projectOf(change) }));
    const tellable = scopeToTell(view, context, filter, named);
    return {
      activity: here.slice(0, limit).map((entry) => activityWithin(tellable, view, activityOf(entry))),
      total: here.length,
      elsewhere: matching.length - here.length,
    };
  });
}
