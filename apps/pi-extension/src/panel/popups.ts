import { Cursor, stepOf } from "./cursor";
import { type Offer, actionFor, onCancel, onConfirm, type Report, type Popup, type Shell } from "./shell";

/** A choice among actions, by arrows, by their keys or by a click. */
export function menu(shell: Shell, title: string, choices: readonly Offer[], selected = 0): Popup {
  const { look } = shell;
  const cursor = new Cursor(choices.length);
  cursor.moveTo(selected);
  const draw = (index: number) => (width: number) =>
    look.spread(choices[index]?.label ?? "", look.paint("accent", choices[index]?.keys[0] ?? ""), width);
  return {
    title,
    width: 44,
    actions: () => [onConfirm(shell, "choose", () => choices[cursor.index]?.run()), onCancel(shell, "back")],
    input(data) {
      const step = stepOf(shell, data, cursor.height);
      if (step === undefined) actionFor(shell, choices, data)?.run();
      else cursor.step(step);
    },
    mouse({ type, x, y, width, wheelDelta = 0 }) {
      const index = x >= 0 && x < width ? cursor.at(y) : undefined;
      if (type === "wheel") cursor.moveTo(cursor.index + Math.sign(wheelDelta));
      else if (index === undefined) shell.back();
      else choices[index]?.run();
    },
    body: (width, height) =>
      cursor.visible(height).map((index) => look.item(draw(index), width, index === cursor.index)),
  };
}

interface Question {
  title: string;
  value?: string;
  help?: string;
  /** Runs the use case, as for `Shell.change`. */
  save(text: string): Report;
}

/** Asks for one line. When the answer is refused, it stays there to be corrected. */
export function question(shell: Shell, { title, value = "", help, save }: Question): Popup {
  const { look } = shell;
  const input = look.input(value, "", "");
  input.focused = true;
  const submit = () =>
    value && input.getValue() === value ? shell.back() : shell.change(() => save(input.getValue()));
  return {
    title,
    width: 72,
    actions: () => [onConfirm(shell, "save", submit), onCancel(shell, "cancel")],
    input: (data) => input.handleInput(data),
    mouse: (event) => void input.handleMouse({ ...event, type: "press" }),
    body: (width) => [...input.render(width), ...(help ? look.wrap(look.paint("dim", help), width) : [])],
  };
}
