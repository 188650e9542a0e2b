import { fold, isLongerThan, oneLine, shortHash, TodoError } from "@pi-docket/domain";

export interface ChecklistItem {
  /** `<group-slug>:<item-slug>`, or the item's slug alone above the first group. Unique in its checklist. */
  id: string;
  /** The item's first paragraph on one line, as Markdown, however long. */
  title: string;
  /** The title without emphasis or backticks, and with each link as its text. */
  plainTitle: string;
  status: "open" | "in_progress" | "done";
  /** How many checklist items it is nested in. */
  depth: number;
  group?: string;
  /** What else the item holds, such as detail bullets, as Markdown. */
  notes?: string;
  /** The line on which it starts, from 1. */
  line: number;
  /** A marker whose meaning differs between dialects, such as `-` or `~`. Such an item is open. */
  oddMarker?: string;
}

export interface Checklist {
  title?: string;
  plainTitle?: string;
  /** With no checkbox in the list, each of its plain bullets is an open item. */
  hasCheckboxes: boolean;
  items: ChecklistItem[];
  /** How many items have an `oddMarker`. */
  oddMarkers: number;
  skipped: {
    /** Checkboxes in code, HTML or a comment. */
    inCode: number;
    /** Checkboxes that do not start a list item. */
    withoutBullet: number;
    /** Bullets with no checkbox that stand among checkboxes, and are not an item's detail. */
    plainBullets: number;
  };
}

const MAX_CHECKLIST_BYTES = 2 * 1024 * 1024;

export function assertChecklistSize(bytes: number): void {
  if (bytes > MAX_CHECKLIST_BYTES) throw new TodoError("LIMIT", "The checklist is larger than the limit of 2 MB.");
}

const LONGEST_HEADING = 200;

/** Every step and todo under a heading repeats it, so a long one is cut. */
export const shortHeading = (heading: string | undefined): string | undefined =>
  heading && isLongerThan(heading, LONGEST_HEADING) ? oneLine(heading, LONGEST_HEADING) : heading;

/** A slug that is cut ends in a hash of the whole, so that it does not depend on its neighbours. */
function slug(text: string, max: number): string {
  // Normalizing takes quadratic time in a run of combining marks, and no script has runs this long.
  const bounded = text.replace(new RegExp("(\\p{M}{30})\\p{M}+", "gu"), "$1");
  const words = fold(bounded).normalize("NFC").match(new RegExp("[\\p{L}\\p{N}][\\p{L}\\p{N}\\p{M}]*", "gu"));
  const letters = [...(words?.join("-") ?? "")];
  if (letters.length > 0 && letters.length <= max) return letters.join("");
  const head = letters.slice(0, max - 5).join("");
  const hash = shortHash(words?.join("-") ?? text);
  return [head.replace(/-$/, ""), hash.slice(-4)].filter(Boolean).join("-");
}

/** Gives each item of one checklist its id. A repeat gets `-2`, `-3` and so on. */
export function createItemIds(): (title: string, group?: string) => string {
  const repeats = new Map<string, number>();
  const prefixes = new Map<string | undefined, string>([[undefined, ""]]);
  return (title, group) => {
    if (!prefixes.has(group)) prefixes.set(group, `${slug(group ?? "", 32)}:`);
    const stem = prefixes.get(group) + slug(title, 48);
    let id = stem;
    let count = repeats.get(stem) ?? 1;
    while (repeats.has(id)) {
      count += 1;
      id = `${stem}-${count}`;
    }
    repeats.set(id, 1).set(stem, count);
    return id;
  };
}
