// What the panel and the things inside it know of each other.
import type { KeybindingsManager, KeyId, TUI, TuiMouseEvent } from "@earendil-works/pi-tui";
import { type Action, type Caller, withProjectResolved } from "@pi-docket/actions";
import type { Backlog } from "@pi-docket/backlog";
import type { Todo } from "@pi-docket/domain";
import type { Static, TObject } from "@sinclair/typebox";
import type { Folds } from "./folds";
import type { Look } from "./look";

/** What a key does. Its hint and its line in a menu can be clicked too. */
export interface Offer {
  keys: readonly KeyId[];
  label: string;
  /** It has no hint, and is listed under `?`. */
  isRare?: boolean;
  run(): void;
}

/** Whatever is on top gets the keys: first its offers, then `input`. */
interface Layer {
  /** The most used first, and the way out last. */
  offers(): Offer[];
  input(data: string): void;
  /** The coordinates count from the first line of the layer's body. */
  mouse(event: TuiMouseEvent): void;
  body(width: number, height: number): readonly string[];
}

export interface Screen extends Layer {
  /** Whether the person is in the middle of a word, so that a space or `?` is text. */
  readonly isTyping?: boolean;
  /** It asks for something, and closes with the change that the answer makes. */
  readonly isQuestion?: boolean;
  /** Whether it keeps to the repository, until `Shell.reach` is widened. */
  readonly isScoped?: boolean;
  /** Reads the store again. The cursor follows its row. */
  refresh(): void;
  /** Reads it after the person's own change. The cursor keeps its place, or goes to the row with the key `goTo`. */
  changed(goTo?: string): void;
  heading(width: number): string;
  /** A line about the row at the cursor, for when there is no message. */
  caption(): string;
}

export interface Popup extends Layer {
  title: string;
  width: number;
}

/** What to say of a change, and the key of the row to go to, if the cursor is not to stay. */
export interface Report {
  text: string;
  goTo?: string;
  isWarning?: boolean;
}

export interface Shell {
  backlog: Backlog;
  caller: Caller;
  /** Whether the person has widened the lists to every repository. */
  reach: { global: boolean };
  /** The id of the pi session that shows the panel. */
  session: string;
  folds: Folds;
  look: Look;
  tui: TUI;
  keybindings: KeybindingsManager;
  /** Opens a screen over the present one. */
  open(screen: Screen): void;
  ask(popup: Popup): void;
  /** Leaves the popup, else the screen, else the panel. */
  back(): void;
  /** Runs an action, closes the popup and shows the report. A refusal is shown, and leaves the popup open. */
  change(work: () => Report): void;
  /** For a change that waits for a remote. `text` is shown meanwhile, and Escape aborts the signal. */
  changeSlowly(text: string, work: (signal: AbortSignal) => Promise<Report>): void;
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
  const result = action.run(caller, withProjectResolved(caller, input));
  return { text: action.text(result as Awaited<Result>, caller, input), result };
}

export const onKey = (key: KeyId, label: string, run: () => void): Offer => ({ keys: [key], label, run });

export const rare = (offer: Offer): Offer => ({ ...offer, isRare: true });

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

export const offerFor = ({ look }: Shell, offers: readonly Offer[], data: string): Offer | undefined =>
  offers.find(({ keys }) => keys.some((key) => look.modules.tui.matchesKey(data, key)));

const SHORT_NAMES: Record<string, string> = { escape: "esc", left: "←", right: "→" };

export const keyName = ({ keys: [key] }: Offer): string =>
  key?.replace(/\w+$/, (name) => SHORT_NAMES[name] ?? name) ?? "";
