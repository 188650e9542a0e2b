import type { Input, TuiMouseEvent } from "@earendil-works/pi-tui";
import { Cursor, stepOf } from "./cursor";
import { type List, type Listing, PAGE_SIZE, pageOf, type Row, type RowPage } from "./listing";
import { clamp, filled } from "./look";
import { type Offer, onCancel, type Screen, type Shell } from "./shell";

/** From this width, the preview of the row at the cursor is shown beside the list. */
const SPLIT_WIDTH = 124;
const MIN_FILTER_WIDTH = 20;

/** A list that is filtered by typing. */
export class ListScreen implements Screen, List {
  readonly isQuestion?: boolean;
  readonly isScoped?: boolean;
  isTyping = false;
  private readonly cursor = new Cursor();
  private readonly filter: Input;
  private readonly pages = new Map<number, RowPage>();
  private summary?: string;
  private elsewhere = 0;
  private failure?: string;
  private listWidth = 0;

  constructor(
    private readonly shell: Shell,
    private readonly listing: Listing,
    private readonly exit = "back",
  ) {
    this.isQuestion = listing.isQuestion;
    this.isScoped = listing.isScoped;
    this.filter = shell.look.input("", "", ` ${listing.placeholder ?? "Type to filter"}`);
    this.filter.focused = true;
  }

  refresh(goTo = this.pages.size > 0 ? this.current()?.key : undefined): void {
    this.reload(goTo);
  }

  changed(goTo?: string): void {
    this.isTyping = false;
    this.listing.selection?.clear();
    this.reload(goTo);
  }

  moveDown(): void {
    this.cursor.moveTo(this.cursor.index + 1);
  }

  offers(): Offer[] {
    return [...(this.current()?.offers(this) ?? []), ...this.listing.offers, this.wayOut()];
  }

  input(data: string): void {
    const step = stepOf(this.shell, data, this.cursor.height);
    if (step === undefined) return this.editFilter(() => this.filter.handleInput(data));
    this.isTyping = false;
    this.cursor.step(step);
  }

  mouse({ type, x, y, wheelDelta = 0 }: TuiMouseEvent): void {
    const { cursor } = this;
    this.isTyping = false;
    if (type === "wheel") return cursor.moveTo(cursor.index + Math.sign(wheelDelta));
    const index = x < this.listWidth ? cursor.at(y) : undefined;
    if (index === cursor.index) this.current()?.offers(this)[0]?.run();
    else if (index !== undefined) cursor.moveTo(index);
  }

  heading(width: number): string {
    const { look } = this.shell;
    const { index, total } = this.cursor;
    const { title, selection } = this.listing;
    const half = Math.floor(width / 2);
    const lead = title ? `${look.paint("accent", look.cut(title, half))} ${look.paint("dim", "›")} ` : "  ";
    const counts = look.dotted([
      selection && selection.size > 0 && look.paint("accent", `${selection.size} selected`),
      look.paint("muted", this.summary ?? (total > 0 ? `${index + 1} of ${total}` : "")),
      this.elsewhere > 0 && look.paint("muted", `${this.elsewhere} elsewhere (ctrl+g)`),
    ]);
    const place = look.cut(counts, Math.max(half, width - look.width(lead) - MIN_FILTER_WIDTH));
    const [field] = this.filter.render(Math.max(4, width - look.width(lead + place) - 3));
    return look.spread(lead + field, place, width - 1);
  }

  body(width: number, height: number): string[] {
    const { look } = this.shell;
    const { cursor } = this;
    if (cursor.total === 0) {
      const text = this.failure ?? (this.filter.getValue() ? "Nothing matches in this list." : this.listing.empty);
      return [
        "",
        ...look.wrap(text, width - 2).map((line) => `  ${look.paint(this.failure ? "error" : "muted", line)}`),
      ];
    }
    const preview = width >= SPLIT_WIDTH ? this.current()?.preview : undefined;
    const previewWidth = clamp(Math.round(width * 0.36), 42, 80);
    const listWidth = preview ? width - previewWidth - 3 : width;
    this.listWidth = listWidth;
    const lines = cursor
      .visible(height)
      .map((index) => look.item((room) => this.rowAt(index)?.draw(room) ?? "", listWidth, index === cursor.index));
    if (!preview) return lines;
    const beside = preview(previewWidth);
    const wall = look.paint("borderMuted", "│");
    return filled(lines, height).map((line, y) => `${look.fit(line, listWidth)} ${wall} ${beside[y] ?? ""}`);
  }

  caption(): string {
    return this.current()?.caption?.() ?? "";
  }

  private wayOut(): Offer {
    const { shell, filter } = this;
    const { selection } = this.listing;
    if (filter.getValue()) return onCancel(shell, "clear", () => this.editFilter(() => filter.setValue("")));
    if (selection?.size) return onCancel(shell, "unselect", () => selection.clear());
    return onCancel(shell, this.exit);
  }

  private reload(goTo?: string): void {
    this.pages.clear();
    const { position } = this.load(pageOf(this.cursor.index), goTo);
    if (position !== undefined) this.cursor.moveTo(position);
    if (!this.failure) this.listing.selection?.dropMissing();
  }

  private editFilter(edit: () => void): void {
    const before = this.filter.getValue();
    edit();
    if (this.filter.getValue() === before) return;
    this.isTyping = /\S$/.test(this.filter.getValue());
    this.pages.clear();
    this.cursor.moveTo(0);
    this.load(1);
  }

  private current(): Row | undefined {
    return this.rowAt(this.cursor.index);
  }

  private rowAt(index: number): Row | undefined {
    const page = pageOf(index);
    return (this.pages.get(page) ?? this.load(page)).rows[index % PAGE_SIZE];
  }

  private load(page: number, around?: string): RowPage {
    let loaded: RowPage = { rows: [], page, total: 0 };
    try {
      loaded = this.listing.load({ text: this.filter.getValue(), page, around });
      this.failure = undefined;
    } catch (error) {
      this.failure = this.shell.explain(error);
    }
    this.pages.set(loaded.page, loaded);
    this.summary = loaded.summary;
    this.elsewhere = loaded.elsewhere ?? 0;
    this.cursor.total = loaded.total;
    this.cursor.moveTo(this.cursor.index);
    return loaded;
  }
}
