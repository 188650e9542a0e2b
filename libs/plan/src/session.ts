/** As much of a pi session entry as the plan reads. */
export interface SessionEntry {
  type: string;
  id?: string;
  timestamp?: string;
  customType?: string;
  data?: unknown;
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

/** What a tool result or a hidden message told the model about the plan. */
export interface PlanTold {
  revision: number;
  /** Present when only a change was told: the revision that it changed. */
  since?: number;
}

/** The last revision that a reader of all this has the whole of. */
export function knownRevision(history: readonly PlanTold[]): number | undefined {
  let known: number | undefined;
  for (const told of history) {
    const followsOn = (told?.since ?? known) === known;
    if (followsOn) known = told?.revision;
  }
  return known;
}
