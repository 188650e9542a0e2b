// What the panel and the things inside it know of each other.
import type { KeybindingsManager, KeyId, TUI, TuiMouseEvent } from "@earendil-works/pi-tui";
import type { Action, Caller } from "@pi-docket/actions";
import type { Backlog } from "@pi-docket/backlog";
import type { Todo } from "@pi-docket/domain";
import type { Static, TObject } from "@sinclair/typebox";
import type { Look } from "./look";

/** Something that a key does. It is also that key's hint, which can be clicked. */
export interface Offer {
  keys: readonly KeyId[];
  label: string;
  run(): void;
}

/** Whatever is on top gets the input: first its actions, then `input`. */
interface Layer {
  actions(): Offer[];
  input(data: string): void;
  /** The coordinates count from the first line of the layer's body. */
  mouse(event: TuiMouseEvent): void;
  body(width: number, height: number): readonly string[];
}

export interface Screen extends Layer {
  /** Reads the store again, and keeps the person's place, or moves it to the todo `select`. */
  refresh(select?: string): void;
  heading(width: number): string;
  /** A line about the selection, for when there is no message. */
  caption(): string;
}

export interface Popup extends Layer {
  title: string;
  width: number;
}

/** What to say of a change, and the row to select after it. */
export type Report = string | { text: string; select?: string };

export interface Shell {
  backlog: Backlog;
  caller: Caller;
  /** Whether the person has widened the lists to every repository. */
  reach: { global: boolean };
  look: Look;
  tui: TUI;
  keybindings: KeybindingsManager;
  /** Opens a screen over the present one. */
  open(screen: Screen): void;
  ask(popup: Popup): void;
  /** Leaves the popup, else the screen, else the panel. */
  back(): void;
  /** Runs an action, closes the popup and shows the text returned. A failure is shown, and leaves the popup as it is. */
  change(work: () => Report): void;
  warn(text: string): void;
  explain(error: unknown): string;
  /** Goes to the Active tab, narrowed to a project if one is given. */
  showActive(project?: string): void;
  workOn(todo: Todo): void;
}

/** Runs an action, inside `Shell.change`, and gives its result and its text. */
export function act<Input extends TObject, Result>(
  { caller }: Shell,
  action: Action<Caller, Input, Result>,
  input: Static<Input>,
): { text: string; result: Result } {
  const result = action.run(caller, input);
  return { text: action.text(result as Awaited<Result>, caller, input), result };
}

export const onConfirm = ({ keybindings }: Shell, label: string, run: () => void): Offer => ({
  keys: keybindings.getKeys("tui.select.confirm"),
  label,
  run,
});

export const onCancel = (shell: Shell, label: string, run = () => shell.back()): Offer => ({
  keys: shell.keybindings.getKeys("tui.select.cancel"),
  label,
  run,
});

export const actionFor = ({ look }: Shell, actions: readonly Offer[], data: string): Offer | undefined =>
  actions.find(({ keys }) => keys.some((key) => look.host.tui.matchesKey(data, key)));
