import { type AddInput, idFromOrigin, splitTitle, type Todo } from "@pi-docket/domain";
import { lookupIn, type Plan, type Step } from "./plan";

export interface Carried {
  steps: Step[];
  /** Without those that were carried before. */
  added: Todo[];
  /** Those that were carried before, and are now done or cancelled. */
  closed: Todo[];
}

/** Some steps as todos. A step always gets the same id, so that carrying it again, from any branch, adds nothing. */
export function todosFor(plan: Plan, steps: Step[]): (AddInput & { id: string })[] {
  const idOf = ({ id, title }: Step) => idFromOrigin(JSON.stringify(["plan", plan.key, id, title]));
  return steps.map((step) => {
    const { title, notes: overflow } = splitTitle(step.title);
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
