import { visibleWidth } from "@earendil-works/pi-tui";
import { createColorPalette, parseAnsiSequences } from "ansi-sequence-parser";

const CELL_WIDTH = 8.4;
const CELL_HEIGHT = 19;
const BASELINE = 14;
const MARGIN = 14;
const FONT = `font-family="ui-monospace,Menlo,'DejaVu Sans Mono',Consolas,monospace" font-size="14"`;
const TERMINALS = {
  dark: { foreground: "#d6d8de", background: "#16181d" },
  light: { foreground: "#24272e", background: "#ffffff" },
};

const HALF_WIDTH = CELL_WIDTH / 2;
const HALF_HEIGHT = CELL_HEIGHT / 2;
const corner = (x, y) =>
  `m${x * HALF_WIDTH} 0q${-x * HALF_WIDTH} 0 ${-x * HALF_WIDTH} ${y * 5}v${y * (HALF_HEIGHT - 5)}`;
const UPRIGHT = `m0 ${-HALF_HEIGHT}v${CELL_HEIGHT}`;
/** Fonts leave gaps in box lines, so those are drawn: each from the middle of its cell. */
const STROKES = {
  "│": UPRIGHT,
  "├": `h${HALF_WIDTH}h${-HALF_WIDTH}${UPRIGHT}`,
  "┤": `h${-HALF_WIDTH}h${HALF_WIDTH}${UPRIGHT}`,
  "╭": corner(1, 1),
  "╮": corner(-1, 1),
  "╰": corner(1, -1),
  "╯": corner(-1, -1),
};

const palette = createColorPalette();
const round = (value) => Math.round(value * 10) / 10;
const escaped = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

function drawWord(word, x, y, { color, attributes }) {
  const span = round(visibleWidth(word) * CELL_WIDTH);
  const stroke = (path, weight = 1) => `<path d="${path}" stroke="${color}" stroke-width="${weight}" fill="none"/>`;
  if (/^[─━]/.test(word)) return stroke(`M${x} ${y + HALF_HEIGHT}h${span}`, word[0] === "━" ? 3 : 1);
  if (Object.hasOwn(STROKES, word)) return stroke(`M${round(x + HALF_WIDTH)} ${y + HALF_HEIGHT}${STROKES[word]}`);
  if (word === "⏵") return `<path d="M${x + 1} ${y + 5}l7 4.5l-7 4.5z" fill="${color}"/>`;
  const length = word.length > 1 ? ` textLength="${span}"` : "";
  return `<text x="${x}" y="${y + BASELINE}" fill="${color}"${length}${attributes}>${escaped(word)}</text>`;
}

function styleOf({ foreground, background, decorations }, terminal) {
  const ink = foreground ? palette.value(foreground) : terminal.foreground;
  const paper = background && palette.value(background);
  const isReversed = decorations.has("reverse");
  const color = isReversed ? (paper ?? terminal.background) : ink;
  const fill = isReversed ? ink : paper;
  const attributes = Object.entries({
    bold: ' font-weight="bold"',
    italic: ' font-style="italic"',
    dim: ' opacity=".6"',
    underline: ' text-decoration="underline"',
    strikethrough: ' text-decoration="line-through"',
  }).flatMap(([name, attribute]) => (decorations.has(name) ? attribute : []));
  return { color, fill, attributes: attributes.join("") };
}

/** A picture of a terminal's screen, given as text with colour codes, from `firstRow` down. */
export function screenToSvg(screen, { columns, theme, firstRow = 0 }) {
  const terminal = TERMINALS[theme];
  const shapes = [];
  let column = 0;
  let row = -firstRow;
  for (const token of parseAnsiSequences(screen.replace(/\n$/, ""))) {
    const style = styleOf(token, terminal);
    for (const [index, run] of token.value.split("\n").entries()) {
      if (index > 0) {
        column = 0;
        row += 1;
      }
      if (row < 0) continue;
      const left = (offset) => round(MARGIN + (column + offset) * CELL_WIDTH);
      const y = MARGIN + row * CELL_HEIGHT;
      const span = round(visibleWidth(run) * CELL_WIDTH + 0.4);
      if (style.fill && run)
        shapes.push(`<rect x="${left(0)}" y="${y}" width="${span}" height="${CELL_HEIGHT}" fill="${style.fill}"/>`);
      for (const { 0: word, index: start } of run.matchAll(/[!-~]+(?: [!-~]+)*|─+|━+|\S/gu))
        shapes.push(drawWord(word, left(visibleWidth(run.slice(0, start))), y, style));
      column += visibleWidth(run);
    }
  }
  const size = `width="${round(columns * CELL_WIDTH + 2 * MARGIN)}" height="${(row + 1) * CELL_HEIGHT + 2 * MARGIN}"`;
  const backdrop = `<rect ${size} rx="8" fill="${terminal.background}"/>`;
  return [`<svg xmlns="http://www.w3.org/2000/svg" ${size} ${FONT}>`, backdrop, ...shapes, "</svg>\n"].join("\n");
}
