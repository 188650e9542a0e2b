import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import type { Component, TUI, TuiMouseEvent } from "@earendil-works/pi-tui";
import { isSame, printable } from "@pi-docket/domain";
import { groupsOf, hasWorkLeft, NO_PLAN, type Plan, toggle, toggleGroups } from "@pi-docket/plan";
import type { LiveAgent } from "@pi-docket/sessions";
import type { Extension } from "../extension";
import type { PiModules } from "../pi-modules";
import { type Subagent, type WidgetLine, widgetLines } from "./widget-lines";

const KEY = "docket-plan";
const FOLD_KEY = "alt+t";
const GROUPS_KEY = "alt+o";

/** pi cuts a widget of plain lines at ten. */
const PLAIN = { width: 120, height: 10 };

type Arrange = (change: (plan: Plan) => Plan) => void;

interface Content {
  plan: Plan;
  subagents: Subagent[];
}

/** A third of the terminal. */
const heightFor = (rows: number) => Math.min(Math.max(Math.floor(rows / 3), 3), 16);

class PlanWidget implements Component {
  private focus?: string;
  private drawn?: { size: string; lines: WidgetLine[]; texts: string[] };

  constructor(
    private content: Content,
    private readonly view: { modules: PiModules; tui: TUI; theme: Theme; arrange: Arrange },
  ) {}

  update(content: Content): void {
    if (content.plan.steps !== this.content.plan.steps) this.focus = undefined;
    this.content = content;
    this.invalidate();
    this.view.tui.requestRender();
  }

  render(width: number): string[] {
    const { modules, tui, theme } = this.view;
    const height = heightFor(tui.terminal.rows);
    const size = `${width}x${height}`;
    if (this.drawn?.size !== size) {
      const { plan, subagents } = this.content;
      const hint = `${groupsOf(plan).length > 0 ? `${GROUPS_KEY} groups · ` : ""}${FOLD_KEY} fold`;
      const canvas = { width, height, hint, focus: this.focus, tui: modules.tui, paint: theme.fg.bind(theme) };
      const lines = widgetLines(plan, canvas, subagents);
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

const isEmpty = ({ plan, subagents }: Content) => !hasWorkLeft(plan) && subagents.length === 0;

/** Shows the session's plan and its subagents' progress above the editor, for as long as any of it is unfinished. */
export function createWidget(modules: PiModules, ctx: ExtensionContext, arrange: Arrange) {
  let content: Content = { plan: NO_PLAN, subagents: [] };
  let widget: PlanWidget | undefined;

  function hide(): void {
    widget = undefined;
    ctx.ui.setWidget(KEY, undefined);
  }

  function drawPlain(): void {
    const lines = widgetLines(
      content.plan,
      { ...PLAIN, tui: modules.tui, paint: (_, text) => text },
      content.subagents,
    );
    ctx.ui.setWidget(
      KEY,
      lines.map(({ text }) => printable(text)),
    );
  }

  function draw(): void {
    if (widget) return widget.update(content);
    ctx.ui.setWidget(KEY, (tui, theme) => {
      widget = new PlanWidget(content, { modules, tui, theme, arrange });
      return widget;
    });
  }

  function show(change: Partial<Content>): void {
    const wasShown = !isEmpty(content);
    content = { ...content, ...change };
    if (isEmpty(content)) {
      if (wasShown) hide();
    } else if (ctx.mode === "tui") draw();
    else drawPlain();
  }

  return {
    showPlan: (plan: Plan) => show({ plan }),
    showSubagents(agents: readonly LiveAgent[]): void {
      const subagents = agents.flatMap(({ name, plan }) => (plan && plan.done < plan.total ? { name, ...plan } : []));
      if (!isSame(subagents, content.subagents)) show({ subagents });
    },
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
