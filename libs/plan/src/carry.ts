import { type AddInput, splitTitle, type Todo } from "@pi-docket/domain";
import { checklistIds, type ChecklistPlace, stepTodoId } from "./checklist-ids";
import { headingOf, lookupIn, type Plan, type Step } from "./plan";

export interface Carried {
  steps: Step[];
  /** Without those that were carried before. */
  added: Todo[];
  /** Those that were carried before, and are now done or cancelled. */
  closed: Todo[];
  /** The todo that the added ones are parts of. */
  parent?: Todo;
  /** A title was given, and no new todo needed it. */
  isTitleUnused?: boolean;
}

/** Where the todos go. */
export interface Destination extends Omit<ChecklistPlace, "title"> {
  isStored(id: string): boolean;
}

/** A step from a checklist's file is the todo that importing the file gives. */
function todoIdOf(plan: Plan, step: Step, destination?: Destination): string {
  const ownId = stepTodoId(plan.key, step);
  if (!destination?.file || !step.tick) return ownId;
  const ids = checklistIds({ ...destination, title: headingOf(plan) }, step);
  return [...ids, ownId].find(destination.isStored) ?? ids[0];
}

/** A todo for steps to be parts of, named by `title` or the plan's. A checklist's is the one that importing it gives. */
export function parentFor(
  plan: Plan,
  destination: Destination,
  given?: string,
): (AddInput & { id: string }) | undefined {
  const name = given ?? plan.title;
  if (name === undefined) return undefined;
  const ids = checklistIds({ ...destination, title: headingOf(plan) });
  const isWholeFile = destination.file && name === plan.title;
  const id = isWholeFile ? (ids.find(destination.isStored) ?? ids[0]) : stepTodoId(plan.key, { id: "", title: name });
  return { id, ...splitTitle(name, "…"), source: "plan" };
}

/** Some steps as todos. A step always gets the same id, so that carrying it again, from any branch, adds nothing. */
export function todosFor(plan: Plan, steps: Step[], destination?: Destination): (AddInput & { id: string })[] {
  const idOf = (step: Step) => todoIdOf(plan, step, destination);
  return steps.map((step) => {
    const { title, notes: overflow } = splitTitle(step.title, "…");
    const facts = Object.entries({
      Plan: plan.title,
      Group: step.group,
      Owner: step.owner,
      Metadata: JSON.stringify(step.metadata),
    });
    const context = facts.flatMap(([name, value]) => (value ? `${name}: ${value}` : [])).join("\n");
    return {
      id: idOf(step),
      title,
      notes: [overflow, step.notes, context].filter(Boolean).join("\n\n"),
      source: "plan",
      blockedBy: step.blockedBy?.flatMap((id) => lookupIn(steps)(id) ?? []).map(idOf),
    };
  });
}
