// Blockers and parents are other todos, so they are picked from a list.
import { isFinished, label, oneLine, type Todo } from "@pi-docket/domain";
import { update } from "./field-questions";
import { ListScreen } from "./list-screen";
import { menu } from "./popups";
import { nameOf } from "./reports";
import { type Offer, onKey, type Report, type Shell } from "./shell";
import { type Picking, todoListing } from "./todo-listing";

type Todos = readonly Todo[];

const MAX_REMOVABLE = 50;

/** Opens a list of the unfinished todos, but for `except`. */
function pick(shell: Shell, title: string, except: Todos, picking: Picking): void {
  const ids = new Set(except.map(({ id }) => id));
  const filter = { status: "all" as const, where: (todo: Todo) => !isFinished(todo) && !ids.has(todo.id) };
  shell.open(new ListScreen(shell, todoListing(shell, { title, filter, picking, empty: "There is no other todo." })));
}

export function askBlockers(shell: Shell, todos: Todos): void {
  const save = (blockers: Todos): Report =>
    update(shell, todos, { addBlockedBy: blockers.map(({ id }) => id) }, `blocked by ${nameOf(blockers)}`);
  const add = () => pick(shell, `Pick what blocks ${nameOf(todos)}`, todos, { save, takesSeveral: true });

  const ids = new Set(todos.flatMap(({ blockedBy = [] }) => blockedBy));
  if (ids.size === 0) return add();
  const live = shell.backlog.list({ status: "all", global: true, limit: Infinity, where: ({ id }) => ids.has(id) });
  const titles = new Map(live.todos.map(({ id, title }) => [id, `"${oneLine(title, 44)}"`]));
  const removals = [...ids].slice(0, MAX_REMOVABLE).map((id): Offer => {
    const name = titles.get(id) ?? `${label(id)} (finished)`;
    const remove = () => update(shell, todos, { removeBlockedBy: [id] }, `no longer blocked by ${name}`);
    return { keys: [], label: `Remove ${name}`, run: () => shell.change(remove) };
  });
  const clear = () => shell.change(() => update(shell, todos, { blockedBy: [] }, "no longer blocked"));
  const removeAll = ids.size > 1 ? [onKey("x", "Remove all", clear)] : [];
  shell.ask(menu(shell, "Blocked by", [onKey("a", "Add a blocker", add), ...removals, ...removeAll]));
}

export function askParent(shell: Shell, todos: Todos): void {
  const save = (picked: Todos) => update(shell, todos, { parent: picked[0]?.id }, `part of ${nameOf(picked)}`);
  const choose = () => pick(shell, `Pick the parent of ${nameOf(todos)}`, todos, { save });
  if (todos.every(({ parent }) => parent === undefined)) return choose();
  const detach = () => shell.change(() => update(shell, todos, { parent: "" }, "no longer a part"));
  shell.ask(menu(shell, "Part of", [onKey("o", "Another todo", choose), onKey("x", "Nothing: stand alone", detach)]));
}
