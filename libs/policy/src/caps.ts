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

const MAX_NOTES_BYTES = 256 * 1024;

/** What an edit wrote: the text between the ends that it left alone, without the lines that it only moved. */
function writtenText(before: string, after: string): string {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const kept = new Set(before.split("\n"));
  const lines = after.slice(head, after.length - tail).split("\n");
  return lines.filter((line) => line === "" || !kept.delete(line)).join("\n");
}

/** The cap bounds what one call writes. Notes that are already stored stay, whatever their size. */
export function assertNotesFit(before: Todo | undefined, after: Todo, { health }: Config): void {
  const old = before?.notes ?? "";
  if (after.notes === old) return;
  const total = byteLength(after.notes);
  if (total <= health.maxNotesBytes) return;
  const written = byteLength(writtenText(old, after.notes));
  if (written > health.maxNotesBytes) {
    throw new TodoError(
      "LIMIT",
      `That would write ${written} bytes of notes, over the limit of ${health.maxNotesBytes}. Shorten them, or raise the limit.`,
      ["config", "set", "health.maxNotesBytes", String(Math.ceil(written / 1024) * 1024)],
    );
  }
  if (total > MAX_NOTES_BYTES && total > byteLength(old))
    throw new TodoError(
      "LIMIT",
      `The notes would grow to ${total} bytes, over the limit of 256 KB. Shorten them first.`,
    );
}
