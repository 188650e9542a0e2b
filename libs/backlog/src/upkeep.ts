import {
  type Advice,
  type Config,
  findSetting,
  isFinished,
  listSettings,
  type Setting,
  withSetting,
} from "@pi-docket/domain";
import type { StrayTodo, View } from "@pi-docket/storage";
import { change, type Context, requireConfig } from "./context";
import { findTodo } from "./lookup";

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
  /** Todos that only a side file has. After a repair they are back in the store. */
  lost: StrayTodo[];
  repaired: boolean;
  configError?: string;
}

/** Checks every file, and looks for todos that vanished or were set aside. With `repair`, brings those back. */
export function doctor(context: Context, { repair = false } = {}): Checkup {
  const { store } = context;
  store.verify();
  const findLost = (view: View) => store.strayTodos().filter(({ todo }) => !findTodo(view, todo.id));
  const lost = !repair
    ? store.read(findLost)
    : change(context, "repair", ({ tx }) =>
        findLost(tx).map(({ todo, file }) => ({
          todo: (isFinished(todo) && file.startsWith("todo-archive") ? tx.archive : tx.live).put(todo),
          file,
        })),
      );
  const counts = store.read((view) => ({ live: view.live.all().length, archived: view.archiveSummary().total }));
  return { ...counts, lost, repaired: repair, configError: store.config().error?.message };
}
