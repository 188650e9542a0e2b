import { type Changed, oneLine, type Status, TodoError, type UpdateInput } from "@pi-docket/domain";
import { addedText, changedText, changeSummary, undoneText } from "@pi-docket/prompt";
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

const reported = (verb: string, changed: Omit<Changed, "changes">): Output => ({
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

/** Says what a single todo had before, since an option replaces its whole field. */
function update({ backlog, operands, flags }: Call, fields: UpdateInput): Output {
  const before = operands.length === 1 ? backlog.get(operands[0] as string) : undefined;
  const changed = backlog.updateMany(operands, { ...fields, force: flags.force });
  const { text, json } = reported("Updated", changed);
  const summary = before ? `\n  ${changeSummary({ id: before.id, before, after: changed.todos[0] })}` : "";
  return { text: text.replace(/$/m, () => summary), json };
}

async function edit(call: Call): Promise<Output> {
  const { backlog, operands, flags, terminal } = call;
  const fields = await fieldsOf(call);
  const hasFields = Object.keys(fields).length > 0;
  if (hasFields && !flags.edit) return update(call, fields);
  const [id = "", ...others] = operands;
  if (!hasFields && (others.length || !terminal.edit))
    throw usageError("Say what to change, with an option such as --title.", "edit");
  if (hasFields) throw usageError("The editor takes one todo, and no other change.", "edit");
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

/** For `done <id> all tests pass` and `park <id> monday`, whose last words are read as ids. */
function withOptionHint(error: unknown, { operands }: Call, { flags = [] }: Omit<Verb, "run">): unknown {
  const option = flags.find((flag) => flag !== "force");
  const hasText = operands.slice(1).some((word) => !word.startsWith("td-"));
  if (!(error instanceof TodoError && error.code === "NOT_FOUND" && option && hasText)) return error;
  return new TodoError(error.code, `${error.advice.text} Other text goes in --${option}.`);
}

function stop({ backlog, operands }: Call): Output {
  const idle = operands.map((id) => backlog.get(id)).find(({ status }) => status !== "in_progress");
  if (idle) throw new TodoError("INVALID", `${oneLine(idle.id)} is ${idle.status}, not in progress.`);
  return reported("Stopped", backlog.updateMany(operands, { status: "open" }));
}

function statusVerb(verb: Omit<Verb, "run">, status: Status, pastTense: string): Verb {
  const run = async (call: Call) => {
    const patch = { ...(await fieldsOf(call)), status, force: call.flags.force };
    try {
      return reported(pastTense, call.backlog.updateMany(call.operands, patch));
    } catch (error) {
      throw withOptionHint(error, call, verb);
    }
  };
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
  { name: "stop", operands: "<id>...", summary: "Put todos in progress back to open", run: stop },
  {
    name: "next",
    summary: "Start the best ready todo of this project",
    flags: ["project", "all"],
    run({ backlog, flags: { project, all } }) {
      backlog.wake();
      const todo = backlog.next({ project, all });
      if (!todo) throw new TodoError("NOT_FOUND", backlog.nothingReady({ project, all }, "--all"));
      return reported("Started", { todos: [todo], ready: [] });
    },
  },
  { name: "note", operands: "<id> [text]...", summary: "Append a dated line to the notes", flags: ["text"], run: note },
  statusVerb(
    { name: "done", aliases: ["complete"], summary: "Mark todos done", flags: ["evidence"] },
    "done",
    "Completed",
  ),
  statusVerb(
    { name: "rm", aliases: ["delete", "cancel", "remove"], summary: "Cancel todos" },
    "cancelled",
    "Cancelled",
  ),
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
