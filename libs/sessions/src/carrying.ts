import { addTodos, type Context, findTodo, placeOf, todosOfProject } from "@pi-docket/backlog";
import { isFinished, type Todo } from "@pi-docket/domain";
import {
  type Carried,
  createOriginFinder,
  type Destination,
  parentFor,
  type Plan,
  type Step,
  todosFor,
  updateSteps,
} from "@pi-docket/plan";

interface Parent {
  /** The todo that the plan belongs to. */
  todo?: Todo;
  /** For a new todo, when the plan belongs to none. By default the plan's. */
  title?: string;
}

/** Adds the steps to the backlog, as parts of one todo. With no todo and no title, they stand alone. */
export function carrySteps(context: Context, plan: Plan, steps: Step[], { todo, title }: Parent): Carried {
  const stored = (id: string) => context.store.read((view) => findTodo(view, id));
  const project = context.project ?? "";
  const inProject = plan.source ? context.store.read((view) => todosOfProject(view, project)) : [];
  const destination: Destination = {
    project,
    file: plan.source && placeOf(context, plan.source.path),
    isStored: (id) => stored(id) !== undefined,
    findByOrigin: createOriginFinder(project, inProject),
  };
  const todos = todosFor(plan, steps, destination);
  const hasNew = todos.some(({ id }) => !destination.isStored(id));
  const under = hasNew ? (todo ?? parentFor(plan, destination, title)) : undefined;
  const added = addTodos(context, todos, { op: "carry", under });
  return {
    steps,
    added: added.filter(({ id }) => id !== under?.id),
    closed: todos.flatMap(({ id }) => stored(id) ?? []).filter(isFinished),
    parent: under && stored(under.id),
    isTitleUnused: Boolean(title && (todo || !hasNew)),
  };
}

/** Whether an undo has taken a carry's todos out of the store again. */
export function isUndone({ store }: Context, { added: [first] }: Carried): boolean {
  return first !== undefined && store.read((view) => !findTodo(view, first.id) && !view.destroyedIds().has(first.id));
}

/** A carry, with the plan as it found and left it. */
export interface Carry {
  carried: Carried;
  before: Plan;
  after: Plan;
}

/** The plan with a carry's steps again. If it has changed since, they are added at its end. */
export function withStepsBack(plan: Plan, { carried, before, after }: Carry): Plan {
  if (plan.steps === after.steps) return before;
  const patches = carried.steps.map(({ id, status, blockedBy, ...fields }) => fields);
  return updateSteps(plan, patches, { newKey: crypto.randomUUID(), needsEvidence: false }).plan;
}
