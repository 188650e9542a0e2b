// Markdown's block structure, within limits. 2 MB of one-letter bullets, or of lines in a deep quote, would otherwise
// take gigabytes to parse.
import { TodoError } from "@pi-docket/domain";
import MarkdownIt, { type Token } from "markdown-it";

const MAX_LINES = 200_000;
const TOKENS_IN_A_LIST_ITEM = 5;
const MAX_TOKENS = 100_000 * TOKENS_IN_A_LIST_ITEM;
/** Each level of a quote keeps a record for each of its lines. */
const MAX_QUOTED_LINES = 2_000_000;

const overLimit = (limit: string) => new TodoError("LIMIT", `The checklist is over the limit of ${limit}.`);

export function linesOf(text: string): string[] {
  const lines = text.split("\n", MAX_LINES + 1);
  if (lines.length > MAX_LINES) throw overLimit("200,000 lines");
  return lines;
}

/** The blocks alone: their text stays Markdown, and "[x]: text" is no link definition. */
export function blocksOf(text: string): Token[] {
  const parser = new MarkdownIt({ html: true }).disable(["inline", "text_join", "reference"]);
  let quoteDepth = 0;
  parser.block.State = class extends parser.block.State {
    override push(type: string, tag: string, nesting: Token["nesting"]) {
      if (tag === "blockquote") quoteDepth += nesting;
      if (quoteDepth * this.lineMax > MAX_QUOTED_LINES) throw overLimit("nested quotes for a file of its length");
      if (this.tokens.length >= MAX_TOKENS) throw overLimit("about 100,000 list items or other blocks");
      return super.push(type, tag, nesting);
    }
  };
  return parser.parse(text, {});
}
