import { isDeepStrictEqual } from "node:util";
import {
  type Activity,
  applyUpdate,
  asCount,
  assertNoCycle,
  isAnotherAgents,
  isFinished,
  linksOf,
  oneLine,
  parentOf,
  partsOf,
  type Todo,
  TodoError,
  released,
} from "@pi-docket/domain";
import { activityHeading } from "@pi-docket/prompt";
import type { Change, Entry } from "@pi-docket/storage";
import { change, type Context, type Work } from "./context";
import { TIE } from "./current-project";
import { storedGraph } from "./graphs";
import { activityOf } from "./history";
import { activityWithin, scopeToTell } from "./scope";

type Refuse = (reason: string) => TodoError;

/** The newest entry that `isWanted`, and the undo that reversed it, if one still stands. */
function findEntry(
  { tx }: Work,
  isWanted: (entry: Entry, isUndone: boolean) => boolean,
): { entry: Entry; undoneBy?: number } | undefined {
  const undoneBy = new Map<number, number>();
  for (const entry of tx.entriesAndGaps()) {
    // It may be the very change that is meant, or the undo of it.
    if ("unreadable" in entry)
      throw new TodoError(
        "UNDO",
        "Cannot undo: an entry in the journal is damaged, and nothing before it can be undone safely.",
      );
    const isUndone = undoneBy.has(entry.seq);
    if (isWanted(entry, isUndone)) return { entry, undoneBy: undoneBy.get(entry.seq) };
    if (entry.undoes !== undefined && !isUndone) undoneBy.set(entry.undoes, entry.seq);
  }
  return undefined;
}

function ownLastChange(work: Work): Entry {
  const found = findEntry(
    work,
    ({ actor, automatic, undoes }, isUndone) => actor === work.actor && !automatic && undoes === undefined && !isUndone,
  );
  if (found) return found.entry;
  throw new TodoError(
    "UNDO",
    "You have made no change to undo. Someone else's is undone by its number in the history.",
  );
}

function numberedChange(work: Work, seq: number): Entry {
  const found = findEntry(work, (entry) => entry.seq <= seq);
  if (found?.entry.seq !== seq || found.entry.op === TIE)
    throw new TodoError("UNDO", `The history has no change ${seq}.`, ["history"]);
  if (found.undoneBy !== undefined)
    throw new TodoError("UNDO", `Change ${seq} was already undone, by change ${found.undoneBy}.`);
  return found.entry;
}

/** A todo that someone added is cancelled. One that came from elsewhere leaves, so that it can come again as it was. */
const isTakenOut = ({ op, undoes }: Entry, added: Todo) =>
  op === "import" || op === "carry" || undoes !== undefined || isFinished(added);

/** Sync renews a live session's claim, which changes nothing else. */
const isUnchanged = (current: Todo | null, expected: Todo | null) =>
  isDeepStrictEqual(current && { ...current, claimedAt: "" }, expected && { ...expected, claimedAt: "" });

function reverse(work: Work, edit: Change, isCancelled: boolean, refuse: Refuse): void {
  const changedSince = () => refuse(`${oneLine(edit.key)} has changed since`);
  if (edit.in === "projects") {
    const { projects } = work.tx;
    if (!isDeepStrictEqual(projects.get(edit.key) ?? null, edit.after)) throw changedSince();
    if (edit.before) projects.put(edit.before);
    else projects.remove(edit.key);
    return;
  }
  const rows = work.tx[edit.in];
  const current = rows.get(edit.key) ?? null;
  // A session that has ended has released its claims, and that is no reason to refuse.
  const wasReleased = edit.after?.owner !== undefined && isUnchanged(current, released(edit.after));
  if (!wasReleased && !isUnchanged(current, edit.after)) throw changedSince();
  if (current && current.owner !== edit.before?.owner && isAnotherAgents(current, work))
    throw refuse(`${oneLine(edit.key)} is held by ${work.ownerName(current)}`);
  if (edit.before) rows.put(wasReleased ? released(edit.before) : edit.before);
  else if (current && isCancelled) rows.put(applyUpdate(current, { status: "cancelled" }, work));
  else rows.remove(edit.key);
}

/** A todo that has been linked to one of `ids` since change `seq`. An import can bring what others named all along. */
function linkedSince({ tx }: Work, ids: string[], seq: number): Todo | undefined {
  const referring = tx.live.referringTo(ids);
  if (referring.length === 0) return undefined;
  const wanted = new Set(ids);
  const later = [...tx.entriesAfter(seq)].flatMap((entry) => activityOf(entry).todos);
  const linked = later.filter(({ before, after }) => {
    const earlier = before ? linksOf(before) : [];
    return after && linksOf(after).some((id) => wanted.has(id) && !earlier.includes(id));
  });
  const linkedIds = new Set(linked.map(({ id }) => id));
  return referring.find(({ id }) => linkedIds.has(id));
}

function assertLinksHold(work: Work, { todos, seq }: Activity, refuse: Refuse): void {
  const takenOut = todos.filter(({ isTakenOut }) => isTakenOut).map(({ id }) => id);
  const dependent = linkedSince(work, takenOut, seq);
  if (dependent) throw refuse(`${oneLine(dependent.id)} now refers to one of its todos`);
  const relinked = todos.filter(
    ({ before, after }) => before && !isDeepStrictEqual(linksOf(before), after ? linksOf(after) : []),
  );
  assertNoCycle(
    relinked.map(({ id }) => id),
    storedGraph(work.tx),
  );
}

/** A finished todo has no unfinished part, and an undo may not be what gives it one. */
function assertPartsHold({ tx }: Work, { todos }: Activity, refuse: Refuse): void {
  const graph = storedGraph(tx);
  for (const { id, before, after } of todos) {
    const todo = graph.get(id);
    const isSamePlace = before?.parent === after?.parent && before?.status === after?.status;
    if (!todo || isSamePlace) continue;
    const part = isFinished(todo) ? partsOf(id, graph).find((each) => !isFinished(each)) : todo;
    const parent = part && parentOf(part, graph);
    if (parent && isFinished(parent))
      throw refuse(`${oneLine(parent.id)} would be ${parent.status} with an unfinished part, ${oneLine(part.id)}`);
  }
}

/** These changes pick their todos from the whole store. */
const SWEEPS = ["prune", "clear", "housekeeping"];

/** The change as the caller may hear of it. One that is wholly in another repository was asked for by id or number. */
function asTold({ view, context }: Work, activity: Activity): Activity {
  const scope = scopeToTell(view, context);
  const isElsewhere = activity.todos.every(({ before, after }) => !scope.includes((before ?? after) as Todo));
  return isElsewhere && !SWEEPS.includes(activity.op) ? activity : activityWithin(scope, view, activity);
}

function reverseEntry(work: Work, entry: Entry): Activity {
  const activity = activityOf(entry);
  const refuse: Refuse = (reason) =>
    new TodoError("UNDO", `Cannot undo ${activityHeading(asTold(work, activity))}: ${reason}.`);
  if (entry.destroyed) throw refuse("a hard prune is for good");
  if (entry.incomplete) throw refuse("a hard prune has since destroyed one of its todos");

  const cancelled = new Set<string>();
  for (const todo of activity.todos) {
    if (todo.before || !todo.after) continue;
    if (isTakenOut(entry, todo.after)) todo.isTakenOut = true;
    else cancelled.add(todo.id);
  }
  for (const edit of entry.changes) reverse(work, edit, cancelled.has(edit.key), refuse);
  assertLinksHold(work, activity, refuse);
  assertPartsHold(work, activity, refuse);
  work.tx.removal = "undone";
  work.tx.entry.undoes = entry.seq;
  return asTold(work, activity);
}

/** Reverses one whole transaction and returns it: the caller's own last, or the one that the history numbers `seq`. */
export function undo(context: Context, { seq }: { seq?: number } = {}): Activity {
  const number = seq === undefined ? undefined : asCount("seq", seq, 1);
  return change(context, "undo", (work) =>
    reverseEntry(work, number === undefined ? ownLastChange(work) : numberedChange(work, number)),
  );
}
