import { asText, listParameter, optional, textParameter, unsetParameter, wordParameter } from "@pi-docket/domain";
import { CLEARABLE_IN_STEP, STEP_STATUSES } from "@pi-docket/plan";
import * as Type from "@sinclair/typebox";

export const STEPS_EXAMPLE = '[{"title":"Add a test"},{"id":"1","status":"in_progress"}]';

const trimmed = (name: string, value: unknown) => asText(name, value).trim();

/** An id may be written like `#2`. */
const StepId = textParameter({
  aliases: ["taskId", "stepId"],
  read: (name, value) => trimmed(name, value).replace(/^#(?=\d+$)/, ""),
});

export const stepIds = (description?: string, aliases?: string[]) =>
  listParameter({ description, aliases, valueName: "ids" }, StepId);

const text = (description: string, aliases?: string[]) => textParameter({ description, aliases, read: trimmed });

/** What a caller can set on a step. */
export const STEP_FIELDS = optional({
  title: text("The title", ["subject", "content", "text", "name", "step", "task"]),
  status: wordParameter(STEP_STATUSES, {
    description: "open, in_progress, done or cancelled",
    aliases: ["state"],
    valueName: "status",
  }),
  blockedBy: stepIds("The steps that must finish first; replaces the set", ["dependsOn", "dependencies"]),
  evidence: text("What was checked"),
  notes: text("The notes", ["description", "note", "details"]),
  group: text("The group that it is listed in"),
  owner: text("Who does it"),
  activeForm: text("What the widget shows while it is in progress"),
  metadata: Type.Unsafe<Record<string, unknown>>({
    type: "object",
    description: "JSON to merge in, key by key",
    valueName: "json",
  }),
});

export const STEP_EDITS = optional({
  addBlockedBy: stepIds("Blockers to add"),
  removeBlockedBy: stepIds("Blockers to drop"),
  unset: unsetParameter(CLEARABLE_IN_STEP),
});

export const StepInput = Type.Object({ id: Type.Optional(StepId), ...STEP_FIELDS, ...STEP_EDITS });

/** `shorthand` is the field that bare text in the list gives. */
export const stepList = (shorthand: "title" | "id") =>
  Type.Optional(
    Type.Array(StepInput, { aliases: ["todos", "tasks", "items", "todoList"], shorthand, example: STEPS_EXAMPLE }),
  );
