import { byteLength, joinLines, printable } from "@pi-docket/domain";
import MarkdownIt, { type Token } from "markdown-it";
import { assertChecklistSize, type Checklist, type ChecklistItem, createItemIds } from "./checklist";
import { splitFrontMatter } from "./front-matter";

export type { Checklist, ChecklistItem };

// Any sign is a marker, but no letter except x: "[P]" is a label. Kiro puts "*" after an optional task's box.
const CHECKBOX = /^\[ *([xX]|[^\p{L}\p{N}\s[\]])?\ufe0f? *\](?![([:])(?:\\?\*(?=\s))?/u;
const LOOKS_LIKE_AN_ITEM = /^[\s>|*+•–—-]*(?:<!--[\s*+-]*|\d+[.)]\s*)?\[[ xX/~-]\](?![([:])\s*\S/;
const CODE_BLOCKS = ["fence", "code_block", "html_block"];

const statusOf = (marker: string): ChecklistItem["status"] =>
  /[xX✓✔✅]/.test(marker) ? "done" : marker === "/" ? "in_progress" : "open";

/** One line without its comments. What looks like a comment in a code span stays. */
const plainLine = (text: string) =>
  joinLines(text.replace(/`+[^`]*`+| ?<!--[^]*?(-->|$)/g, (match, closed?: string) => (closed ? "" : match)));

/** The block structure alone: titles stay Markdown, and "[x]: text" is no link definition. */
const blocksOf = (text: string): Token[] =>
  new MarkdownIt({ html: true }).disable(["inline", "text_join", "reference"]).parse(text, {});

function readItem(paragraph: string): Pick<ChecklistItem, "title" | "status" | "oddMarker"> | undefined {
  const [box, marker = ""] = CHECKBOX.exec(paragraph) ?? [];
  if (!box) return undefined;
  const lines = paragraph.slice(box.length).split("\n");
  const stray = lines.findIndex((line, index) => index > 0 && LOOKS_LIKE_AN_ITEM.test(line));
  const title = plainLine(lines.slice(0, stray < 0 ? undefined : stray).join("\n"));
  const status = statusOf(marker);
  return title ? { title, status, ...(marker && status === "open" && { oddMarker: marker }) } : undefined;
}

function countSkipped(lines: string[], blocks: Token[], items: ChecklistItem[]): Checklist["skipped"] {
  const taken = new Set(items.map(({ line }) => line - 1));
  const count = (from = 0, to = lines.length) =>
    lines.slice(from, to).filter((line, index) => !taken.has(from + index) && LOOKS_LIKE_AN_ITEM.test(line)).length;
  const inCode = blocks.reduce(
    (sum, { type, map }) => sum + (map && CODE_BLOCKS.includes(type) ? count(...map) : 0),
    0,
  );
  return { inCode, withoutBullet: count() - inCode };
}

/** Reads a Markdown checklist. The title is the first `#` heading, or else the front matter's. Refuses more than 2 MB. */
export function parseChecklist(text: string): Checklist {
  assertChecklistSize(byteLength(text));
  const source = text
    .replace(/^\ufeff/, "")
    // Breaks that end no line in Markdown, and spaces that would hide a bullet.
    .replace(/[\v\f\x85\u2028\u2029\u00a0\u202f\u3000]/g, " ");
  const { body, title: declaredTitle } = splitFrontMatter(printable(source));
  const lines = body.split("\n");
  const blocks = blocksOf(body);
  const nextId = createItemIds();
  const items: ChecklistItem[] = [];
  const enclosing: { item: ChecklistItem; level: number; indent: RegExp }[] = [];
  let title: string | undefined;
  let group: string | undefined;

  for (const [index, { type, level, map, content }] of blocks.entries()) {
    if (type === "list_item_close" && enclosing.at(-1)?.level === level) enclosing.pop();
    if (!map || !["inline", "fence", "code_block"].includes(type)) continue;
    const [opener, container] = type === "inline" ? [blocks[index - 1], blocks[index - 2]] : [];
    const found = container?.type === "list_item_open" && readItem(content);
    const parent = enclosing.at(-1);
    if (found) {
      const place = { depth: enclosing.length, ...(group && { group }), line: map[0] + 1 };
      const item = { id: nextId(found.title, group), ...found, ...place };
      items.push(item);
      const indent = new RegExp(`^[\\s>]{0,${lines[map[0]]?.indexOf("[")}}`);
      enclosing.push({ item, level: container.level, indent });
    } else if (parent) {
      const detail = lines.slice(...map).map((line) => line.replace(parent.indent, "").trimEnd());
      parent.item.notes = (parent.item.notes ? `${parent.item.notes}\n` : "") + detail.join("\n");
    } else if (opener?.type === "heading_open" && opener.level === 0) {
      const heading = plainLine(content) || undefined;
      [title, group] = opener.tag === "h1" && !title ? [heading, undefined] : [title, heading];
    }
  }
  return {
    title: title ?? declaredTitle,
    items,
    oddMarkers: items.filter((item) => item.oddMarker).length,
    skipped: countSkipped(lines, blocks, items),
  };
}
