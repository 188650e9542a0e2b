// From what a caller wrote for an id to the todo that it means.
import {
  asText,
  asWords,
  fold,
  idStarts,
  isFinished,
  listSome,
  matchPrefix,
  oneLine,
  quoted,
  type Todo,
  TodoError,
  type UpdateInput,
} from "@pi-docket/domain";
import type { TodoRows, View } from "@pi-docket/storage";
import { findTodo } from "./boxes";
import type { Context } from "./context";
import { scopeOf, scopeToTell } from "./scope";

/** A sentence for someone who gave words of a title in place of an id, or nothing. */
function titleHint(view: View, context: Context, text: string): string {
  const words = fold(text);
  const todos = scopeOf(view, context)
    .keep(view.live.all())
    .filter((todo) => !isFinished(todo) && fold(todo.title).includes(words));
  return todos.length
    ? ` Did you mean ${listSome(todos, 3, ({ id, title }) => `${oneLine(id)} ${quoted(title)}`)}?`
    : "";
}

/** Live todos are tried first, so that a short id never costs a read of the archive when it need not. */
export function resolveTodo(view: View, reference: string, context: Context): Todo {
  const { idPrefixes } = context;
  const id = asText("id", reference ?? "").trim();
  const byPrefix = (rows: TodoRows) =>
    matchPrefix(id, rows.withIdPrefix(...idStarts(id)), (todo) => scopeToTell(view, context).redact(todo));
  const todo = findTodo(view, id) ?? (idPrefixes ? (byPrefix(view.live) ?? byPrefix(view.archive)) : undefined);
  if (todo) return todo;
  throw new TodoError(
    "NOT_FOUND",
    `No todo has the id ${quoted(id)}.${idPrefixes ? titleHint(view, context, id) : ""}`,
  );
}

export function resolveTodos(view: View, references: readonly string[], context: Context): Todo[] {
  const todos = references.map((reference) => resolveTodo(view, reference, context));
  return [...new Map(todos.map((todo) => [todo.id, todo])).values()];
}

const LINKS = ["blockedBy", "addBlockedBy", "removeBlockedBy"] as const;

/** The input with whole ids for the todos that it names. Those in `known` stand as they are, stored or not. */
export function withWholeIds<Input extends UpdateInput>(
  view: View,
  input: Input,
  context: Context,
  known: ReadonlySet<string>,
): Input {
  const wholeId = (id: string) => (known.has(id) ? id : resolveTodo(view, id, context).id);
  const whole: UpdateInput = { parent: input.parent && wholeId(input.parent) };
  for (const name of LINKS) if (input[name] !== undefined) whole[name] = asWords(name, input[name] ?? []).map(wholeId);
  return { ...input, ...whole };
}
