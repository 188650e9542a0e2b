import { TodoError } from "./errors";
import { fold, quoted } from "./text";

export const STATUSES = ["open", "in_progress", "parked", "done", "cancelled"] as const;
export type Status = (typeof STATUSES)[number];

export const PRIORITIES = ["low", "med", "high", "critical"] as const;
export type Priority = (typeof PRIORITIES)[number];

export const isActive = ({ status }: { status: Status }): boolean => status === "open" || status === "in_progress";
export const isFinished = ({ status }: { status: Status }): boolean => status === "done" || status === "cancelled";

/** What other tools, and people, call our words. */
const SYNONYMS: Record<string, string[]> = {
  open: ["pending", "not_started", "todo", "to_do", "new"],
  in_progress: ["started", "doing", "wip"],
  parked: ["deferred", "waiting", "on_hold", "paused"],
  done: ["completed", "complete", "finished", "closed", "resolved"],
  cancelled: ["canceled", "deleted", "dropped", "skipped"],
  low: ["l", "minor", "p3", "p4"],
  med: ["m", "medium", "normal", "p2"],
  high: ["h", "major", "p1"],
  critical: ["urgent", "highest", "p0"],
};

/** Longer text is no keyword, and is not worth folding. */
const MAX_KEYWORD = 100;

/** A keyword as people type it, in the form in which it is compared. */
export const asKeyword = (text: string): string =>
  fold(text)
    .trim()
    .replace(/\.$/, "")
    .replace(/[\s-]+/g, "_");

/** The allowed word that `value` means, in any case or in another tool's spelling. */
export function findWord<Word extends string>(value: unknown, allowed: readonly Word[]): Word | undefined {
  if (typeof value !== "string" || value.trim().length > MAX_KEYWORD) return undefined;
  const key = asKeyword(value);
  const isSpelling = (word: string) => word.toLowerCase().replaceAll("_", "") === key.replaceAll("_", "");
  return allowed.find((word) => isSpelling(word) || SYNONYMS[word]?.includes(key));
}

/** Like `findWord`, but refuses an unknown word and lists the allowed ones. */
export function parseWord<Word extends string>(field: string, value: unknown, allowed: readonly Word[]): Word {
  const word = findWord(value, allowed);
  if (word) return word;
  throw new TodoError("INVALID", `Unknown ${field} ${quoted(value)}. Use one of: ${allowed.join(", ")}.`);
}
