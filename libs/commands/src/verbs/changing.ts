import { type Changed, type Status, TodoError } from "@pi-docket/domain";
import { addedText, changedText, undoneText } from "@pi-docket/prompt";
import { type Call, type Output, todosJson, usageError, type Verb } from "../verb";
import { fieldsOf, readText, withEditor } from "./fields";

const FIELDS = [
  "title",
  "notes",
  "edit",
  "project",
  "tag",
  "tags",
  "priority",
  "status",
  "due",
  "until",
  "blocked-by",
  "evidence",
  "source",
] as const;

const reported = (verb: string, changed: Changed): Output => ({
  text: changedText(verb, changed),
  json: todosJson(changed.todos),
});

async function add(call: Call): Promise<Output> {
  const { backlog, flags, terminal } = call;
  if (flags.title !== undefined && call.operands.length) throw usageError("Give the title once.", "add");
  const input = { source: terminal.source, title: call.textFrom(0), ...(await fieldsOf(call)) };
  if (!input.title && !call.operands.length) throw usageError("add needs a title.", "add");
  const save = (notes = input.notes) => backlog.addMany([{ ...input, notes }]);
  const todos = flags.edit ? await withEditor(call, "Notes", input.notes ?? "", save) : save();
  return {
    get text() {
      return addedText(todos, backlog.twinsOf(todos));
    },
    json: todosJson(todos),
  };
}

async function edit(call: Call): Promise<Output> {
  const { backlog, operands, flags, terminal } = call;
  const fields = await fieldsOf(call);
  const hasFields = Object.keys(fields).length > 0;
  if (hasFields && !flags.edit)
    return reported("Updated", backlog.updateMany(operands, { ...fields, force: flags.force }));
  if (!hasFields && !terminal.edit) throw usageError("Say what to change.", "edit");
  const [id = "", ...others] = operands;
  if (hasFields || others.length) throw usageError("The editor takes one todo, and no other change.", "edit");
  const todo = backlog.get(id);
  return reported(
    "Updated",
    await withEditor(call, "Notes", todo.notes, (text) => backlog.editNotes(todo.id, todo.notes, text)),
  );
}

async function note(call: Call): Promise<Output> {
  const { backlog, operands, flags, terminal } = call;
  const areIds = flags.text !== undefined || operands.slice(1).every((word) => /^td-\w+$/.test(word));
  const count = areIds
    ? operands.length
    : operands.slice(1, -1).every((word) => /^td-\w+$/.test(word))
      ? operands.length - 1
      : 1;
  const text = flags.text ?? call.textFrom(count);
  const save = (written: string) => reported("Noted on", backlog.noteMany(operands.slice(0, count), written));
  if (text && text !== "-") return save(text);
  return !text && terminal.edit ? withEditor(call, "Note", "", save) : save(await readText(call));
}

function statusVerb(verb: Omit<Verb, "run">, status: Status, pastTense: string): Verb {
  const run = async (call: Call) =>
    reported(
      pastTense,
      call.backlog.updateMany(call.operands, { ...(await fieldsOf(call)), status, force: call.flags.force }),
    );
  return { operands: "<id>...", ...verb, run };
}

export const CHANGING: Verb[] = [
  { name: "add", operands: "[title]...", summary: "Add a todo", flags: FIELDS, run: add },
  {
    name: "edit",
    aliases: ["update"],
    operands: "<id>...",
    summary: "Change fields, or with none the notes in your editor",
    flags: [...FIELDS, "add-blocked-by", "remove-blocked-by", "unset", "force"],
    run: edit,
  },
  statusVerb({ name: "start", summary: "Start todos, and claim them", flags: ["force"] }, "in_progress", "Started"),
  {
    name: "next",
    summary: "Start the best ready todo of this project",
    flags: ["project", "all"],
    run({ backlog, flags: { project, all } }) {
      backlog.wake();
      const todo = backlog.next({ project, all });
      if (!todo) throw new TodoError("NOT_FOUND", backlog.nothingReady({ project, all }));
      return reported("Started", { todos: [todo], ready: [] });
    },
  },
  { name: "note", operands: "<id> [text]...", summary: "Append a dated line to the notes", flags: ["text"], run: note },
  statusVerb(
    { name: "done", aliases: ["complete"], summary: "Mark todos done", flags: ["evidence"] },
    "done",
    "Completed",
  ),
  statusVerb({ name: "rm", aliases: ["delete", "cancel"], summary: "Cancel todos" }, "cancelled", "Cancelled"),
  statusVerb(
    { name: "park", summary: "Set todos aside, out of the model's sight", flags: ["until"] },
    "parked",
    "Parked",
  ),
  {
    name: "restore",
    aliases: ["reopen"],
    operands: "<id>...",
    summary: "Reopen parked, finished or archived todos",
    run: ({ backlog, operands }) => reported("Restored", backlog.restoreMany(operands)),
  },
  {
    name: "undo",
    summary: "Reverse the last change; repeat it to go further back",
    run({ backlog }) {
      const activity = backlog.undo();
      return { text: undoneText(activity), json: activity };
    },
  },
];
