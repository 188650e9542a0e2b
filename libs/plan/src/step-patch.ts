import {
  assertLength,
  checkEvidence,
  cleanLabel,
  editSet,
  isFinished,
  joinLines,
  LIMITS,
  oneLine,
  TodoError,
} from "@pi-docket/domain";
import { numberOf, type Step, type StepStatus, tidy } from "./plan";

export const CLEARABLE_IN_STEP = ["blockedBy", "notes", "group", "owner", "activeForm", "metadata"] as const;

const MAX_TITLE = 2000;
const MAX_DETAIL = 8192;

/** What is left out stays as it is. */
export interface StepPatch {
  blockedBy?: string[];
  addBlockedBy?: string[];
  removeBlockedBy?: string[];
  id?: string;
  title?: string;
  status?: StepStatus;
  evidence?: string;
  notes?: string;
  group?: string;
  owner?: string;
  activeForm?: string;
  /** Merged key by key; `null` removes a key. */
  metadata?: Record<string, unknown>;
  unset?: (typeof CLEARABLE_IN_STEP)[number][];
}

export interface Witness {
  /** Whether another tool has run since the step entered the plan. Not asked of a person. */
  sawWork?: (step: Step | undefined) => boolean;
}

/** Whether `title` is the step's, be it whole or cut short as lists show it. */
export const isTitleOf = (step: Step, title: string): boolean =>
  title === step.title || (title.endsWith("…") && title.length > 100 && step.title.startsWith(title.slice(0, -1)));

function titleAfter(step: Step | undefined, written?: string): string {
  const title = joinLines(written ?? "");
  if (step && (!title || isTitleOf(step, title))) return step.title;
  if (!oneLine(title)) throw new TodoError("INVALID", "A new step needs a title.");
  return assertLength("title", title, MAX_TITLE, "Put the detail in notes.");
}

function mergeMetadata(current: Step["metadata"], patch: Step["metadata"]): Step["metadata"] {
  const merged = Object.fromEntries(Object.entries({ ...current, ...patch }).filter(([, value]) => value !== null));
  assertLength("metadata", JSON.stringify(merged), MAX_DETAIL);
  return merged;
}

function closing(before: Step | undefined, { title, status }: Step, evidence: string | undefined, witness: Witness) {
  if (!isFinished({ status })) return { evidence: undefined, unverified: undefined };
  if (before?.status === status && !evidence) return witness.sawWork ? {} : { unverified: undefined };
  if (status === "cancelled")
    return { evidence: assertLength("evidence", evidence ?? "", LIMITS.evidence), unverified: undefined };
  return {
    evidence: evidence && checkEvidence(evidence, title),
    unverified: witness.sawWork?.(before) === false,
  };
}

/** The step after a patch, or a new one. Checks what can be checked on one step: blockers and missing evidence are the caller's part. */
export function patchStep(before: Step | undefined, patch: StepPatch & { id: string }, witness: Witness): Step {
  const status = patch.status ?? before?.status ?? "open";
  if (before?.status === "cancelled" && (status === "in_progress" || status === "done"))
    throw new TodoError(
      "INVALID",
      `Step ${oneLine(numberOf(before) ?? before.id)} is cancelled. Set it to open before working on it.`,
    );

  const step: Step = { ...before, id: cleanLabel("id", patch.id), title: titleAfter(before, patch.title), status };
  if (step.title !== before?.title) step.plainTitle = undefined;
  for (const field of patch.unset ?? []) step[field] = undefined;
  for (const field of ["group", "owner", "activeForm"] as const)
    if (patch[field] !== undefined && patch[field] !== step[field]) step[field] = cleanLabel(field, patch[field]);
  if (patch.notes !== undefined) step.notes = assertLength("notes", patch.notes, MAX_DETAIL);
  if (patch.metadata) step.metadata = mergeMetadata(step.metadata, patch.metadata);
  step.blockedBy = editSet(patch.blockedBy ?? step.blockedBy, patch.addBlockedBy, patch.removeBlockedBy);
  return tidy({ ...step, ...closing(before, step, patch.evidence, witness) });
}
