import { join } from "node:path";
import { TodoError } from "@pi-docket/domain";
import {
  type Checklist,
  hasWorkLeft,
  type Plan,
  planFromWidgetState,
  type Saved,
  ticksToSave,
  withMarks,
} from "@pi-docket/plan";
import { decodeText, parseJson, readFile } from "@pi-docket/storage";
import { readChecklistFile, rewriteChecklistFile } from "./checklist-file";
import type { PlanShelf } from "./plan-shelf";

export type ParseChecklist = (text: string) => Checklist;

/** The Markdown parser takes longer to load than the rest of Docket. */
export const loadParser = async (): Promise<ParseChecklist> =>
  (await import("@pi-docket/plan/markdown")).parseChecklist;

export const checklistText = (path: string): string => decodeText(readChecklistFile(path), path);

/** Writes the plan's ticks to the checklist that it came from. */
export function saveTicks(plan: Plan, parse: ParseChecklist): Saved & { path: string } {
  const path = plan.source?.path;
  if (!path)
    throw new TodoError("INVALID", "The plan was not loaded from a file, so there is nowhere to save its ticks.");
  const bytes = readChecklistFile(path);
  const text = decodeText(bytes, path);
  // Such as UTF-16 with no byte-order mark, in which a tick is not one byte.
  if (text.includes("\0")) throw new TodoError("INVALID", `${path} is not plain text. Save it as UTF-8 and try again.`);
  const saved = ticksToSave(plan, parse(text));
  if (saved.marks.size > 0) rewriteChecklistFile(path, bytes, (raw) => withMarks(raw, saved.marks));
  return { ...saved, path };
}

/** The unfinished plan that todo-widget left in a project. Its file stays as it is, and is taken up only once. */
export function takeWidgetPlan(cwd: string, shelf: PlanShelf): Plan | undefined {
  const path = join(cwd, ".pi", "todo-widget-state.json");
  const bytes = readFile(path)?.bytes;
  if (!bytes || !shelf.isFirstSight(bytes.toString())) return undefined;
  try {
    const plan = planFromWidgetState(parseJson(decodeText(bytes, path)), path);
    return hasWorkLeft(plan) ? plan : undefined;
  } catch (error) {
    throw error instanceof SyntaxError ? new TodoError("INVALID", `Could not read ${path}: ${error.message}.`) : error;
  }
}
