import { listSome, quoted } from "@pi-docket/domain";
import { withoutClosingTags } from "./inline";

/** The `todo` tool's own words, which every request pays for. `name` is what it is registered under. */
export const todoToolText = (name: string) => ({
  description:
    "Backlog shared by all sessions. add: title (≤120 chars; detail in notes) or items. note: appends text. " +
    "next: claims the best ready todo. update: replaces fields, notes too; unset clears them; addBlockedBy, removeBlockedBy edit blockers. " +
    "list: text searches; all adds the archive. get: all adds history. Dates: ISO, tomorrow, friday, 3d.",
  promptSnippet: "Remember work across sessions",
  promptGuidelines: [
    `Use ${name} for work to remember beyond this job; complete todos you finish. Never store secrets.`,
    `${name} prune with hard destroys: preview, and confirm only after the user agrees.`,
  ],
});

/** A line to append to a result, or nothing. */
export const ignoredLine = (names: string[]): string =>
  names.length
    ? withoutClosingTags(`\nWarning: ignored, as the tool has no such parameter: ${listSome(names, 10, quoted)}.`)
    : "";

export const notAChecklistText = (planTool: string): string =>
  `This tool is the backlog. For the checklist of the job in hand, call ${planTool}.`;

export const notATodoText = (id: string, planTool: string): string =>
  `No todo has the id ${quoted(id)}. For a step, call ${planTool}.`;
