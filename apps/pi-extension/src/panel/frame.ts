import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import { clamp, filled, type Look } from "./look";
import { keyName, type Offer, type Popup, type Screen } from "./shell";

const BORDER = "borderMuted";
/** The lines above the body: the tabs, the heading and a rule. */
const HEAD_HEIGHT = 3;
/** The lines below it, besides the message: a rule, the hints and the border. */
const FOOT_HEIGHT = 3;
const MAX_MESSAGE_HEIGHT = 4;

export interface Message {
  text: string;
  color: ThemeColor;
}

export interface Scene {
  tabs: { name: string; count?: number; isCurrent: boolean; run(): void }[];
  screen: Screen;
  popup?: Popup;
  message?: Message;
  /** A few words while sync is failing or something is unsent. */
  sync: string;
  offers: Offer[];
}

/** A run of columns on one line that does something when clicked. */
interface Target {
  y: number;
  from: number;
  to: number;
  run(): void;
}

export interface Frame {
  lines: string[];
  targets: Target[];
  /** Where the body of the top layer was drawn. */
  body: { x: number; y: number; width: number; height: number };
}

interface Button {
  text: string;
  run(): void;
}

function buttonRow(look: Look, buttons: readonly Button[], gap: string, y: number) {
  let from = 2;
  const targets = buttons.map(({ text, run }): Target => {
    const target = { y, from, to: from + look.width(text), run };
    from = target.to + look.width(gap);
    return target;
  });
  return { text: buttons.map(({ text }) => text).join(gap), targets };
}

/** The tabs. Where they do not all fit, the first ones give way to the current one. */
function tabButtons(look: Look, { tabs }: Scene, width: number): Button[] {
  const buttons = tabs.map(({ name, count, isCurrent, run }) => {
    const number = count ? ` ${count}` : "";
    const text = isCurrent
      ? look.theme.style(` ${name}${number} `, { fg: "accent", bold: true, inverse: true })
      : ` ${look.paint("muted", name)}${look.paint("dim", number)} `;
    return { text, run };
  });
  const current = tabs.findIndex(({ isCurrent }) => isCurrent);
  const fitsFrom = (first: number) =>
    look.width(
      buttons
        .slice(first, current + 1)
        .map(({ text }) => text)
        .join(" "),
    ) < width;
  return buttons.filter((_, index) => index >= current || fitsFrom(index));
}

/** The hints that fit. The last two stay longest: they are the way to the others, and the way out. */
function hintButtons(look: Look, offers: readonly Offer[], width: number): Button[] {
  const buttons = offers
    .filter(({ isRare }) => !isRare)
    .map((offer) => ({
      text: `${look.paint("accent", keyName(offer))} ${look.paint("muted", offer.label.toLowerCase())}`,
      run: offer.run,
    }));
  const fits = () => look.width(buttons.map(({ text }) => text).join("  ")) <= width;
  while (buttons.length > 1 && !fits()) buttons.splice(Math.max(0, buttons.length - 3), 1);
  return buttons;
}

/** Draws the popup in the middle of `lines`, which fade behind it. */
function withPopup(look: Look, lines: readonly string[], popup: Popup, width: number) {
  const { compositeTuiLine, stripTerminalSequences } = look.modules.tui;
  const boxWidth = Math.min(popup.width, width);
  const inside = popup.body(boxWidth - 4, lines.length - 2).slice(0, lines.length - 2);
  const box = [
    look.edge("╭╮", ` ${look.theme.bold(look.cut(popup.title, boxWidth - 6))} `, boxWidth, "accent"),
    ...inside.map((line) => look.walled(line, boxWidth, "accent")),
    look.edge("╰╯", "", boxWidth, "accent"),
  ];
  const x = Math.floor((width - boxWidth) / 2);
  const y = Math.floor((lines.length - box.length) / 3);
  const drawn = lines.map((line, index) => {
    const faded = look.paint("dim", stripTerminalSequences(line));
    const over = box[index - y];
    return over ? compositeTuiLine(faded, over, x, boxWidth, width) : faded;
  });
  return { lines: drawn, body: { x: x + 4, y: y + 2, width: boxWidth - 4, height: inside.length } };
}

/** The whole panel, in exactly `height` lines of `width` columns. */
export function drawFrame(look: Look, scene: Scene, width: number, height: number): Frame {
  const { screen, popup, message } = scene;
  const inner = width - 4;
  const said = message ? look.wrap(look.paint(message.color, message.text), inner) : [""];
  const messageHeight = clamp(said.length, 1, Math.min(MAX_MESSAGE_HEIGHT, height - HEAD_HEIGHT - FOOT_HEIGHT - 1));
  const bodyHeight = height - HEAD_HEIGHT - FOOT_HEIGHT - messageHeight;
  const body = filled(screen.body(inner, bodyHeight), bodyHeight).map((line) => look.cut(line, inner));
  const heading = look.cut(screen.heading(inner), inner);
  const covered = popup && withPopup(look, [heading, "─".repeat(inner), ...body], popup, inner);

  const walled = (line: string) => look.walled(line, width, BORDER);
  const rule = look.edge("├┤", "", width, BORDER);
  const tabs = buttonRow(look, tabButtons(look, scene, inner), look.paint(BORDER, "─"), 0);
  const hints = buttonRow(look, hintButtons(look, scene.offers, inner), "  ", height - 2);
  return {
    lines: [
      look.edge("╭╮", tabs.text, width, BORDER),
      ...(covered?.lines.map(walled) ?? [walled(heading), rule, ...body.map(walled)]),
      rule,
      ...(message ? said.slice(0, messageHeight) : [screen.caption()]).map(walled),
      walled(hints.text),
      look.edge("╰╯", scene.sync && ` ${look.paint("warning", scene.sync)} `, width, BORDER),
    ],
    targets: [...(popup ? [] : tabs.targets), ...hints.targets],
    body: covered?.body ?? { x: 2, y: HEAD_HEIGHT, width: inner, height: bodyHeight },
  };
}
