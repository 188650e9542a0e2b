import { type Annotations, blockersIn, isActive, type Todo } from "@pi-docket/domain";
import { blockersOf, type Plan, type Step } from "@pi-docket/plan";

export const MARKS = { open: "○", in_progress: "⏵", blocked: "⊘", parked: "‖", done: "✓", cancelled: "✗" };

/** What a list shows of a status: the status itself, or that a blocker holds the work back. */
export type Standing = keyof typeof MARKS;
export type StepStanding = Exclude<Standing, "parked">;

export const todoStanding = (todo: Todo, annotations: Annotations): Standing =>
  isActive(todo) && blockersIn(annotations, todo).length > 0 ? "blocked" : todo.status;

export const stepStanding = (step: Step, plan: Plan): StepStanding =>
  step.status === "open" && blockersOf(step, plan).length > 0 ? "blocked" : step.status;
