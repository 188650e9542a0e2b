import type { Component, Focusable, TuiMouseEvent, TuiMouseEventResult } from "@earendil-works/pi-tui";
import { syncRemark } from "@pi-docket/actions";
import { adviceLine, explain, oneLine, type Todo } from "@pi-docket/domain";
import { Changes } from "./changes";
import { Folds } from "./folds";
import { drawFrame, type Frame, type Message } from "./frame";
import { ListScreen } from "./list-screen";
import { clamp } from "./look";
import { menu } from "./popups";
import { type Offer, offerFor, onCancel, onKey, type Report, type Popup, type Screen, type Shell } from "./shell";
import { activeListing, agentsOf, tabCounts, TABS } from "./tabs";

const POLL_MS = 400;
const MAX_MESSAGE = 1000;
/** A smaller terminal gets the top left of a panel of this size. */
const SMALLEST = { width: 24, height: 8 };

interface PanelOptions extends Pick<Shell, "caller" | "session" | "look" | "tui" | "keybindings"> {
  /** Called once, with the todo to work on if the person chose one. */
  close(todo?: Todo): void;
}

/** The `/todo` panel: which screen and popup are showing, and where input goes. */
export class Panel implements Component, Focusable {
  focused = false;
  private readonly shell: Shell;
  private readonly changes: Changes;
  private readonly tabScreens: Screen[];
  private readonly poll: NodeJS.Timeout;
  private tab = 0;
  /** The screens opened over the tab's own. */
  private opened: Screen[] = [];
  private popup?: Popup;
  private message?: Message;
  private counts: (number | undefined)[] = [];
  private seen = "";
  private isScoped = false;
  private sync = "";
  private frame?: Frame;
  /** Sets the panel off from the transcript, where there is room. */
  private margin: string[] = [];

  constructor(private readonly options: PanelOptions) {
    this.shell = {
      ...options,
      backlog: options.caller.backlog,
      reach: { global: false },
      folds: new Folds(),
      open: (screen) => this.show(this.tab, [...this.opened, screen]),
      ask: (popup) => {
        this.popup = popup;
      },
      back: () => this.back(),
      change: (work) => this.changes.run(work),
      changeSlowly: (text, work) => this.changes.runSlowly(text, work),
      warn: (text) => this.say(text, "warning"),
      explain: (error) => oneLine(explain(error, options.caller.host.program), MAX_MESSAGE),
      showActive: (project) => this.showActive(project),
      workOn: options.close,
    };
    this.changes = new Changes(this.shell.backlog, {
      done: (report) => this.report(report),
      failed: (error) => this.say(this.shell.explain(error), "error"),
      warn: this.shell.warn,
      ended: () => options.tui.requestRender(),
    });
    this.tabScreens = TABS.map(({ listing }) => new ListScreen(this.shell, listing(this.shell), "close"));
    this.attempt(() => this.refresh());
    this.poll = setInterval(() => this.attempt(() => this.catchUp()), POLL_MS).unref();
  }

  render(width: number): readonly string[] {
    // A dialog of pi's has taken the keys, and must not be answered unseen.
    if (!this.focused) return [];
    const { look, tui } = this.shell;
    const { rows } = tui.terminal;
    const height = Math.max(SMALLEST.height, Math.min(rows, clamp(Math.round(rows * 0.75), 20, 40)));
    const tabs = TABS.map(({ name }, index) => ({
      name,
      count: this.counts[index],
      isCurrent: index === this.tab,
      run: () => this.show(index),
    }));
    const scene = { tabs, screen: this.screen, popup: this.popup, message: this.message, offers: this.offers() };
    this.frame = drawFrame(look, { ...scene, sync: this.sync }, Math.max(width, SMALLEST.width), height);
    this.margin = height < rows ? [""] : [];
    return [...this.margin, ...this.frame.lines.map((line) => look.cut(line, width))];
  }

  handleInput(data: string): void {
    if (this.changes.waiting) return offerFor(this.shell, this.offers(), data)?.run();
    this.respond(() => {
      const offer = offerFor(this.shell, this.offers(), data);
      if (offer) offer.run();
      else if (!this.popup && this.shell.look.modules.tui.matchesKey(data, "shift+tab")) this.turn(-1);
      else (this.popup ?? this.screen).input(data);
    });
  }

  handleMouse(event: TuiMouseEvent): TuiMouseEventResult | undefined {
    const { type, button, x } = event;
    const y = event.y - this.margin.length;
    const isClick = type === "click" && button === "left";
    if (!this.frame || this.changes.waiting || !(isClick || type === "wheel")) return undefined;
    const { targets, body } = this.frame;
    const target = isClick && targets.find((spot) => spot.y === y && x >= spot.from && x < spot.to);
    const inBody = { ...event, ...body, x: x - body.x, y: y - body.y };
    this.respond(() => (target ? target.run() : (this.popup ?? this.screen).mouse(inBody)));
    return { handled: true };
  }

  /** The rows may hold an old theme's colours, so the next poll loads them again. */
  invalidate(): void {
    this.seen = "";
  }

  dispose(): void {
    clearInterval(this.poll);
    this.changes.waiting?.abort();
  }

  private get screen(): Screen {
    return this.opened.at(-1) ?? (this.tabScreens[this.tab] as Screen);
  }

  private offers(): Offer[] {
    const { waiting } = this.changes;
    if (waiting) return [onCancel(this.shell, "stop waiting", () => waiting.abort())];
    if (this.popup) return this.popup.offers();
    const { screen, shell } = this;
    const own = screen.offers();
    const all = [...own.slice(0, -1), ...this.scopeOffers(), onKey("tab", "Next tab", () => this.turn(1))];
    const listAll = onKey("?", "keys", () => shell.ask(menu(shell, "Keys", all)));
    // There is seldom room for every hint, and just after a change undo is the one that matters.
    const undo = this.message?.color === "success" ? all.filter(({ keys }) => keys.includes("ctrl+z")) : [];
    const offers = [...new Set([...undo, ...all, listAll, ...own.slice(-1)])];
    return screen.isTyping ? offers.filter(({ keys }) => !keys.includes("space") && !keys.includes("?")) : offers;
  }

  private scopeOffers(): Offer[] {
    if (!this.isScoped || !this.screen.isScoped) return [];
    const { reach } = this.shell;
    const toggle = () => {
      reach.global = !reach.global;
      this.refresh();
    };
    return [onKey("ctrl+g", reach.global ? "This repository" : "All repositories", toggle)];
  }

  private respond(work: () => void): void {
    this.message = undefined;
    this.attempt(work);
    this.shell.tui.requestRender();
  }

  private attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.say(this.shell.explain(error), "error");
    }
  }

  private say(text: string, color: Message["color"]): void {
    this.message = { text: oneLine(text, MAX_MESSAGE), color };
  }

  private report({ text, goTo, isWarning }: Report): void {
    this.popup = undefined;
    if (this.screen.isQuestion) this.opened.pop();
    this.say(text, isWarning ? "warning" : "success");
    this.refresh(() => {
      for (const screen of [this.tabScreens[this.tab], ...this.opened]) screen?.changed(goTo);
    });
  }

  private turn(by: number): void {
    this.show((this.tab + by + TABS.length) % TABS.length);
  }

  private show(tab: number, opened: Screen[] = []): void {
    this.tab = tab;
    this.opened = opened;
    this.popup = undefined;
    this.screen.refresh();
  }

  private showActive(project?: string): void {
    const screen = new ListScreen(
      this.shell,
      activeListing(this.shell, project),
      project === undefined ? "close" : "back",
    );
    if (project === undefined) this.tabScreens[0] = screen;
    this.show(0, project === undefined ? [] : [screen]);
  }

  private back(): void {
    if (this.popup) this.popup = undefined;
    else if (this.opened.length) this.show(this.tab, this.opened.slice(0, -1));
    else this.options.close();
  }

  /** A text that differs whenever the panel may have something new to show. Ages change by the minute. */
  private moment(): string {
    const { backlog } = this.shell;
    const agents = agentsOf(this.shell).map(({ actor, branch, plan }) => [actor, branch, plan]);
    return JSON.stringify([backlog.revision(), backlog.reader().now.getMinutes(), syncRemark(backlog), agents]);
  }

  private catchUp(): void {
    if (this.moment() === this.seen) return;
    this.shell.tui.requestRender();
    this.refresh();
  }

  private refresh(refreshScreens = () => this.screen.refresh()): void {
    const { backlog, host } = this.options.caller;
    this.seen = this.moment();
    refreshScreens();
    this.counts = tabCounts(this.shell);
    this.sync = syncRemark(backlog);
    this.isScoped = backlog.context().checkout?.repository !== undefined && backlog.config().scope === "repository";
    const notices = backlog.notices().map((notice) => adviceLine(notice, host.program));
    const done = this.message?.color === "success" ? [this.message.text] : [];
    if (notices.length) this.say([...done, ...notices].join(" "), "warning");
  }
}
