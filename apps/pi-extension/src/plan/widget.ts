import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import type { Component, TUI, TuiMouseEvent } from "@earendil-works/pi-tui";
import { printable } from "@pi-docket/domain";
import { groupsOf, hasWorkLeft, type Plan, toggle, toggleGroups } from "@pi-docket/plan";
import type { Extension } from "../extension";
import type { Host } from "../host";
import { type WidgetLine, widgetLines } from "./widget-lines";

const KEY = "docket-plan";
const FOLD_KEY = "alt+t";
const GROUPS_KEY = "alt+o";

/** pi cuts a widget of plain lines at ten. */
const PLAIN = { width: 120, height: 10 };

type Arrange = (change: (plan: Plan) => Plan) => void;

/** A third of the terminal. */
const heightFor = (rows: number) => Math.min(Math.max(Math.floor(rows / 3), 3), 16);

class PlanWidget implements Component {
  private focus?: string;
  private drawn?: { size: string; lines: WidgetLine[]; texts: string[] };

  constructor(
    private plan: Plan,
    private readonly view: { host: Host; tui: TUI; theme: Theme; arrange: Arrange },
  ) {}

  update(plan: Plan): void {
    if (plan.steps !== this.plan.steps) this.focus = undefined;
    this.plan = plan;
    this.invalidate();
    this.view.tui.requestRender();
  }

  render(width: number): string[] {
    const { host, tui, theme } = this.view;
    const height = heightFor(tui.terminal.rows);
    const size = `${width}x${height}`;
    if (this.drawn?.size !== size) {
      const hint = `${groupsOf(this.plan).length > 0 ? `${GROUPS_KEY} groups · ` : ""}${FOLD_KEY} fold`;
      const canvas = { width, height, hint, focus: this.focus, tui: host.tui, paint: theme.fg.bind(theme) };
      const lines = widgetLines(this.plan, canvas);
      this.drawn = { size, lines, texts: lines.map(({ text }) => text) };
    }
    return this.drawn.texts;
  }

  handleMouse({ type, button, y }: TuiMouseEvent) {
    const target = type === "click" && button === "left" && this.drawn?.lines[y]?.toggles;
    if (!target) return undefined;
    this.focus = target.group;
    this.view.arrange((plan) => toggle(plan, target.group));
    return { handled: true };
  }

  invalidate(): void {
    this.drawn = undefined;
  }
}

/** Returns the function that shows a plan above the editor, for as long as it is unfinished. */
export function createWidget(host: Host, ctx: ExtensionContext, arrange: Arrange): (plan: Plan) => void {
  let isShown = false;
  let widget: PlanWidget | undefined;
  return (plan) => {
    if (!hasWorkLeft(plan)) {
      if (isShown) ctx.ui.setWidget(KEY, (widget = undefined));
    } else if (ctx.mode !== "tui") {
      const lines = widgetLines(plan, { ...PLAIN, tui: host.tui, paint: (_, text) => text });
      ctx.ui.setWidget(
        KEY,
        lines.map(({ text }) => printable(text)),
      );
    } else if (widget) widget.update(plan);
    else ctx.ui.setWidget(KEY, (tui, theme) => (widget = new PlanWidget(plan, { host, tui, theme, arrange })));
    isShown = hasWorkLeft(plan);
  };
}

export function registerShortcuts(extension: Extension, arrange: Arrange): void {
  const shortcuts = [
    [FOLD_KEY, "Fold or unfold the plan", toggle],
    [GROUPS_KEY, "Close or open the plan's groups", toggleGroups],
  ] as const;
  for (const [key, description, change] of shortcuts) {
    const handler = (ctx: ExtensionContext) =>
      extension.guarded(ctx, () => arrange((plan) => (hasWorkLeft(plan) ? change(plan) : plan)));
    extension.pi.registerShortcut(key, { description, handler });
  }
}
