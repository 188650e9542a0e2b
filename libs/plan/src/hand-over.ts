import { oneLine, progressOf, type Todo, type Workplace } from "@pi-docket/domain";
import type { Plan } from "./plan";

/** What a session found on a todo that it has just started. */
export interface Started {
  todo: Todo;
  /** The plan that was left with the todo, and is now the session's. */
  plan?: Plan;
  /** Where others worked on the todo, the latest first. */
  earlier: Workplace[];
  /** A live session that still works on its own plan for the todo. */
  busy?: Workplace;
  /** The session's unfinished plan until now, when that is not this todo's. */
  previous?: Plan;
}

export interface PlanProgress {
  done: number;
  total: number;
  /** The title of a step in progress. */
  active?: string;
}

/** What other agents see of a plan. */
export function progressSummary({ steps }: Plan): PlanProgress | undefined {
  if (steps.length === 0) return undefined;
  const active = steps.find(({ status }) => status === "in_progress");
  return { ...progressOf(steps), active: active && oneLine(active.title, 200) };
}

/** The plan with its checklist's path under another root. */
export function movedPlan(plan: Plan, from: string, to: string): Plan {
  const { source } = plan;
  const rest = source?.path.startsWith(from) ? source.path.slice(from.length) : "";
  return source && /^[\\/]/.test(rest) ? { ...plan, source: { ...source, path: to + rest } } : plan;
}
