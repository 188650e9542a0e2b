import type { TuiMouseEvent } from "@earendil-works/pi-tui";
import { type Detail, type History, label, oneLine } from "@pi-docket/domain";
import { stepOf } from "./cursor";
import { clamp } from "./look";
import { menu } from "./popups";
import { type Offer, onCancel, onConfirm, rare, type Screen, type Shell } from "./shell";
import { todoOffers, undoOffer } from "./todo-offers";
import { fieldLines, historyLines, markdownLines, readCard, section, titleLine } from "./todo-card";

const HINTED = ["c", "r", "n"] as const;

/** Everything about one todo. */
export class DetailScreen implements Screen {
  private shown?: { detail: Detail; history: History };
  private failure = "";
  private top = 0;
  private height = 1;
  private below = 0;

  constructor(
    private readonly shell: Shell,
    private readonly id: string,
  ) {}

  refresh(): void {
    const { shell, id } = this;
    try {
      this.shown = { detail: readCard(shell, id), history: shell.backlog.history({ ids: [id] }) };
    } catch (error) {
      this.shown = undefined;
      this.failure = shell.explain(error);
    }
  }

  changed(): void {
    this.refresh();
  }

  offers(): Offer[] {
    const { shell, shown } = this;
    const back = onCancel(shell, "back");
    const always = [undoOffer(shell), { ...back, keys: [...back.keys, "left" as const] }];
    if (!shown) return always;
    const { todo } = shown.detail;
    const choices = todoOffers(shell, [todo]);
    return [
      onConfirm(shell, "Actions", () => shell.ask(menu(shell, oneLine(todo.title), choices))),
      ...choices.map((offer) => (HINTED.some((key) => offer.keys.includes(key)) ? offer : rare(offer))),
      ...always,
    ];
  }

  input(data: string): void {
    this.scroll(stepOf(this.shell, data, this.height) ?? 0);
  }

  mouse({ wheelDelta = 0 }: TuiMouseEvent): void {
    this.scroll(wheelDelta);
  }

  heading(width: number): string {
    const { look } = this.shell;
    const title = this.shown ? titleLine(look, this.shown.detail) : "";
    return look.spread(title, look.paint("dim", look.cut(label(this.id), Math.floor(width / 4))), width);
  }

  body(width: number, height: number): string[] {
    const lines = this.lines(width);
    this.height = height;
    this.top = clamp(this.top, 0, lines.length - height);
    this.below = lines.length - height - this.top;
    return lines.slice(this.top, this.top + height);
  }

  caption(): string {
    const parts = [this.top > 0 && `↑ ${this.top} more`, this.below > 0 && `↓ ${this.below} more`];
    return this.shell.look.paint("muted", parts.filter(Boolean).join("  "));
  }

  private scroll(by: number): void {
    this.top = Math.max(0, this.top + by);
  }

  private lines(width: number): string[] {
    const { look, backlog } = this.shell;
    if (!this.shown) return look.wrap(look.paint("error", this.failure), width);
    const { detail, history } = this.shown;
    const title = titleLine(look, detail);
    const isCutInHeading = !this.heading(width).includes(title);
    return [
      ...(isCutInHeading ? [...look.wrap(title, width), ""] : []),
      ...fieldLines(look, detail, backlog.reader().now, width),
      ...section(look, "Notes", markdownLines(look, detail.todo.notes, width)),
      ...section(look, "History", historyLines(look, history, width)),
    ];
  }
}
