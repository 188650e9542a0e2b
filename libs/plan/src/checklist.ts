import { fold, hashText, TodoError } from "@pi-docket/domain";

export interface ChecklistItem {
  /** `<group-slug>:<item-slug>`, or the item's slug alone above the first group. Unique in its checklist. */
  id: string;
  /** The item's first paragraph on one line, as Markdown, however long. */
  title: string;
  status: "open" | "in_progress" | "done";
  /** How many checklist items it is nested in. */
  depth: number;
  group?: string;
  /** What else the item holds, such as detail bullets, as Markdown. */
  notes?: string;
  /** The line of its checkbox, from 1. */
  line: number;
  /** A marker whose meaning differs between dialects, such as `-` or `~`. Such an item is open. */
  oddMarker?: string;
}

export interface Checklist {
  title?: string;
  items: ChecklistItem[];
  /** How many items have an `oddMarker`. */
  oddMarkers: number;
  /** How many checkboxes are not items: those in code, HTML or a comment, and those that do not start a list item. */
  skipped: { inCode: number; withoutBullet: number };
}

const MAX_CHECKLIST_BYTES = 2 * 1024 * 1024;

export function assertChecklistSize(bytes: number): void {
  if (bytes > MAX_CHECKLIST_BYTES) throw new TodoError("LIMIT", "The checklist is larger than the limit of 2 MB.");
}

/** A slug that is cut ends in a hash of the whole, so that it does not depend on its neighbours. */
function slug(text: string, max: number): string {
  const words = fold(text).normalize("NFC").match(new RegExp("[\\p{L}\\p{N}][\\p{L}\\p{N}\\p{M}]*", "gu"));
  const letters = [...(words?.join("-") ?? "")];
  if (letters.length > 0 && letters.length <= max) return letters.join("");
  const head = letters.slice(0, max - 5).join("");
  const hash = hashText(words?.join("-") ?? text).toString(36);
  return [head.replace(/-$/, ""), hash.slice(-4)].filter(Boolean).join("-");
}

/** Gives each item of one checklist its id. A repeat gets `-2`, `-3` and so on. */
export function createItemIds(): (title: string, group?: string) => string {
  const repeats = new Map<string, number>();
  const prefixes = new Map<string | undefined, string>([[undefined, ""]]);
  return (title, group) => {
    if (!prefixes.has(group)) prefixes.set(group, `${slug(group ?? "", 32)}:`);
    const stem = prefixes.get(group) + slug(title, 48);
    let [id, count] = [stem, repeats.get(stem) ?? 1];
    while (repeats.has(id)) id = `${stem}-${++count}`;
    repeats.set(id, 1).set(stem, count);
    return id;
  };
}
