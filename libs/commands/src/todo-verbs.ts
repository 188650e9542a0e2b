// Every action on the backlog is a verb. These few need more from a command line than their action says.
import { type Action, type Arguments, editNotes, TODO_ACTIONS } from "@pi-docket/actions";
import { flagParameter, quoted, TodoError } from "@pi-docket/domain";
import * as Type from "@sinclair/typebox";
import { textOf, valuesOf } from "./grammar";
import { withHelp } from "./help";
import { readText, withEditor } from "./typing";
import { type Terminal, usageError, type Verb, type VerbTable } from "./verb";

const Edit = Type.Optional(flagParameter("Write the notes in your editor", { short: "e" }));
const withEditFlag = (action: Action) => ({
  ...action,
  input: Type.Object({ ...action.input.properties, edit: Edit }),
});

const isId = (word: string) => /^td-\w+$/.test(word);

const withNotesRead = async (args: Arguments, terminal: Terminal) =>
  args.notes === "-" ? { ...args, notes: await readText(terminal) } : args;

const list: Verb = {
  ...TODO_ACTIONS.list,
  readOperands([word]) {
    if (word) throw usageError(`There is no list ${quoted(word.value)}. To look for words, use search.`, list);
    return {};
  },
};

const add: Verb = {
  ...withEditFlag(TODO_ACTIONS.add),
  async call({ edit, ...given }, { terminal, run }) {
    const args = await withNotesRead(given, terminal);
    if (!edit || args.title === undefined) return run(TODO_ACTIONS.add, args);
    return withEditor(terminal, "Notes", String(args.notes ?? ""), (notes) =>
      run(TODO_ACTIONS.add, { ...args, notes }),
    );
  },
};

const update: Verb = {
  ...withEditFlag(TODO_ACTIONS.update),
  async call({ edit, ...args }, { caller, terminal, run }) {
    const { ids, force, ...fields } = args as { ids: string[]; force?: boolean };
    const hasFields = Object.keys(fields).length > 0;
    if (hasFields && !edit) return run(TODO_ACTIONS.update, await withNotesRead(args, terminal));
    if (hasFields) throw usageError("The editor takes one todo, and no other change.", update);
    if (ids.length > 1 || !terminal.edit)
      throw usageError("Say what to change, with an option such as --title.", update);
    const { id, notes } = caller.backlog.get(ids[0] ?? "");
    return withEditor(terminal, "Notes", notes, (edited) => run(editNotes, { id, opened: notes, edited }));
  },
};

const note: Verb = {
  ...TODO_ACTIONS.note,
  /** Further ids stand alone, before one quoted text, or beside `--text`. */
  readOperands(words, flags) {
    const values = valuesOf(words);
    if (flags.text !== undefined || values.slice(1).every(isId)) return { ids: values };
    const count = values.slice(1, -1).every(isId) ? values.length - 1 : 1;
    return { ids: values.slice(0, count), text: textOf(words.slice(count)) };
  },
  async call({ ids, text }, { terminal, run }) {
    const save = (written: unknown) => run(TODO_ACTIONS.note, { ids, text: written });
    if (text && text !== "-") return save(text);
    return !text && terminal.edit ? withEditor(terminal, "Note", "", save) : save(await readText(terminal));
  },
};

/** `get` and `set` may be left out. */
const config: Verb = {
  ...TODO_ACTIONS.config,
  operands: "[key] [value]",
  input: Type.Partial(TODO_ACTIONS.setSetting.input),
  call(args, { run }) {
    if (args.value !== undefined) return run(TODO_ACTIONS.setSetting, args);
    return run(args.key === undefined ? TODO_ACTIONS.config : TODO_ACTIONS.getSetting, args);
  },
};

/** For `done <id> all tests pass` and `park <id> monday`, whose last words are read as ids. */
const hinting = (action: Action, flag: string): Verb => ({
  ...action,
  async call(args, { run }) {
    try {
      return await run(action, args);
    } catch (error) {
      const hasText = !(args.ids as string[]).slice(1).every(isId);
      if (!(error instanceof TodoError && error.code === "NOT_FOUND" && hasText)) throw error;
      throw new TodoError(error.code, `${error.advice.text} Other text goes in --${flag}.`);
    }
  },
});

/** The one table behind `/todo` and `docket`, with any verbs that only one of them has. */
export function todoVerbs(program: string, extra: readonly Verb[] = []): VerbTable {
  const complete = hinting(TODO_ACTIONS.complete, "evidence");
  const park = hinting(TODO_ACTIONS.park, "until");
  const verbs = Object.values<Verb>({ ...TODO_ACTIONS, list, add, update, note, complete, park, config });
  return withHelp(program, [...verbs, ...extra], "An id can be cut to its first 4 characters. ");
}
