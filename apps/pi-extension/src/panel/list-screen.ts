import type { Input, TuiMouseEvent } from "@earendil-works/pi-tui";
import { Cursor, stepOf } from "./cursor";
import { type Listing, PAGE_SIZE, pageOf, type Row, type RowPage } from "./listing";
import { clamp, filled } from "./look";
import { type Offer, onCancel, type Screen, type Shell } from "./shell";

/** From this width, the selection's preview is shown beside the list. */
const SPLIT_WIDTH = 124;

/** A list that is filtered by typing. */
export class ListScreen implements Screen {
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
    this.filter = shell.look.input("", "", " Type to filter");
    this.filter.focused = true;
  }

  refresh(select?: string): void {
    const { cursor } = this;
    const wanted = [select, this.pages.size ? this.selected()?.key : undefined].filter((key) => key !== undefined);
    this.pages.clear();
    for (const key of wanted) {
      const { rows, page } = this.load(pageOf(cursor.index), key);
      const position = rows.findIndex((row) => row.key === key);
      if (position >= 0) return cursor.moveTo((page - 1) * PAGE_SIZE + position);
    }
    if (this.pages.size === 0) this.load(pageOf(cursor.index));
  }

  actions(): Offer[] {
    const clear = () => this.editFilter(() => this.filter.setValue(""));
    return [
      ...(this.selected()?.actions() ?? []),
      ...this.listing.actions,
      this.filter.getValue() ? onCancel(this.shell, "clear", clear) : onCancel(this.shell, this.exit),
    ];
  }

  input(data: string): void {
    const step = stepOf(this.shell, data, this.cursor.height);
    if (step === undefined) this.editFilter(() => this.filter.handleInput(data));
    else this.cursor.step(step);
  }

  mouse({ type, x, y, wheelDelta = 0 }: TuiMouseEvent): void {
    const { cursor } = this;
    if (type === "wheel") return cursor.moveTo(cursor.index + Math.sign(wheelDelta));
    const index = x < this.listWidth ? cursor.at(y) : undefined;
    if (index === cursor.index) this.selected()?.actions()[0]?.run();
    else if (index !== undefined) cursor.moveTo(index);
  }

  heading(width: number): string {
    const { look } = this.shell;
    const { index, total } = this.cursor;
    const { scope } = this.listing;
    const lead = scope ? `${look.paint("accent", look.cut(scope, width >> 1))} ${look.paint("dim", "›")} ` : "  ";
    const position = this.summary ?? (total > 0 && `${index + 1} of ${total}`);
    const counts = [position, this.elsewhere > 0 && `${this.elsewhere} elsewhere`].filter(Boolean).join(" · ");
    const place = look.paint("muted", look.cut(counts, width >> 1));
    const [field] = this.filter.render(Math.max(4, width - look.width(lead + place) - 3));
    return look.spread(lead + field, place, width - 1);
  }

  body(width: number, height: number): string[] {
    const { look } = this.shell;
    const { cursor } = this;
    if (cursor.total === 0) {
      const text = this.failure ?? (this.filter.getValue() ? "Nothing matches." : this.listing.empty);
      return [
        "",
        ...look.wrap(text, width - 2).map((line) => `  ${look.paint(this.failure ? "error" : "muted", line)}`),
      ];
    }
    const preview = width >= SPLIT_WIDTH ? this.selected()?.preview : undefined;
    const previewWidth = clamp(Math.round(width * 0.36), 42, 80);
    const listWidth = (this.listWidth = preview ? width - previewWidth - 3 : width);
    const lines = cursor
      .visible(height)
      .map((index) => look.item((room) => this.rowAt(index)?.draw(room) ?? "", listWidth, index === cursor.index));
    if (!preview) return lines;
    const beside = preview(previewWidth);
    const wall = look.paint("borderMuted", "│");
    return filled(lines, height).map((line, y) => `${look.fit(line, listWidth)} ${wall} ${beside[y] ?? ""}`);
  }

  caption(): string {
    return this.selected()?.caption?.() ?? "";
  }

  private editFilter(edit: () => void): void {
    const before = this.filter.getValue();
    edit();
    if (this.filter.getValue() === before) return;
    this.pages.clear();
    this.cursor.moveTo(0);
    this.load(1);
  }

  private selected(): Row | undefined {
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
