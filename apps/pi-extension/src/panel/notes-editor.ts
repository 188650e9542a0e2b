import { editNotes } from "@pi-docket/actions";
import { oneLine, printable, TodoError } from "@pi-docket/domain";
import { changeReport } from "./reports";
import { act, onCancel, onKey, type Popup, type Shell } from "./shell";

/** Edits a todo's notes. Neither a refusal nor one stray Escape loses what was typed. */
export function notesEditor(shell: Shell, id: string): Popup {
  const { backlog, look } = shell;
  const todo = backlog.get(id);
  const editor = new look.modules.tui.Editor(shell.tui, {
    // The popup has its own border. Only the editor's "↑ 3 more" is kept.
    borderColor: (line) => look.paint("dim", line.replaceAll("─", " ")),
    selectList: look.modules.agent.getSelectListTheme(),
  });
  editor.focused = true;
  editor.disableSubmit = true;
  editor.setText(printable(todo.notes));
  const initial = editor.getExpandedText();
  const isEdited = () => editor.getExpandedText() !== initial;
  let opened = todo.notes;
  let isLeaving = false;

  function write() {
    try {
      const { result } = act(shell, editNotes, { id, opened, edited: editor.getExpandedText() });
      return changeReport("Updated", result);
    } catch (error) {
      if (!(error instanceof TodoError && error.code === "STALE")) throw error;
      opened = backlog.get(id).notes;
      throw new TodoError("STALE", `${error.message} Save again to replace theirs with yours.`);
    }
  }

  function leave() {
    if (isLeaving || !isEdited()) return shell.back();
    isLeaving = true;
    shell.warn("The notes are not saved. Press the key again to discard your edit.");
  }

  return {
    title: `Notes: ${oneLine(todo.title)}`,
    width: 100,
    offers: () => [
      onKey("ctrl+s", "save", () => (isEdited() ? shell.change(write) : shell.back())),
      onCancel(shell, isLeaving ? "discard" : "cancel", leave),
    ],
    input(data) {
      isLeaving = false;
      if (look.modules.tui.matchesKey(data, "enter")) editor.insertTextAtCursor("\n");
      else editor.handleInput(data);
    },
    mouse: (event) => void editor.handleMouse(event),
    body(width, height) {
      const lines = editor.render(width);
      const cursorLine = lines.findIndex((line) => line.includes(look.modules.tui.CURSOR_MARKER));
      return lines.slice(Math.max(0, cursorLine - height + 1));
    },
  };
}
