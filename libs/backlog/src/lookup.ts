import {
  type Annotations,
  asText,
  asWords,
  fold,
  type Graph,
  graphOf,
  idStarts,
  isFinished,
  listSome,
  matchPrefix,
  oneLine,
  openBlockers,
  ownerName,
  partsOf,
  progressOf,
  quoted,
  type Todo,
  TodoError,
  type UpdateInput,
  waitingAncestor,
} from "@pi-docket/domain";
import { Scope } from "@pi-docket/registry";
import type { TodoRows, Transaction, View } from "@pi-docket/storage";
import type { Context, Scene } from "./context";
import { nameWithin, scopeOf, scopeToTell } from "./scope";

export const findTodo = ({ live, archive }: View, id: string): Todo | undefined => live.get(id) ?? archive.get(id);

/** Each search passes over every todo, so after this many an index of them all is cheaper. */
const MAX_SEARCHES = 6;

export function graphOfRows(rows: View["live"]): Graph<Todo> {
  const searched = new Map<string, Todo[]>();
  let whole: Graph<Todo> | undefined;
  function referringTo(id: string): readonly Todo[] {
    if (searched.size >= MAX_SEARCHES) whole ??= graphOf(rows.all());
    if (whole) return whole.referringTo(id);
    const found = searched.get(id) ?? rows.referringTo([id]);
    searched.set(id, found);
    return found;
  }
  return { get: (id) => rows.get(id), referringTo };
}

/** The live todos, for a question about a few of them. Everything in the archive is finished, and holds nothing back. */
export const liveGraph = ({ live }: View): Graph<Todo> => graphOfRows(live);

/** The live todos, for a question about many of them. */
export const wholeGraph = ({ live }: View): Graph<Todo> => graphOf(live.all());

/** With the archived todos that live ones name. */
export const storedGraph = (view: View): Graph<Todo> => ({ ...liveGraph(view), get: (id) => findTodo(view, id) });

/** A sentence for someone who gave words of a title in place of an id, or nothing. */
function titledLike(view: View, context: Context, text: string): string {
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
    `No todo has the id ${quoted(id)}.${idPrefixes ? titledLike(view, context, id) : ""}`,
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

/** The archive, or some of it, without any todo that is live as well. */
export function archivedTodos({ live, archive }: View, among = archive.all()): Todo[] {
  if (among.length === 0) return [];
  const liveIds = new Set(live.all().map(({ id }) => id));
  return among.filter(({ id }) => !liveIds.has(id));
}

/** With a `scope`, holders are named as a model in that scope may know them. */
export function annotate(
  view: Scene,
  todos: readonly Todo[],
  { graph = wholeGraph(view), scope = new Scope() } = {},
): Annotations {
  const annotations: Annotations = { blocked: {}, waiting: {}, progress: {}, holders: {}, archived: [] };
  for (const todo of todos) {
    const parts = partsOf(todo.id, graph);
    if (parts.length > 0) annotations.progress[todo.id] = progressOf(parts);
    if (isFinished(todo)) {
      if (!graph.get(todo.id)) annotations.archived.push(todo.id);
      continue;
    }
    const actor = view.holderOf(todo);
    const name = actor && todo.ownerName && ownerName(todo);
    if (actor) annotations.holders[todo.id] = nameWithin(scope, view, { actor, name }, todo);
    const blockers = openBlockers(todo, graph);
    if (blockers.length > 0) annotations.blocked[todo.id] = blockers;
    const ancestor = waitingAncestor(todo, graph);
    if (ancestor) annotations.waiting[todo.id] = ancestor.id;
  }
  return annotations;
}

/** Stores a changed todo where it is, unless it is archived and no longer finished. */
export function putTodo(tx: Transaction, todo: Todo): Todo {
  const isArchived = !tx.live.get(todo.id) && tx.archive.get(todo.id);
  if (isArchived && isFinished(todo)) return tx.archive.put(todo);
  if (isArchived) tx.archive.remove(todo.id);
  return tx.live.put(todo);
}

export function archiveTodo(tx: Transaction, todo: Todo): Todo {
  tx.live.remove(todo.id);
  return tx.archive.put(todo);
}
