import { type AddInput, createTodo, idFromNumber, oneLine, quoted, type Todo, TodoError } from "@pi-docket/domain";
import { findTodo } from "./boxes";
import { change, type Context, type Work } from "./context";
import { withWholeIds } from "./resolving";
import { save } from "./saving";

/** With an `id` of its own, a todo is added once however often it is given, and others in its batch can name it. */
export type NewTodo = AddInput & { id?: string; origin?: string };

export interface AddOptions {
  /** A todo to add first, of which the others are the parts. */
  under?: NewTodo;
  /** Blocks each todo by the one before. */
  ordered?: boolean;
  /** What history calls the change. */
  op?: string;
}

function givenIds(inputs: readonly NewTodo[]): Set<string> {
  const ids = new Set<string>();
  for (const { id } of inputs) {
    if (id === undefined) continue;
    if (typeof id !== "string" || id === "" || id !== oneLine(id))
      throw new TodoError("INVALID", `An id must be one short line of text, not ${quoted(id)}.`);
    if (ids.has(id)) throw new TodoError("INVALID", `Two todos have the id ${quoted(id)}.`);
    ids.add(id);
  }
  return ids;
}

function unusedId({ tx }: Work): string {
  for (;;) {
    const id = idFromNumber(Math.floor(Math.random() * 2 ** 40));
    if (!findTodo(tx, id)) return id;
  }
}

/** Stored at once, so that no later input can draw the same id. A part's project is by default its parent's. */
function create(work: Work, input: NewTodo, batchIds: ReadonlySet<string>): Todo {
  const { view, context } = work;
  const whole = withWholeIds(view, input, context, batchIds);
  const parent = whole.parent ? findTodo(view, whole.parent) : undefined;
  const project = input.project ?? parent?.project ?? context.project;
  const todo = createTodo(input.id ?? unusedId(work), { ...whole, project }, work);
  return work.tx.live.put({ ...todo, ...(input.origin && { origin: input.origin }) });
}

/** Adds all of the todos or none, and returns those added. An input whose `id` is already stored is passed over. */
export function addTodos(context: Context, inputs: readonly NewTodo[], options: AddOptions = {}): Todo[] {
  const { under, ordered, op = "add" } = options;
  const batchIds = givenIds(under ? [under, ...inputs] : inputs);
  return change(context, op, (work) => {
    const added: Todo[] = [];
    function add(input: NewTodo): string {
      if (input.id !== undefined && findTodo(work.tx, input.id)) return input.id;
      const todo = create(work, input, batchIds);
      added.push(todo);
      return todo.id;
    }
    const parent = under && add(under);
    let previous: string | undefined;
    for (const input of inputs) {
      const addBlockedBy = ordered && previous ? [previous] : undefined;
      previous = add({ ...input, parent: input.parent ?? parent, ...(addBlockedBy && { addBlockedBy }) });
    }
    save(
      work,
      added.map((after) => ({ after })),
    );
    return added;
  });
}
