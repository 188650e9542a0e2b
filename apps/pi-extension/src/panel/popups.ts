import { Cursor, stepOf } from "./cursor";
import { keyName, type Offer, offerFor, onCancel, onConfirm, type Popup, type Report, type Shell } from "./shell";

/** A longer menu has two columns. */
const MAX_COLUMN = 10;
const MIN_MENU_WIDTH = 40;

/** A choice among offers, by arrows, by their keys or by a click. */
export function menu(shell: Shell, title: string, choices: readonly Offer[], first = 0): Popup {
  const { look } = shell;
  const columns = choices.length > MAX_COLUMN ? [0, 1] : [0];
  const rows = new Cursor(Math.ceil(choices.length / columns.length));
  const cursor = new Cursor(choices.length);
  cursor.moveTo(first);
  const keyWidth = look.widest(choices.map(keyName));
  const lines = choices.map((offer) => `${look.fit(look.paint("accent", keyName(offer)), keyWidth)}  ${offer.label}`);

  function choose(offer?: Offer): void {
    if (!offer) return;
    shell.back();
    offer.run();
  }

  function cell(index: number, width: number): string {
    return look.item((room) => look.cut(lines[index] ?? "", room), width, index === cursor.index);
  }

  return {
    title,
    width: Math.max(MIN_MENU_WIDTH, columns.length * (look.widest(lines) + 5) + 4),
    offers: () => [onConfirm(shell, "choose", () => choose(choices[cursor.index])), onCancel(shell, "back")],
    input(data) {
      const step = stepOf(shell, data, rows.height);
      const offer = offerFor(shell, choices, data);
      const isSideways = look.modules.tui.matchesKey(data, "left") || look.modules.tui.matchesKey(data, "right");
      if (step !== undefined) cursor.step(step);
      else if (isSideways) cursor.moveTo((cursor.index + rows.total) % (rows.total * columns.length));
      else choose(offer);
    },
    mouse({ type, x, y, width, wheelDelta = 0 }) {
      const row = x >= 0 && x < width ? rows.at(y) : undefined;
      if (type === "wheel") cursor.moveTo(cursor.index + Math.sign(wheelDelta));
      else if (row === undefined) shell.back();
      else choose(choices[row + rows.total * Math.floor((x * columns.length) / width)]);
    },
    body(width, height) {
      const cellWidth = Math.floor(width / columns.length);
      rows.moveTo(cursor.index % rows.total);
      return rows
        .visible(height)
        .map((row) => columns.map((column) => cell(row + column * rows.total, cellWidth)).join(""));
    },
  };
}

interface Question {
  title: string;
  value?: string;
  help?: string;
  /** Runs the action, as for `Shell.change`. */
  save(text: string): Report;
}

/** Asks for one line. When the answer is refused, it stays there to be corrected. */
export function question(shell: Shell, { title, value = "", help, save }: Question): Popup {
  const { look } = shell;
  const input = look.input(value, "", "");
  input.focused = true;
  function submit(): void {
    const answer = input.getValue();
    if (value && answer === value) shell.back();
    else shell.change(() => save(answer));
  }
  return {
    title,
    width: 72,
    offers: () => [onConfirm(shell, "save", submit), onCancel(shell, "cancel")],
    input: (data) => input.handleInput(data),
    mouse: (event) => void input.handleMouse({ ...event, type: "press" }),
    body: (width) => [...input.render(width), ...(help ? look.wrap(look.paint("dim", help), width) : [])],
  };
}
