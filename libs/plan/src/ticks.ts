import { pathText, TodoError } from "@pi-docket/domain";
import type { Checklist } from "./checklist";
import { outlineOf } from "./load";
import { lookupIn, type Plan, type Step, tidy } from "./plan";

const CHECKBOX_MARKS = { open: " ", in_progress: "/", done: "x", cancelled: " " };

export interface Saved {
  /** The plan once the marks are written. */
  plan: Plan;
  /** The new mark for each line that needs one. */
  marks: Map<number, string>;
  /** The steps that the file cannot show: added since it was loaded, or cancelled. */
  unsaved: Step[];
}

const tickFor = ({ status }: Step) => (status === "cancelled" ? "open" : status);

/** How many ticks the checklist's file lacks. */
export const unsavedTicks = ({ source, steps }: Plan): number =>
  source ? steps.filter((step) => step.tick && step.tick !== tickFor(step)).length : 0;

/** What saving the plan to its checklist would write. A tick that was changed only in the file stays. */
export function ticksToSave(plan: Plan, checklist: Checklist): Saved {
  const path = pathText(plan.source?.path ?? "");
  if (!checklist.hasCheckboxes && checklist.items.length > 0) {
    throw new TodoError("INVALID", `${path} has no checkboxes to tick. Start each of its bullets with [ ], then save.`);
  }
  if (plan.source?.outline !== outlineOf(checklist)) {
    throw new TodoError(
      "STALE",
      `The steps in ${path} have changed. Load it again, which keeps the progress, then save.`,
    );
  }
  const marks = new Map<number, string>();
  const ticks = new Map<string, Step["status"]>();
  for (const { id, line, status: inFile } of checklist.items) {
    const step = lookupIn(plan.steps)(id);
    const tick = step && tickFor(step);
    if (!tick || tick === step?.tick) continue;
    ticks.set(id, tick);
    if (tick !== inFile) marks.set(line, CHECKBOX_MARKS[tick]);
  }
  const steps = plan.steps.map((step) => (ticks.has(step.id) ? tidy({ ...step, tick: ticks.get(step.id) }) : step));
  return {
    plan: { ...plan, steps },
    marks,
    unsaved: steps.filter(({ tick, status }) => !tick || status === "cancelled"),
  };
}

/** The text with new marks in the checkboxes on some lines. */
export function withMarks(text: string, marks: Saved["marks"]): string {
  const mark = (line: string, index: number) =>
    marks.has(index + 1) ? line.replace(/\[[^[\]]*\]/, `[${marks.get(index + 1)}]`) : line;
  return text
    .split(/(?<=\n|\r(?!\n))/)
    .map(mark)
    .join("");
}
