import type { TuiMouseEvent } from "@earendil-works/pi-tui";
import type { History } from "@pi-docket/backlog";
import { type Detail, oneLine } from "@pi-docket/domain";
import { label } from "@pi-docket/prompt";
import { stepOf } from "./cursor";
import { clamp } from "./look";
import { menu } from "./popups";
import { type Offer, actionFor, onCancel, onConfirm, type Screen, type Shell } from "./shell";
import { todoActions, undoAction } from "./todo-actions";
import { fieldLines, historyLines, markdownLines, section, titleLine } from "./todo-card";

/** The actions that get a hint. The menu shows the others, whose keys work here too. */
const HINTED = 3;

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
      this.shown = { detail: shell.backlog.detail(id), history: shell.backlog.history({ ids: [id] }) };
    } catch (error) {
      this.shown = undefined;
      this.failure = shell.explain(error);
    }
  }

  actions(): Offer[] {
    const { shell, shown } = this;
    const offers = this.offers();
    const openMenu = () => shell.ask(menu(shell, oneLine(shown?.detail.todo.title ?? ""), offers));
    const back = onCancel(shell, "back");
    return [
      ...(shown ? [onConfirm(shell, "actions", openMenu)] : []),
      ...offers.slice(0, HINTED).map((offer) => ({ ...offer, label: offer.label.toLowerCase() })),
      undoAction(shell),
      { ...back, keys: [...back.keys, "left"] },
    ];
  }

  input(data: string): void {
    const step = stepOf(this.shell, data, this.height);
    if (step === undefined) actionFor(this.shell, this.offers(), data)?.run();
    else this.scroll(step);
  }

  mouse({ wheelDelta = 0 }: TuiMouseEvent): void {
    this.scroll(wheelDelta);
  }

  heading(width: number): string {
    const { look } = this.shell;
    const title = this.shown ? titleLine(look, this.shown.detail) : "";
    return look.spread(title, look.paint("dim", look.cut(label(this.id), width >> 2)), width);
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

  private offers(): Offer[] {
    return this.shown ? todoActions(this.shell, this.shown.detail.todo) : [];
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
