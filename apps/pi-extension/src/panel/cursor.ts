import { clamp } from "./look";
import type { Shell } from "./shell";

/** How many lines a key asks to move, if it is one that moves. */
export function stepOf({ keybindings, look }: Shell, data: string, pageHeight: number): number | undefined {
  if (keybindings.matches(data, "tui.select.up")) return -1;
  if (keybindings.matches(data, "tui.select.down")) return 1;
  if (keybindings.matches(data, "tui.select.pageUp")) return -pageHeight;
  if (keybindings.matches(data, "tui.select.pageDown")) return pageHeight;
  if (look.modules.tui.matchesKey(data, "home")) return -Infinity;
  if (look.modules.tui.matchesKey(data, "end")) return Infinity;
  return undefined;
}

/** A place in a list, and the part of the list that is in view. */
export class Cursor {
  index = 0;
  top = 0;
  height = 1;

  constructor(public total = 0) {}

  moveTo(index: number): void {
    this.index = clamp(index, 0, this.total - 1);
  }

  /** A single step goes round the ends. */
  step(by: number): void {
    const goesRound = Math.abs(by) === 1 && this.total > 0;
    this.moveTo(goesRound ? (this.index + by + this.total) % this.total : this.index + by);
  }

  /** The indexes to show in `height` lines, after the least scrolling that brings the cursor into view. */
  visible(height: number): number[] {
    this.height = height;
    this.top = clamp(clamp(this.top, this.index - height + 1, this.index), 0, this.total - height);
    return Array.from({ length: Math.min(height, this.total) }, (_, line) => this.top + line);
  }

  /** The index shown on a line. */
  at(line: number): number | undefined {
    return line >= 0 && line < Math.min(this.height, this.total) ? this.top + line : undefined;
  }
}
