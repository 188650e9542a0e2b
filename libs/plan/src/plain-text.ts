import { joinLines, printable } from "@pi-docket/domain";
import MarkdownIt, { type Token } from "markdown-it";

/** Nobody marks up a title this long, and parsing one takes hundreds of bytes for each character. */
const LONGEST_PARSED = 5000;

const isEmphasis = ({ tag }: Token) => tag === "em" || tag === "strong";

/** The marks that only look like emphasis, because they touch a name: `__init__.py`, `2*3*4`, a glob. */
function literalMarks(tokens: Token[]): Set<Token> {
  const literal = new Set<Token>();
  const opened: { token: Token; touchesName: boolean }[] = [];
  const textAt = (index: number) => (tokens[index]?.type === "text" ? tokens[index].content : "");
  for (const [index, token] of tokens.entries()) {
    if (!isEmphasis(token)) continue;
    if (token.nesting > 0) {
      opened.push({ token, touchesName: /[\w/]/.test(textAt(index - 1).slice(-1)) });
      continue;
    }
    const opener = opened.pop();
    if (opener && (opener.touchesName || /^\.?\w/.test(textAt(index + 1)))) literal.add(opener.token).add(token);
  }
  return literal;
}

/** Makes a function that gives one line of Markdown without emphasis or backticks, and its links as their text. */
export function createPlainText(): (markdown: string) => string {
  // Struck-out words keep their tildes, since without them they would say the opposite.
  const parser = new MarkdownIt({ maxNesting: 10 }).disable("strikethrough");
  return (markdown) => {
    if (markdown.length > LONGEST_PARSED || !/[*_`[<&\\]/.test(markdown)) return markdown;
    const tokens = parser.parseInline(markdown, {})[0]?.children ?? [];
    const literal = literalMarks(tokens);
    const text = tokens.map((token) => (literal.has(token) ? token.markup : token.content)).join("");
    return joinLines(printable(text)) || markdown;
  };
}
