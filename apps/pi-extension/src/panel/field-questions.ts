// Each asks for a field's value, and sets it on one todo or several in one change.
import type { KeyId } from "@earendil-works/pi-tui";
import { TODO_ACTIONS } from "@pi-docket/actions";
import { asWords, label, oneLine, PRIORITIES, shortDateText, type Todo } from "@pi-docket/domain";
import type { Static } from "@sinclair/typebox";
import { menu, question } from "./popups";
import { changeReport, nameOf } from "./reports";
import { act, onKey, type Report, type Shell } from "./shell";

type Todos = readonly Todo[];
type Patch = Omit<Static<typeof TODO_ACTIONS.update.input>, "ids">;

const idsOf = (todos: Todos) => todos.map(({ id }) => id);

export function update(shell: Shell, todos: Todos, patch: Patch, facts?: string): Report {
  const { result } = act(shell, TODO_ACTIONS.update, { ids: idsOf(todos), ...patch });
  return changeReport("Updated", result, facts);
}

function shared<Field extends keyof Todo>(todos: Todos, field: Field): Todo[Field] | undefined {
  const value = todos[0]?.[field];
  return todos.every((todo) => todo[field] === value) ? value : undefined;
}

export function askTitle(shell: Shell, todo: Todo): void {
  const save = (title: string) => update(shell, [todo], { title });
  shell.ask(question(shell, { title: "Title", value: oneLine(todo.title, Infinity), save }));
}

export function askProject(shell: Shell, todos: Todos): void {
  const value = label(shared(todos, "project") ?? "");
  const save = (project: string) => update(shell, todos, { project: project.trim() });
  shell.ask(question(shell, { title: `Project of ${nameOf(todos)}`, value, help: "Leave it empty for none.", save }));
}

export function askDate(shell: Shell, todos: Todos, field: "due" | "until"): void {
  const date = shared(todos, field);
  function save(text: string): Report {
    if (field === "due") return update(shell, todos, { due: text.trim() });
    return changeReport("Parked", act(shell, TODO_ACTIONS.park, { ids: idsOf(todos), until: text.trim() }).result);
  }
  const title = field === "due" ? `Due date of ${nameOf(todos)}` : `Park ${nameOf(todos)} until`;
  const help = "Such as friday, jan 15, 2027-01-15 or 3d. Leave it empty for none.";
  shell.ask(question(shell, { title, value: date && shortDateText(date), help, save }));
}

export function askPriority(shell: Shell, todos: Todos): void {
  const highestFirst = PRIORITIES.toReversed();
  const choices = highestFirst.map((priority) =>
    onKey(priority[0] as KeyId, priority, () => shell.change(() => update(shell, todos, { priority }))),
  );
  shell.ask(menu(shell, "Priority", choices, highestFirst.indexOf(shared(todos, "priority") ?? "med")));
}

/** Shows the tags that all of the todos have. It saves only the difference, so each todo keeps its other tags. */
export function askTags(shell: Shell, todos: Todos): void {
  const common = todos[0]?.tags.filter((tag) => todos.every(({ tags }) => tags.includes(tag))) ?? [];
  const value = common.map(label).join(", ");
  function save(text: string): Report {
    const words = asWords("tags", text);
    const before = asWords("tags", value);
    const added = words.filter((word) => !before.includes(word));
    const erased = common.filter((tag) => !asWords("tags", label(tag)).every((word) => words.includes(word)));
    const bare = (word: string) => word.replace(/^-?#?/, "");
    const addTags = added.filter((word) => !word.startsWith("-")).map(bare);
    const removeTags = [...erased, ...added.filter((word) => word.startsWith("-")).map(bare)];
    const edits = [...addTags.map((tag) => `+${label(tag)}`), ...removeTags.map((tag) => `-${label(tag)}`)];
    return update(shell, todos, { addTags, removeTags }, `tags ${edits.join(" ") || "unchanged"}`);
  }
  const forSeveral = todos.length > 1 ? " Each keeps its other tags; -name takes one off." : "";
  shell.ask(
    question(shell, { title: `Tags of ${nameOf(todos)}`, value, help: `With commas between.${forSeveral}`, save }),
  );
}
