import { isObject } from "@pi-docket/domain";

/** As much of a pi session entry as the plan reads. */
export interface SessionEntry {
  type: string;
  id?: string;
  timestamp?: string;
  customType?: string;
  data?: unknown;
  details?: unknown;
  message?: {
    role: string;
    content?: unknown;
    stopReason?: string;
    toolName?: string;
    isError?: boolean;
    details?: unknown;
    nestedCalls?: { calls: readonly { name: string }[] };
  };
}

/** Tools that keep lists or only call other tools: running them checks nothing. */
export const isWork = (tool: string): boolean => !/^(?:(?:docket[_-])?(?:plan|todo)|codemode)$/.test(tool);

/** How many tools did work in an entry, those called from a script included. */
export function workIn({ message }: SessionEntry): number {
  if (message?.role !== "toolResult") return 0;
  return [message.toolName ?? "", ...(message.nestedCalls?.calls ?? []).map(({ name }) => name)].filter(isWork).length;
}

/** What a tool result or a hidden message told the model about the plan. It is kept in their details, under `plan`. */
export interface PlanTold {
  revision: number;
  /** Present when only a change was told: the revision that it changed. */
  since?: number;
  reminder?: "stale" | "nudge";
}

export function toldIn(entry: SessionEntry): PlanTold | undefined {
  const details = entry.message?.details ?? entry.details;
  const told = isObject(details) ? details.plan : undefined;
  return isObject(told) && typeof told.revision === "number" ? (told as unknown as PlanTold) : undefined;
}

/** The last revision that a reader of `entries` has the whole of. */
export function knownRevision(entries: readonly SessionEntry[]): number | undefined {
  let known: number | undefined;
  for (const entry of entries) {
    const told = toldIn(entry);
    if (told && (told.since === undefined || told.since === known)) known = told.revision;
  }
  return known;
}
