import { type AddInput, splitTitle, type Todo } from "@pi-docket/domain";
import { checklistIds, checklistOrigin, type ChecklistPlace, stepTodoId } from "./checklist-ids";
import type { FindByOrigin } from "./former-origins";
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
  findByOrigin: FindByOrigin;
}

type Identity = { id: string; origin?: string };

/** A step of a checklist's file, or with none the whole, is the todo that importing the file gives. */
function asImported(plan: Plan, destination: Destination, step?: Step): Identity {
  const place = { ...destination, title: headingOf(plan) };
  const origin = checklistOrigin(place, step);
  const ids = checklistIds(place, step);
  const known = step ? [...ids, stepTodoId(plan.key, step)] : ids;
  return { id: known.find(destination.isStored) ?? destination.findByOrigin(origin, place.file) ?? ids[0], origin };
}

const identityOf = (plan: Plan, step: Step, destination?: Destination): Identity =>
  destination?.file && step.tick ? asImported(plan, destination, step) : { id: stepTodoId(plan.key, step) };

/** A todo for steps to be parts of, named by `title` or the plan's. A checklist's is the one that importing it gives. */
export function parentFor(plan: Plan, destination: Destination, given?: string): (AddInput & Identity) | undefined {
  const name = given ?? plan.title;
  if (name === undefined) return undefined;
  const isOwnTitle = name === plan.title;
  const identity =
    destination.file && isOwnTitle
      ? asImported(plan, destination)
      : { id: stepTodoId(plan.key, { id: "", title: name }) };
  return { ...identity, ...splitTitle(isOwnTitle ? (plan.plainTitle ?? name) : name, "…"), source: "plan" };
}

/** Some steps as todos. A step always gets the same id, so that carrying it again, from any branch, adds nothing. */
export function todosFor(plan: Plan, steps: Step[], destination?: Destination): (AddInput & Identity)[] {
  const idOf = (step: Step) => identityOf(plan, step, destination).id;
  return steps.map((step) => {
    const { title, notes: overflow } = splitTitle(step.plainTitle ?? step.title, "…");
    const withLinks = step.plainTitle && step.title.includes("](") && step.title;
    const facts = Object.entries({
      Plan: plan.title,
      Group: step.group,
      Owner: step.owner,
      Metadata: JSON.stringify(step.metadata),
    });
    const context = facts.flatMap(([name, value]) => (value ? `${name}: ${value}` : [])).join("\n");
    return {
      ...identityOf(plan, step, destination),
      title,
      notes: [overflow, withLinks, step.notes, context].filter(Boolean).join("\n\n"),
      source: "plan",
      blockedBy: step.blockedBy?.flatMap((id) => lookupIn(steps)(id) ?? []).map(idOf),
    };
  });
}
