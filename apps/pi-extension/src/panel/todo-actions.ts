import type { KeyId } from "@earendil-works/pi-tui";
import { isActive, isFinished, localDay, oneLine, PRIORITIES, type Todo, type UpdateInput } from "@pi-docket/domain";
import { addedText, changedText, label, undoneText } from "@pi-docket/prompt";
import { notesEditor } from "./notes-editor";
import { menu, question } from "./popups";
import type { Action, Shell } from "./shell";

const DATE_HELP = "YYYY-MM-DD, today, tomorrow, a weekday or 3d. Leave it empty for none.";

const action = (key: KeyId, label: string, run: () => void): Action => ({ keys: [key], label, run });

/** What is offered for a todo, the most used first. Whether it is allowed is for the use case to say. */
export function todoActions(shell: Shell, todo: Todo): Action[] {
  const { backlog } = shell;
  const { id, status } = todo;
  const update = (verb: string, patch: UpdateInput) => changedText(verb, backlog.updateMany([id], patch));
  const set = (verb: string, patch: UpdateInput) => () => shell.change(() => update(verb, patch));
  const restore = (verb: string) => () => shell.change(() => changedText(verb, backlog.restoreMany([id])));
  const edit = (field: "title" | "project" | "due", title: string, value: string, help?: string) => () =>
    shell.ask(question(shell, { title, value, help, save: (text) => update("Updated", { [field]: text.trim() }) }));
  const choosePriority = () => {
    const highestFirst = PRIORITIES.toReversed();
    const choices = highestFirst.map((priority) =>
      action(priority[0] as KeyId, priority, set(`Priority ${priority} for`, { priority })),
    );
    shell.ask(menu(shell, "Priority", choices, highestFirst.indexOf(todo.priority)));
  };
  const isUnfinished = !isFinished(todo);
  return [
    isUnfinished && action("w", "Work on this", () => shell.workOn(todo)),
    isUnfinished && action("c", "Complete", set("Completed", { status: "done" })),
    status === "parked" && action("r", "Re-activate", restore("Re-activated")),
    !isUnfinished && action("r", "Restore", restore("Restored")),
    action("n", "Edit notes", () => shell.ask(notesEditor(shell, id))),
    action("e", "Edit title", edit("title", "Title", oneLine(todo.title, Infinity))),
    isActive(todo) && action("p", "Park", set("Parked", { status: "parked" })),
    status === "open" && action("s", "Start", set("Started", { status: "in_progress" })),
    status === "in_progress" && action("s", "Stop", set("Stopped", { status: "open" })),
    isUnfinished && action("i", "Priority", choosePriority),
    isUnfinished && action("u", "Due date", edit("due", "Due date", todo.due ? localDay(todo.due) : "", DATE_HELP)),
    action("m", "Move to project", edit("project", "Project", label(todo.project), "Leave it empty for none.")),
    isUnfinished && action("d", "Delete", set("Cancelled", { status: "cancelled" })),
  ].filter((offer) => offer !== false);
}

/** Adds to `project`, or else to the repository's. */
export function addAction(shell: Shell, project?: string): Action {
  const { backlog } = shell;
  function save(title: string) {
    const todos = backlog.addMany([{ title, project, source: "slash" }]);
    shell.showActive(project);
    return { text: addedText(todos, backlog.twinsOf(todos)), select: todos[0]?.id };
  }
  // Some people move down with ctrl+n.
  const key = shell.keybindings.getKeys("tui.select.down").includes("ctrl+n") ? "alt+n" : "ctrl+n";
  return action(key, "add", () => shell.ask(question(shell, { title: "New todo", save })));
}

export const undoAction = (shell: Shell): Action =>
  action("ctrl+z", "undo", () =>
    shell.change(() => {
      const activity = shell.backlog.undo();
      return { text: undoneText(activity), select: activity.todos[0]?.id };
    }),
  );
