import { byteLength, joinLines, printable } from "@pi-docket/domain";
import type { Token } from "markdown-it";
import { assertChecklistSize, type Checklist, type ChecklistItem, createItemIds, shortHeading } from "./checklist";
import { splitFrontMatter } from "./front-matter";
import { blocksOf, linesOf } from "./markdown-blocks";
import { createPlainText } from "./plain-text";

export { type Checklist, type ChecklistItem, splitFrontMatter };

// Any sign is a marker, but no letter except x: "[P]" is a label. Kiro puts "*" after an optional task's box.
const CHECKBOX = /^\[ *(?! )([xX]|[^\p{L}\p{N}\s[\]])?\ufe0f? *\](?![([:])(?:\\?\*(?=\s))?/u;
const LOOKS_LIKE_AN_ITEM = /^[\s>|*+•–—-]*(?:<!--[\s*+-]*|\d+[.)]\s*)?\[[ xX/~-]\](?![([:])\s*\S/;
/** What stands before an item's text: its indent, quote marks and bullets. */
const BULLETS = /^(?:[\s>]*(?:[-*+]|\d+[.)])(?=\s)){0,100}[\s>]*/;
const CODE_BLOCKS = ["fence", "code_block", "html_block"];

function statusOf(marker: string): ChecklistItem["status"] {
  if (/[xX✓✔✅]/.test(marker)) return "done";
  return marker === "/" ? "in_progress" : "open";
}

/** One line without its comments. What looks like a comment in a code span stays. */
const withoutComments = (text: string) =>
  joinLines(text.replace(/`+[^`]*`+| ?<!--[^]*?(-->|$)/g, (match, closed?: string) => (closed ? "" : match)));

const withoutIndent = (line: string, indent: number) =>
  (line.slice(0, indent).replace(/^[\s>]+/, "") + line.slice(indent)).trimEnd();

type Entry = Pick<ChecklistItem, "title" | "status" | "oddMarker">;

/** A paragraph on one line, up to any checkbox that lacks its bullet. */
function titleIn(paragraph: string): string {
  const lines = paragraph.split("\n");
  const stray = lines.findIndex((line, index) => index > 0 && LOOKS_LIKE_AN_ITEM.test(line));
  return withoutComments(lines.slice(0, stray < 0 ? undefined : stray).join("\n"));
}

function readCheckbox(paragraph: string): Entry | undefined {
  const [box, marker = ""] = CHECKBOX.exec(paragraph) ?? [];
  const title = box && titleIn(paragraph.slice(box.length));
  const status = statusOf(marker);
  return title ? { title, status, ...(marker && status === "open" && { oddMarker: marker }) } : undefined;
}

function readPlainBullet(paragraph: string): Entry | undefined {
  const title = !CHECKBOX.test(paragraph) && titleIn(paragraph);
  return title ? { title, status: "open" } : undefined;
}

const startsListItem = (blocks: Token[], index: number) =>
  blocks[index]?.type === "inline" && blocks[index - 2]?.type === "list_item_open";

function countStrayCheckboxes(lines: string[], blocks: Token[], items: ChecklistItem[]) {
  const taken = new Set(items.map(({ line }) => line - 1));
  const count = (from = 0, to = lines.length) =>
    lines.slice(from, to).filter((line, index) => !taken.has(from + index) && LOOKS_LIKE_AN_ITEM.test(line)).length;
  const inCode = blocks.reduce(
    (sum, { type, map }) => sum + (map && CODE_BLOCKS.includes(type) ? count(...map) : 0),
    0,
  );
  return { inCode, withoutBullet: count() - inCode };
}

/** Walks the blocks once: what starts a list item may be an item, what lies within one is its notes. */
function readBlocks(lines: string[], blocks: Token[], readEntry: typeof readCheckbox) {
  const nextId = createItemIds();
  const items: Omit<ChecklistItem, "plainTitle">[] = [];
  const enclosing: { item: (typeof items)[number]; level: number; indent: number }[] = [];
  let title: string | undefined;
  let heading: string | undefined;
  let group: string | undefined;
  let plainBullets = 0;

  for (const [index, { type, level, map, content }] of blocks.entries()) {
    if (type === "list_item_close" && enclosing.at(-1)?.level === level) enclosing.pop();
    if (!map || !["inline", "fence", "code_block", "table_open"].includes(type)) continue;
    const entry = startsListItem(blocks, index) && readEntry(content);
    const parent = enclosing.at(-1);
    const opener = blocks[index - 1];
    if (entry) {
      const place = { depth: enclosing.length, ...(group && { group }), line: map[0] + 1 };
      const item = { id: nextId(entry.title, heading), ...entry, ...place };
      items.push(item);
      enclosing.push({ item, level: level - 2, indent: BULLETS.exec(lines[map[0]] ?? "")?.[0].length ?? 0 });
    } else if (parent) {
      const detail = lines.slice(...map).map((line) => withoutIndent(line, parent.indent));
      parent.item.notes = (parent.item.notes ? `${parent.item.notes}\n` : "") + detail.join("\n");
    } else if (startsListItem(blocks, index)) {
      if (readPlainBullet(content)) plainBullets += 1;
    } else if (opener?.type === "heading_open" && opener.level === 0) {
      const text = withoutComments(content) || undefined;
      const isTitle = opener.tag === "h1" && !title;
      if (isTitle) title = text;
      heading = isTitle ? undefined : text;
      group = shortHeading(heading);
    }
  }
  return { title, items, plainBullets };
}

/** Reads a Markdown checklist. The title is the first `#` heading, or else the front matter's. Refuses more than 2 MB. */
export function parseChecklist(text: string): Checklist {
  // Counting bytes copies the text, so the length goes first.
  assertChecklistSize(text.length);
  assertChecklistSize(byteLength(text));
  const source = text
    .replace(/^\ufeff/, "")
    // Breaks that end no line in Markdown, and spaces that would hide a bullet.
    .replace(/[\v\f\x85\u2028\u2029\u00a0\u202f\u3000]/g, " ");
  const frontMatter = splitFrontMatter(printable(source));
  const lines = linesOf(frontMatter.body);
  const blocks = blocksOf(frontMatter.body);
  const hasCheckboxes = blocks.some(({ content }, index) => startsListItem(blocks, index) && CHECKBOX.test(content));
  const found = readBlocks(lines, blocks, hasCheckboxes ? readCheckbox : readPlainBullet);

  const plainText = createPlainText();
  const title = shortHeading(found.title ?? frontMatter.title);
  const items = found.items.map((item) => ({ ...item, plainTitle: plainText(item.title) }));
  return {
    title,
    plainTitle: title && plainText(title),
    hasCheckboxes,
    items,
    oddMarkers: items.filter((item) => item.oddMarker).length,
    skipped: { ...countStrayCheckboxes(lines, blocks, items), plainBullets: found.plainBullets },
  };
}
