import type { KeyId } from "@earendil-works/pi-tui";
import { claimWarnings, perform, TODO_ACTIONS } from "@pi-docket/actions";
import { isActive, isFinished, oneLine, type Todo } from "@pi-docket/domain";
import { askDate, askPriority, askProject, askTags, askTitle } from "./field-questions";
import { askBlockers, askParent } from "./link-questions";
import { notesEditor } from "./notes-editor";
import { question } from "./popups";
import { changeReport, nameOf, undoReport } from "./reports";
import { act, type Offer, onKey, type Report, type Shell } from "./shell";

const PAST_TENSES = {
  complete: "Completed",
  restore: "Restored",
  park: "Parked",
  start: "Started",
  stop: "Stopped",
  cancel: "Cancelled",
};
type StatusAction = keyof typeof PAST_TENSES;

const isUnfinished = (todo: Todo) => !isFinished(todo);

function addTodo(shell: Shell, input: { title: string; project?: string; parent?: string }, where = ""): Report {
  const { todos } = act(shell, TODO_ACTIONS.add, input).result;
  const twins = shell.backlog.twinsOf(todos).length > 0 ? " · another open todo has the same title" : "";
  return { text: `Added ${nameOf(todos)}${where}${twins}`, goTo: todos[0]?.id };
}

/** The cursor stays on the parent, ready for the next part. */
function askPart(shell: Shell, parent: Todo): void {
  const save = (title: string) => ({
    text: addTodo(shell, { title, parent: parent.id }, ` to ${nameOf([parent])}`).text,
  });
  shell.ask(question(shell, { title: `New part of ${oneLine(parent.title)}`, save }));
}

function setStatus(shell: Shell, name: StatusAction, ids: string[]): void {
  const { caller, backlog } = shell;
  const action = TODO_ACTIONS[name] as typeof TODO_ACTIONS.restore;
  const verb = PAST_TENSES[name];
  const asksRemote = action.claims?.({ ids }) && backlog.context().store.isSynced();
  if (!asksRemote) return shell.change(() => changeReport(verb, act(shell, action, { ids }).result));
  shell.changeSlowly("Telling the other machines of your claim.", async (signal) => {
    const result = await perform(action, { ...caller, host: { ...caller.host, signal } }, { ids });
    const [warning] = claimWarnings(result);
    return { ...changeReport(verb, result, warning), isWarning: warning !== undefined };
  });
}

/** What is offered for one todo or several. Whether it is allowed is for the use case to say. */
export function todoOffers(shell: Shell, todos: readonly Todo[]): Offer[] {
  const only = todos.length === 1 ? todos[0] : undefined;
  const areUnfinished = todos.every(isUnfinished);

  /** Of several todos, it takes those that it `suits`. */
  function status(key: KeyId, label: string, name: StatusAction, suits: (todo: Todo) => boolean) {
    const ids = todos.filter(suits).map(({ id }) => id);
    const run = () => setStatus(shell, name, ids);
    return ids.length > 0 && onKey(key, ids.length < todos.length ? `${label} (${ids.length})` : label, run);
  }

  const start = status("s", "Start", "start", (todo) => todo.status === "open");
  const stop = status("s", "Stop", "stop", (todo) => todo.status === "in_progress");
  const offers = [
    only && areUnfinished && onKey("w", "Work on this", () => shell.workOn(only)),
    status("c", "Complete", "complete", isUnfinished),
    status("r", areUnfinished ? "Re-activate" : "Restore", "restore", (todo) => !isActive(todo)),
    stop || start,
    status("p", "Park", "park", isActive),
    areUnfinished && onKey("l", "Park until…", () => askDate(shell, todos, "until")),
    only && areUnfinished && onKey("a", "Add a part", () => askPart(shell, only)),
    status("d", "Delete", "cancel", isUnfinished),
    only && onKey("e", "Edit title", () => askTitle(shell, only)),
    only && onKey("n", "Edit notes", () => shell.ask(notesEditor(shell, only.id))),
    areUnfinished && onKey("i", "Priority", () => askPriority(shell, todos)),
    areUnfinished && onKey("u", "Due date", () => askDate(shell, todos, "due")),
    onKey("t", "Tags", () => askTags(shell, todos)),
    areUnfinished && onKey("b", "Blocked by", () => askBlockers(shell, todos)),
    areUnfinished && onKey("o", "Part of", () => askParent(shell, todos)),
    onKey("m", "Move to project", () => askProject(shell, todos)),
  ];
  return offers.filter((offer) => typeof offer === "object");
}

/** Adds to `project`, or else to the repository's. */
export function addOffer(shell: Shell, project?: string): Offer {
  function save(title: string): Report {
    const report = addTodo(shell, { title, project });
    shell.showActive(project);
    return report;
  }
  // Some people move down with ctrl+n.
  const key = shell.keybindings.getKeys("tui.select.down").includes("ctrl+n") ? "alt+n" : "ctrl+n";
  return onKey(key, "Add", () => shell.ask(question(shell, { title: "New todo", save })));
}

export const undoOffer = (shell: Shell): Offer =>
  onKey("ctrl+z", "Undo", () => shell.change(() => undoReport(act(shell, TODO_ACTIONS.undo, {}).result)));
