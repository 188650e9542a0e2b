import { listSome, quoted } from "@pi-docket/domain";
import { withoutClosingTags } from "./inline";

/** The `todo` tool's own words, which every request pays for. `name` is what it is registered under. */
export const todoToolText = (name: string) => ({
  description:
    "Backlog shared by all sessions. add: title (≤120 chars), items, or both for a todo with parts; ordered chains items. " +
    "update: replaces fields; unset clears. ids changes several. note appends text. next claims the best ready todo. " +
    "list, finished: this repository, or project *; all adds closed; due means by then. history: by me|user|agents. " +
    "undo: your last change, or seq. Dates in words.",
  promptSnippet: "Remember work across sessions",
  promptGuidelines: [
    `Use ${name} for work to remember beyond this job; complete todos you finish. Never store secrets.`,
    `${name} prune with hard destroys: preview, and confirm only after the user agrees.`,
  ],
});

/** A line to append to a result, or nothing. */
export function ignoredLine(action: string, names: readonly string[]): string {
  if (names.length === 0) return "";
  return withoutClosingTags(`\nWarning: ignored, as ${action} does not take them: ${listSome(names, 10, quoted)}.`);
}

export const nothingToChangeText = (fields: readonly string[]): string =>
  `update needs a field to change: ${fields.join(", ")} or unset.`;

export const notAChecklistText = (planTool: string): string =>
  `This tool is the backlog. For the checklist of the job in hand, call ${planTool}.`;

export const notATodoText = (id: string, planTool: string): string =>
  `No todo has the id ${quoted(id)}. For a step, call ${planTool}.`;
