// Brings the store up to one commit of the branch, and works out what the branch lacks.
import { isDeepStrictEqual as isEqual } from "node:util";
import { change, type Context } from "@pi-docket/backlog";
import { isTodo, label, listSome, type Todo, TodoError } from "@pi-docket/domain";
import type { Store, Transaction, View } from "@pi-docket/storage";
import type { Snapshot } from "./branch";
import { changedIds, cursorAt, destroyedFor } from "./changes";
import type { Connection } from "./connection";
import { type Progress, remotesFile } from "./files";
import { isTombstone, type Item, type Manifest, pathFor, standingOf } from "./format";
import { notJoinedNews } from "./news";
import { receiveTies, renamedSharedProjects, sharedElsewhere, withProjects } from "./projects";
import { reconcile } from "./reconcile";
import { type Route, routeOf } from "./route";

const OP = "sync";
const MAX_NEWS = 30;
const MORE_NEWS = "There was more: history lists each change.";

/** What the branch lacks. */
export interface Outgoing {
  /** The commit that it goes on top of, with the files that it changes. */
  onto: Snapshot;
  items: Item[];
  manifest: Manifest;
  route: Route;
  isEmpty: boolean;
}

/** Runs a transaction without blocking on the store's lock. Undo passes over it. */
export function transact<Result>(
  context: Context,
  intent: { op: string; by?: string },
  decide: (tx: Transaction) => Result,
  signal?: AbortSignal,
): Promise<Result> {
  const work = () => change(context, { ...intent, automatic: true }, ({ tx }) => decide(tx));
  return context.store.whenFree(work, signal);
}

/** After a kill between a transaction and the record of it, the journal tells whether it was made. */
export async function resumeReceiving({ context, progress, options }: Connection): Promise<void> {
  const { receiving } = progress;
  if (!receiving) return;
  const isMade = (tx: Transaction) =>
    [...tx.entriesAfter(receiving.seq - 1)].some(
      ({ seq, at, op }) => seq === receiving.seq && at === receiving.at && op === OP,
    );
  if (await transact(context, { op: OP }, isMade, options.signal)) Object.assign(progress, receiving.next);
  progress.receiving = undefined;
}

/** The machines that have pushed since. */
function senders(previous: Manifest, now: Manifest): string | undefined {
  const names = Object.keys(now.pushes).filter((name) => now.pushes[name] !== previous.pushes[name]);
  return listSome(names, 3, label) || undefined;
}

function highest(known: Progress["pushes"], { pushes }: Manifest): Progress["pushes"] {
  const raised = Object.entries(pushes).filter(([name, number]) => number > (known[name] ?? -1));
  return { ...known, ...Object.fromEntries(raised) };
}

function lossNews(previous: Snapshot, remote: Snapshot): string[] {
  if (standingOf(remote.manifest, previous.manifest) === "ahead") return [];
  const what = remote.commit ? "has lost some of its commits" : "is gone from the remote";
  return [`The branch ${what}. Nothing was removed here, and what it lacks is sent again.`];
}

function takenBackIn(store: Store): Map<string, Todo> {
  const todos = store.takenBack().flatMap(({ before }) => (isTodo(before) ? [before] : []));
  return new Map(todos.map((todo) => [todo.id, todo]));
}

/** One transaction. Gives nothing if the store has changed, in which case it must be compared once more. */
async function compare(connection: Connection, tip: string | undefined): Promise<Outgoing | undefined> {
  const { context, progress, reader, machine } = connection;
  const { store } = context;
  const { remotes } = remotesFile(store).read();
  const isOwn = connection.remote.holds === "backlog";
  function routeIn(view: View): Route {
    const route = routeOf(connection.remote, remotes, view.projects.all());
    if (isOwn || route.project !== undefined) return route;
    throw new TodoError("SYNC", "Its project is no longer in the registry. Run share again in its repository.");
  }
  const { cursor, changed } = store.read((view) => {
    const route = routeIn(view);
    const cursor = cursorAt(context, view, route);
    return { cursor, changed: changedIds(view, cursor, progress, route) };
  });
  const takenBack = changed ? new Map() : takenBackIn(store);
  const differing = await reader.paths(progress.base, tip, !changed);
  const paths = [...new Set([...differing, ...[...(changed ?? [])].map(pathFor)])];
  const remote = await reader.read(tip, paths);
  const previous = await reader.read(progress.base, paths);

  function decide(tx: Transaction) {
    // The transaction may be the first to notice an edit by hand.
    if (cursorAt(context, tx, routeIn(tx)).epoch !== cursor.epoch) return undefined;
    const news = [...lossNews(previous, remote), ...(isOwn ? receiveTies(tx, previous.manifest, remote.manifest) : [])];
    const route = routeIn(tx);
    const elsewhere = sharedElsewhere(tx, remote.manifest, machine);
    const known = [...route.shared, ...(progress.sharedElsewhere ?? [])];
    news.push(...elsewhere.filter((name) => !known.includes(name)).map(notJoinedNews));
    const { config, error } = store.config();
    const destroyed = destroyedFor(tx, connection.remote, progress.cursor);
    const result = reconcile(tx, {
      previous,
      remote,
      changed,
      takenBack,
      destroyed,
      renamedFrom: renamedSharedProjects(tx, remote.manifest, route),
      progress,
      route,
      machine,
      config: error ? undefined : config,
    });
    const received = new Set(result.received);
    const next: Partial<Progress> = {
      base: tip,
      cursor,
      unsent: result.toSend.map(({ id }) => id),
      tombstones: result.toSend.filter(isTombstone),
      passedOver: result.passedOver,
      sharedElsewhere: elsewhere,
      pushes: highest(progress.pushes, remote.manifest),
      commits: progress.commits + Number(tip !== progress.base),
      mirrorHasDestroyed: progress.mirrorHasDestroyed || result.mirrorHasDestroyed,
      news: withNews(progress.news, [...news, ...result.news]),
    };
    if ([tx.live, tx.archive, tx.projects].some((rows) => rows.edits().length > 0)) {
      connection.save({ receiving: { seq: tx.seq + 1, at: tx.now.toISOString(), next } });
      return { next, received };
    }
    const manifest = isOwn ? withProjects(tx, remote.manifest, route, machine) : remote.manifest;
    const isEmpty = tip !== undefined && result.toSend.length === 0 && isEqual(manifest, remote.manifest);
    return { next, received, outgoing: { onto: remote, items: result.toSend, manifest, route, isEmpty } };
  }

  const intent = { op: OP, by: senders(previous.manifest, remote.manifest) };
  const outcome = await transact(context, intent, decide, connection.options.signal);
  if (!outcome) return undefined;
  Object.assign(progress, outcome.next, { receiving: undefined });
  for (const id of outcome.received) connection.received.add(id);
  return outcome.outgoing;
}

function withNews(earlier: readonly string[], later: readonly string[]): string[] {
  const news = [...new Set([...earlier, ...later])];
  return news.length > MAX_NEWS ? [...news.slice(0, MAX_NEWS), MORE_NEWS] : news;
}

export async function receive(connection: Connection, tip: string | undefined): Promise<Outgoing> {
  for (let passes = 0; passes < 20; passes++) {
    const outgoing = await compare(connection, tip);
    if (outgoing) return outgoing;
  }
  throw new TodoError("SYNC", "Another program keeps rewriting the store. Try again when it has finished.");
}
