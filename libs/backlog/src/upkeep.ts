import { isDeepStrictEqual } from "node:util";
import {
  type Advice,
  type Config,
  findSetting,
  isFinished,
  listSettings,
  listSome,
  oneLine,
  type Setting,
  withSetting,
} from "@pi-docket/domain";
import { type StrayTodo, takenBackText, type Transaction, type View } from "@pi-docket/storage";
import { findTodo, putTodo } from "./boxes";
import { change, type Context, requireConfig } from "./context";
import { mendLinks } from "./mended-links";

/** The settings in force: the defaults while the file cannot be used, which `notices` then says. */
export const config = ({ store }: Context): Config => store.config().config;

export const settings = (context: Context): Setting[] => listSettings(requireConfig(context));

export const setting = (context: Context, key: string): Setting => findSetting(requireConfig(context), key);

/** `value` is the value itself, or the text that a person would type for it. */
export const configure = ({ store }: Context, key: string, value: unknown): Setting =>
  findSetting(
    store.updateConfig((saved) => withSetting(saved, key, value)),
    key,
  );

/** What the person should hear about the store: repairs since the last call, and a config that cannot be used. */
export function notices({ store }: Context): Advice[] {
  const { error } = store.config();
  return [...store.takeNotices(), ...(error ? [error.advice] : [])];
}

export interface Checkup {
  live: number;
  archived: number;
  /** Todos that only a side file has, or has a later version of. After a repair they are back in the store. */
  lost: StrayTodo[];
  /** Whatever else is wrong, or after a repair what was done about it, as sentences. */
  findings: Advice[];
  repaired: boolean;
  configError?: string;
}

function findLost({ store }: Context, view: View): StrayTodo[] {
  return store.strayTodos().filter(({ todo, isLate }) => {
    const stored = findTodo(view, todo.id);
    if (!stored) return !(isLate && view.destroyedIds().has(todo.id));
    return isLate && todo.updatedAt >= stored.updatedAt && !isDeepStrictEqual(todo, stored);
  });
}

/** Todos may have been finished or linked while these changes were away. */
function mendAround(tx: Transaction, ids: readonly string[]): Advice[] {
  const mended = mendLinks(tx, ids);
  if (mended.length === 0) return [];
  return [{ text: `A link that no longer fits was moved to the notes of ${listSome(mended, 10, oneLine)}.` }];
}

function bringBack(context: Context): Pick<Checkup, "lost" | "findings"> {
  return change(context, "repair", ({ tx }) => {
    const lost = findLost(context, tx);
    for (const { todo, file } of lost) {
      const wasArchived = isFinished(todo) && file.startsWith("todo-archive") && !tx.live.get(todo.id);
      if (wasArchived) tx.archive.put(todo);
      else putTodo(tx, todo);
    }
    const ids = lost.map(({ todo }) => todo.id);
    return { lost, findings: mendAround(tx, ids) };
  });
}

function findTakenBack({ store }: Context): Advice[] {
  const changes = store.takenBack();
  if (changes.length === 0) return [];
  const text = `An older copy of a file took back changes to ${takenBackText(changes)}. To leave it so, delete todo-taken-back.json in ${store.dir}. They can also be made again.`;
  return [{ text, command: ["doctor", "--repair"] }];
}

function reapplyTakenBack({ store, actor, clock }: Context): Advice[] {
  let mended: Advice[] = [];
  const { changes, unclean } = store.reapplyTakenBack({ actor, op: "repair" }, clock, (tx, ids) => {
    mended = mendAround(tx, ids);
  });
  const findings: Advice[] = [];
  if (changes.length) findings.push({ text: `Made the changes to ${takenBackText(changes)} again.` });
  if (unclean.length) findings.push({ text: `A hard prune could not clean ${unclean.join(", ")}.` });
  return [...findings, ...mended];
}

function inspect(context: Context): Pick<Checkup, "lost" | "findings"> {
  return { findings: findTakenBack(context), lost: context.store.read((view) => findLost(context, view)) };
}

function repairAll(context: Context): Pick<Checkup, "lost" | "findings"> {
  const reapplied = reapplyTakenBack(context);
  const { lost, findings } = bringBack(context);
  return { lost, findings: [...reapplied, ...findings] };
}

/**
 * Checks every file, and looks for todos that vanished or were set aside, and for changes that were taken back.
 * With `repair`, brings those back, and keeps both sides of a merge conflict.
 */
export function doctor(context: Context, { repair = false } = {}): Checkup {
  const { store } = context;
  store.verify({ mergeConflicts: repair });
  const { lost, findings } = repair ? repairAll(context) : inspect(context);
  const counts = store.read((view) => ({ live: view.live.all().length, archived: view.archiveSummary().total }));
  return { ...counts, lost, findings, repaired: repair, configError: store.config().error?.message };
}
