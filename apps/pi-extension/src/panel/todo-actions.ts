import type { KeyId } from "@earendil-works/pi-tui";
import { TODO_ACTIONS } from "@pi-docket/actions";
import { isActive, isFinished, label, oneLine, PRIORITIES, shortDateText, type Todo } from "@pi-docket/domain";
import { notesEditor } from "./notes-editor";
import { menu, question } from "./popups";
import { act, type Offer, type Shell } from "./shell";

const DATE_HELP = "Such as 2027-01-15, friday, jan 15 or 3d. Leave it empty for none.";

const action = (key: KeyId, label: string, run: () => void): Offer => ({ keys: [key], label, run });

/** What is offered for a todo, the most used first. Whether it is allowed is for the use case to say. */
export function todoActions(shell: Shell, todo: Todo): Offer[] {
  const { id, status } = todo;
  const ids = [id];
  const running = (name: "complete" | "restore" | "park" | "start" | "stop" | "cancel") => () =>
    shell.change(() => act(shell, TODO_ACTIONS[name] as typeof TODO_ACTIONS.restore, { ids }));
  const edit = (field: "title" | "project" | "due", title: string, value: string, help?: string) => () => {
    const save = (text: string) => act(shell, TODO_ACTIONS.update, { ids, [field]: text.trim() });
    shell.ask(question(shell, { title, value, help, save }));
  };
  const choosePriority = () => {
    const highestFirst = PRIORITIES.toReversed();
    const choices = highestFirst.map((priority) =>
      action(priority[0] as KeyId, priority, () =>
        shell.change(() => act(shell, TODO_ACTIONS.update, { ids, priority })),
      ),
    );
    shell.ask(menu(shell, "Priority", choices, highestFirst.indexOf(todo.priority)));
  };
  const isUnfinished = !isFinished(todo);
  return [
    isUnfinished && action("w", "Work on this", () => shell.workOn(todo)),
    isUnfinished && action("c", "Complete", running("complete")),
    status === "parked" && action("r", "Re-activate", running("restore")),
    !isUnfinished && action("r", "Restore", running("restore")),
    action("n", "Edit notes", () => shell.ask(notesEditor(shell, id))),
    action("e", "Edit title", edit("title", "Title", oneLine(todo.title, Infinity))),
    isActive(todo) && action("p", "Park", running("park")),
    status === "open" && action("s", "Start", running("start")),
    status === "in_progress" && action("s", "Stop", running("stop")),
    isUnfinished && action("i", "Priority", choosePriority),
    isUnfinished &&
      action("u", "Due date", edit("due", "Due date", todo.due ? shortDateText(todo.due) : "", DATE_HELP)),
    action("m", "Move to project", edit("project", "Project", label(todo.project), "Leave it empty for none.")),
    isUnfinished && action("d", "Delete", running("cancel")),
  ].filter((offer) => offer !== false);
}

/** Adds to `project`, or else to the repository's. */
export function addAction(shell: Shell, project?: string): Offer {
  function save(title: string) {
    const { text, result } = act(shell, TODO_ACTIONS.add, { title, project });
    shell.showActive(project);
    return { text, select: result.todo?.id };
  }
  // Some people move down with ctrl+n.
  const key = shell.keybindings.getKeys("tui.select.down").includes("ctrl+n") ? "alt+n" : "ctrl+n";
  return action(key, "add", () => shell.ask(question(shell, { title: "New todo", save })));
}

export const undoAction = (shell: Shell): Offer =>
  action("ctrl+z", "undo", () =>
    shell.change(() => {
      const { text, result } = act(shell, TODO_ACTIONS.undo, {});
      return { text, select: result.todos[0]?.id };
    }),
  );
