import { homedir } from "node:os";
import { sep } from "node:path";
import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import type { Input } from "@earendil-works/pi-tui";
import { oneLine, printable } from "@pi-docket/domain";
import type { PiModules } from "../pi-modules";

const RESET = "\x1b[0m";
const NO_BACKGROUND = "\x1b[49m";
const PASTE = { start: "\x1b[200~", end: "\x1b[201~" };
const MAX_PATH = 300;
const END_KEY = "\x1b[F";

/** Text in the active theme, measured in terminal columns. */
export class Look {
  constructor(
    readonly modules: PiModules,
    readonly theme: Theme,
  ) {}

  paint(color: ThemeColor, text: string): string {
    return text && this.theme.fg(color, text);
  }

  /** The parts that are not empty, with a dot between them. */
  dotted(parts: readonly (string | false | undefined)[]): string {
    return parts.filter(Boolean).join(this.paint("dim", " · "));
  }

  width(text: string): number {
    return this.modules.tui.visibleWidth(text);
  }

  widest(texts: readonly string[]): number {
    return texts.reduce((widest, text) => Math.max(widest, this.width(text)), 0);
  }

  cut(text: string, width: number): string {
    return this.width(text) <= width ? text : this.modules.tui.truncateToWidth(text, width, "…");
  }

  /** Exactly `width` columns. */
  fit(text: string, width: number, filler = (count: number) => " ".repeat(count)): string {
    const shown = this.cut(text, width);
    return shown + filler(Math.max(0, width - this.width(shown)));
  }

  alignRight(text: string, width: number): string {
    return " ".repeat(Math.max(0, width - this.width(text))) + text;
  }

  /** `left` gives way to `right`. */
  spread(left: string, right: string, width: number): string {
    return right ? `${this.fit(left, width - this.width(right) - 2)}  ${right}` : this.fit(left, width);
  }

  wrap(text: string, width: number): string[] {
    return this.modules.tui.wrapTextWithAnsi(text, width);
  }

  /** A line of a list: `draw` gets the columns beside the cursor's pointer. */
  item(draw: (width: number) => string, width: number, hasCursor: boolean): string {
    const line = this.fit(draw(width - 3), width - 2);
    if (!hasCursor) return `  ${line}`;
    const background = this.theme.getBgAnsi("selectedBg");
    // The system theme has none when the terminal does not report its colours.
    if (background === NO_BACKGROUND)
      return this.theme.style(`› ${this.modules.tui.stripTerminalSequences(line)}`, { inverse: true });
    // A cut ends with a reset, which would end the background too.
    const unbroken = line.replaceAll(RESET, RESET + background);
    return this.theme.bg("selectedBg", `${this.paint("accent", "›")} ${unbroken}`);
  }

  /** A line across a box, such as `╭─ label ───╮` for the ends `╭╮`. */
  edge(ends: string, label: string, width: number, color: ThemeColor): string {
    const line = (count: number) => this.paint(color, "─".repeat(count));
    return this.paint(color, `${ends[0]}─`) + this.fit(label, width - 4, line) + this.paint(color, `─${ends[1]}`);
  }

  /** A line inside a box. */
  walled(line: string, width: number, color: ThemeColor): string {
    const wall = this.paint(color, "│");
    return `${wall} ${this.fit(line, width - 4)} ${wall}`;
  }

  input(value: string, prompt: string, placeholder: string): Input {
    const input = new this.modules.tui.Input({
      prompt,
      placeholder,
      placeholderStyle: (text) => this.paint("dim", text),
    });
    const handle = input.handleInput.bind(input);
    // pi's Input would run pasted lines together, and draw pasted escape codes.
    input.handleInput = (data) =>
      handle(data.startsWith(PASTE.start) ? PASTE.start + printable(data).replaceAll("\n", " ") + PASTE.end : data);
    input.setValue(value);
    input.handleInput(END_KEY);
    return input;
  }
}

/** With `~` for the home folder, as in pi's own footer. */
export function shortPath(path: string): string {
  const home = homedir();
  return oneLine(path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path, MAX_PATH);
}

/** Exactly `height` lines. */
export const filled = (lines: readonly string[], height: number): string[] =>
  Array.from({ length: height }, (_, index) => lines[index] ?? "");

export const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(value, max));
