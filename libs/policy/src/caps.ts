import {
  byteLength,
  type Config,
  isActive,
  operands,
  type Project,
  quoted,
  type Todo,
  TodoError,
} from "@pi-docket/domain";

/** A cap applies to a new active todo and to one that moves in. Un-parking, reopening and restoring are exempt. */
export const entersProject = (before: Todo | undefined, after: Todo): boolean =>
  isActive(after) && after.project !== before?.project;

/** Refuses `entering` more todos when the project's other open todos leave no room for them. */
export function assertRoom({ name, maxOpen }: Project, open: number, entering: number): void {
  if (maxOpen === null || open + entering <= maxOpen) return;
  throw new TodoError(
    "CAP",
    `Project ${quoted(name)} has ${open} open and a cap of ${maxOpen}, so ${entering} more will not fit. Finish or park some, or raise the cap.`,
    ["projects", "cap", ...operands(name, String(open + entering))],
  );
}

/** Refuses notes that are being written and are too large. Notes that are already stored stay, whatever their size. */
export function assertNotesFit(before: Todo | undefined, after: Todo, { health }: Config): void {
  if (after.notes === before?.notes) return;
  const bytes = byteLength(after.notes);
  if (bytes <= health.maxNotesBytes) return;
  throw new TodoError(
    "LIMIT",
    `The notes would take ${bytes} bytes, over the limit of ${health.maxNotesBytes}. Shorten them, or raise the limit.`,
    ["config", "set", "health.maxNotesBytes", String(Math.ceil(bytes / 1024) * 1024)],
  );
}
