import { TodoError } from "@pi-docket/domain";
import { type Collection, type Edit, type Header, setOrDelete } from "./collections";
import { tryParse } from "./decode";
import { headerText, recordText, recordTextsWith, serialize, splice } from "./layout";
import type { Needle, Searchable } from "./rows";

/** Past this many searches through the bytes, parsing or writing everything is cheaper. */
const MAX_SEARCHES = 12;
/** Past one hit in this many bytes, which is about one record in ten, the same holds. */
const BYTES_PER_HIT = 4096;

/**
 * One version of a document; its content never changes. It holds Docket's own bytes, records, or both, and makes
 * the one from the other only when it must. Records are shared: nobody may change them in place.
 */
export class Table<Item> implements Searchable<Item> {
  private searches = 0;
  private records?: readonly Item[];

  constructor(
    private readonly collection: Collection<Item>,
    private readonly content: { bytes?: Buffer; header?: Header; byKey?: Map<string, Item> },
  ) {}

  get header(): Header {
    if (!this.content.header) {
      const { [this.collection.listKey]: list, ...header } = this.parse(headerText(this.collection, this.bytes));
      this.content.header = header as Header;
    }
    return this.content.header;
  }

  get bytes(): Buffer {
    this.content.bytes ??= serialize(this.collection, this.header, this.all());
    return this.content.bytes;
  }

  all(): readonly Item[] {
    const { byKey } = this.content;
    this.records ??= byKey
      ? [...byKey.values()]
      : (this.parse(this.bytes.toString())[this.collection.listKey] as Item[]);
    return this.records;
  }

  get(key: string): Item | undefined {
    const bytes = this.bytesToSearch(1);
    if (!bytes) return this.byKey().get(key);
    const text = recordText(this.collection, bytes, key);
    return text ? (this.parse(text) as Item) : undefined;
  }

  where(test: (record: Item) => boolean, texts: readonly Needle[]): Item[] {
    return this.mentioning(texts).filter(test);
  }

  /** The next version. Its `updatedAt` is always later, so that it tells two versions apart. */
  next(edits: readonly Edit<Item>[], now: Date): Table<Item> {
    const updatedAt = new Date(Math.max(now.getTime(), Date.parse(this.header.updatedAt) + 1 || 0)).toISOString();
    const header = { ...this.header, updatedAt };
    const isSmall = edits.filter(({ before }) => before).length <= MAX_SEARCHES;
    const bytes = this.content.bytes && isSmall ? splice(this.collection, this.bytes, header, edits) : undefined;
    if (bytes && !this.content.byKey) return new Table(this.collection, { bytes, header });

    const byKey = this.giveUpIndex();
    for (const { key, after } of edits) setOrDelete(byKey, key, after);
    return new Table(this.collection, { bytes, header, byKey });
  }

  /** The bytes, as long as that many more searches through them are cheaper than an index of every record. */
  private bytesToSearch(searches: number): Buffer | undefined {
    this.searches += searches;
    return this.content.byKey || this.searches > MAX_SEARCHES ? undefined : this.content.bytes;
  }

  /** At least the records that have one of `texts` inside a string. */
  private mentioning(texts: readonly Needle[]): readonly Item[] {
    const bytes = this.records ? undefined : this.bytesToSearch(texts.length);
    const found =
      bytes && texts.map((text) => recordTextsWith(this.collection, bytes, text, bytes.length / BYTES_PER_HIT));
    if (!found?.every((records) => records !== undefined)) return this.all();
    return [...new Set(found.flat())].map((text) => this.parse(text) as Item);
  }

  private byKey(): Map<string, Item> {
    if (this.content.byKey) return this.content.byKey;
    const byKey = new Map<string, Item>();
    for (const record of this.all()) byKey.set(this.collection.keyOf(record), record);
    this.content.byKey = byKey;
    return byKey;
  }

  /** The index moves to the next version, since a copy would cost more than the write. This one keeps its list. */
  private giveUpIndex(): Map<string, Item> {
    const byKey = this.byKey();
    this.records = this.all();
    this.content.byKey = undefined;
    return byKey;
  }

  private parse(text: string): Record<string, unknown> {
    const value = tryParse(text);
    if (value) return value as Record<string, unknown>;
    throw new TodoError("IO", `${this.collection.file} was damaged with no change to its size or times.`, ["doctor"]);
  }
}
