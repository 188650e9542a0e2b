import type { Edit } from "./collections";
import type { Needle, Searchable } from "./rows";

/** A transaction's changes to one document, laid over what it held when the transaction began. */
export class Draft<Item> implements Searchable<Item> {
  private readonly byKey = new Map<string, Edit<Item>>();
  private merged?: readonly Item[];

  constructor(
    private readonly base: Searchable<Item>,
    private readonly keyOf: (record: Item) => string,
  ) {}

  get(key: string): Item | undefined {
    const edit = this.byKey.get(key);
    return edit ? (edit.after ?? undefined) : this.base.get(key);
  }

  all(): readonly Item[] {
    if (this.byKey.size === 0) return this.base.all();
    this.merged ??= this.merge();
    return this.merged;
  }

  where(test: (record: Item) => boolean, texts: readonly Needle[]): Item[] {
    const untouched = this.base.where(test, texts).filter((record) => !this.byKey.has(this.keyOf(record)));
    const edited = [...this.byKey.values()].flatMap(({ after }) => after ?? []);
    return untouched.concat(edited.filter(test));
  }

  put(record: Item): Item {
    this.set(this.keyOf(record), record);
    return record;
  }

  remove(key: string): void {
    this.set(key, null);
  }

  edits(): Edit<Item>[] {
    return [...this.byKey.values()].filter(({ before, after }) => before !== after);
  }

  private set(key: string, after: Item | null): void {
    const { before } = this.byKey.get(key) ?? { before: this.base.get(key) ?? null };
    this.byKey.set(key, { key, before, after });
    this.merged = undefined;
  }

  private merge(): Item[] {
    const records: Item[] = [];
    for (const record of this.base.all()) {
      const edit = this.byKey.get(this.keyOf(record));
      if (edit?.after !== null) records.push(edit?.after ?? record);
    }
    for (const { before, after } of this.byKey.values()) if (!before && after) records.push(after);
    return records;
  }
}
