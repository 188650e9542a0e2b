import {
  asCount,
  type Changed,
  CLEARABLE,
  countParameter,
  FIELD_INPUTS,
  flagParameter,
  INPUT_NAMES,
  listParameter,
  optional,
  reworded,
  type Status,
  textParameter,
  TodoError,
  unsetParameter,
  type UpdateInput,
} from "@pi-docket/domain";
import { changedText, nothingToChangeText, undoneText } from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";
import { type Caller, defineAction } from "../action";
import { FILTERS, Force, Ids, todosJson } from "./parameters";

const Note = textParameter({
  description: "A line to append to the notes",
  aliases: ["text", "notes", "description", "details"],
  multiline: true,
});

const NOTE_AND_FORCE = optional({ note: Note, force: Force });

const SET_EDITS = optional({
  addTags: listParameter({ description: "Tags to add", aliases: ["addTag"], singular: "add-tag", valueName: "a,b" }),
  removeTags: listParameter({
    description: "Tags to drop",
    aliases: ["removeTag"],
    singular: "remove-tag",
    valueName: "a,b",
  }),
  addBlockedBy: listParameter({ description: "Blockers to add", valueName: "ids", refers: true }),
  removeBlockedBy: listParameter({ description: "Blockers to drop", valueName: "ids", refers: true }),
  unset: unsetParameter(CLEARABLE),
});

/** Scripts find the first todo under `todo`. */
const withFirst = (changed: Changed) => ({ todo: changed.todos[0], ...changed });

/** What the actions that change named todos have in common. */
const changing = (pastTense: string) => ({
  operands: "<id>...",
  text: (changed: Changed) => changedText(pastTense, changed),
  json: todosJson,
});

/** The use case of an action that sets a status, along with the rest of its input. */
const settingStatus =
  (status: Status) =>
  ({ backlog }: Caller, { ids, ...patch }: UpdateInput & { ids: string[] }) =>
    withFirst(backlog.updateMany(ids, { ...patch, status }));

export const update = defineAction({
  name: "update",
  verb: "edit",
  summary: "Change fields, or with none the notes in your editor",
  ...changing("Updated"),
  input: Type.Object({ ids: Ids, ...optional(FIELD_INPUTS), ...SET_EDITS, ...NOTE_AND_FORCE }),
  claims: ({ status }) => status === "in_progress",
  run({ backlog }, { ids, force, ...patch }) {
    if (Object.keys(patch).length === 0) throw new TodoError("USAGE", nothingToChangeText(INPUT_NAMES));
    return withFirst(backlog.updateMany(ids, { ...patch, force }));
  },
  text: (changed) => changedText("Updated", changed, { showsStatus: true }),
});

/** For editors: keeps what others appended since `opened` was read. */
export const editNotes = defineAction({
  name: "edit_notes",
  summary: "Save notes from an editor",
  ...changing("Updated"),
  input: Type.Object({ id: Type.String(), opened: Type.String(), edited: Type.String() }),
  run: ({ backlog }, { id, opened, edited }) => withFirst(backlog.editNotes(id, opened, edited)),
});

export const start = defineAction({
  name: "start",
  summary: "Start todos, and claim them",
  ...changing("Started"),
  claims: () => true,
  input: Type.Object({ ids: Ids, ...NOTE_AND_FORCE }),
  run: settingStatus("in_progress"),
});

export const stop = defineAction({
  name: "stop",
  summary: "Put todos in progress back to open",
  ...changing("Stopped"),
  input: Type.Object({ ids: Ids, ...optional({ force: Force }) }),
  run: ({ backlog }, { ids, force }) => withFirst(backlog.stopMany(ids, { force })),
});

export const next = defineAction({
  name: "next",
  summary: "Start the best ready todo of this project",
  input: Type.Object({
    project: FILTERS.project,
    tags: FILTERS.tags,
    ...optional({
      global: flagParameter("Take from every project", { short: "g" }),
      all: flagParameter("The same as --global", { short: "a" }),
    }),
  }),
  picksTodos: true,
  claims: () => true,
  showsNotes: true,
  run({ backlog }, scope) {
    const todo = backlog.next(scope);
    return { todo: todo ?? null, todos: todo ? [todo] : [], ready: [] };
  },
  text({ todo, todos }, { backlog, format }, scope) {
    if (!todo) return backlog.nothingReady(scope, format.option("all"));
    return format.detail(backlog.detail(todo.id), backlog.reader(), changedText("Started", { todos }));
  },
  json: todosJson,
  foundNothing: ({ todo }) => !todo,
});

export const note = defineAction({
  name: "note",
  summary: "Append a dated line to the notes",
  ...changing("Noted on"),
  operands: "<id> [text]...",
  input: Type.Object({ ids: Ids, text: reworded(Note, { aliases: ["note", ...(Note.aliases as string[])] }) }),
  run: ({ backlog }, { ids, text }) => withFirst(backlog.noteMany(ids, text)),
  text: ({ todos }) => changedText("Noted on", { todos }),
});

export const complete = defineAction({
  name: "complete",
  verb: "done",
  summary: "Mark todos done",
  ...changing("Completed"),
  input: Type.Object({ ids: Ids, ...optional({ evidence: FIELD_INPUTS.evidence }), ...NOTE_AND_FORCE }),
  run: settingStatus("done"),
});

export const cancel = defineAction({
  name: "delete",
  verb: "rm",
  aliases: ["cancel", "remove"],
  summary: "Cancel todos, with their parts",
  ...changing("Cancelled"),
  input: Type.Object({ ids: Ids, ...NOTE_AND_FORCE }),
  run: settingStatus("cancelled"),
});

export const park = defineAction({
  name: "park",
  summary: "Set todos aside, out of the model's sight",
  ...changing("Parked"),
  input: Type.Object({ ids: Ids, ...optional({ until: FIELD_INPUTS.until, due: textParameter() }), ...NOTE_AND_FORCE }),
  run({ backlog }, { ids, ...patch }) {
    if (patch.due && !patch.until)
      throw new TodoError("INVALID", "park needs until, not due, for the day on which it reopens.");
    return withFirst(backlog.updateMany(ids, { ...patch, status: "parked" }));
  },
});

export const restore = defineAction({
  name: "restore",
  aliases: ["reopen"],
  summary: "Reopen parked, finished or archived todos",
  ...changing("Restored"),
  input: Type.Object({ ids: Ids }),
  run: ({ backlog }, { ids }) => withFirst(backlog.restoreMany(ids)),
});

/** History shows it as `#12`. */
const ChangeNumber = countParameter({
  aliases: ["number"],
  read: (_, value) => asCount("The change's number", String(value).replace(/^#/, ""), 1),
});

export const undo = defineAction({
  name: "undo",
  summary: "Reverse your last change, or the one that history gives this number",
  operands: "[number]",
  input: Type.Object(optional({ seq: ChangeNumber })),
  picksTodos: true,
  run: ({ backlog }, { seq }) => backlog.undo({ seq }),
  text: (activity) => undoneText(activity),
});
