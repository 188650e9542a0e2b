import { type AddInput, FIELD_INPUTS, flagParameter, optional, textParameter, TodoError } from "@pi-docket/domain";
import { addedText } from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";
import { defineAction } from "../action";
import { todosJson } from "./parameters";

const NEW_TODO = optional({ ...FIELD_INPUTS, text: textParameter({ aliases: ["note"] }) });

const Items = Type.Array(Type.Object({ ...NEW_TODO, title: FIELD_INPUTS.title }), {
  aliases: ["todos", "tasks", "parts", "subtasks"],
  shorthand: "title",
  example: '[{"title":"…"}]',
});

/** `text` goes in the notes. */
function fieldsOf<Given extends { notes?: string; text?: string }>({ text, ...fields }: Given) {
  return text ? { ...fields, notes: [fields.notes, text].filter(Boolean).join("\n") } : fields;
}

export const add = defineAction({
  name: "add",
  aliases: ["create", "createMany"],
  summary: "Add a todo",
  operands: "[title]...",
  input: Type.Object({ ...NEW_TODO, ...optional({ items: Items, ordered: flagParameter() }) }),
  run({ backlog, host }, { items = [], ordered, ...given }) {
    // Alone, `text` is the title, as it was in armory-todo's first versions.
    const isBareText = given.title === undefined && items.length === 0;
    const { title, ...fields } = fieldsOf(isBareText ? { ...given, title: given.text, text: undefined } : given);
    if (title === undefined && items.length === 0) throw new TodoError("USAGE", "add needs a title.");
    const source = fields.source ?? host.source;
    const head: AddInput | undefined = title === undefined ? undefined : { ...fields, title, source };
    const shared = head ? { source } : { ...fields, source };
    const parts = items.map((item) => ({ ...shared, ...fieldsOf(item) }));
    const todos = backlog.addMany(parts, { under: head, ordered });
    return { todo: todos[0], todos, ready: [] };
  },
  text: ({ todos }, { backlog }) => addedText(todos, backlog.twinsOf(todos)),
  json: todosJson,
});
