import { LowSync, type SyncAdapter } from "lowdb";
import type { Collection } from "./collections";
import { readFile, StagedFile, stampOf } from "./files";
import { inspect } from "./inspect";
import type { Mark } from "./journal-lines";
import { Table } from "./table";

/** Thrown at a reader when a file must be repaired or migrated before it is used. */
export class NeedsRecovery extends Error {}

/** lowdb's adapter: reads through a cache, and writes only as far as staging, since the journal must commit first. */
class TableFile<Item> implements SyncAdapter<Table<Item>> {
  staged?: StagedFile;
  private cached?: { version: string; table: Table<Item> };

  constructor(
    private readonly path: string,
    private readonly collection: Collection<Item>,
    private readonly mark: () => Mark | undefined,
  ) {}

  /** Inodes are reused and clocks are coarse, so for a file that Docket wrote the transaction's number counts too. */
  version(stamp = stampOf(this.path)): string {
    const mark = this.mark();
    return mark?.stamp === stamp ? `${stamp}#${mark.seq}` : stamp;
  }

  read(): Table<Item> {
    if (this.cached?.version === this.version()) return this.cached.table;
    const file = readFile(this.path);
    const version = this.version(file?.stamp ?? "");
    if (file && file.stamp === this.mark()?.stamp)
      return this.keep(version, new Table(this.collection, { bytes: file.bytes }));
    const { header, byKey, malformed, damage, isOldVersion } = inspect(this.collection, this.path, file);
    if (damage || malformed.length || isOldVersion) throw new NeedsRecovery();
    return this.keep(version, new Table(this.collection, { header, byKey }));
  }

  write(table: Table<Item>): void {
    this.staged = new StagedFile(this.path, table.bytes);
  }

  keep(version: string, table: Table<Item>): Table<Item> {
    this.cached = { version, table };
    return table;
  }
}

/** One of the store's JSON files. */
export class Document<Item> {
  readonly backupPath: string;
  private readonly file: TableFile<Item>;
  private readonly db: LowSync<Table<Item>>;

  constructor(
    readonly path: string,
    readonly collection: Collection<Item>,
    readonly mark: () => Mark | undefined,
  ) {
    this.backupPath = `${path}.bak`;
    this.file = new TableFile(path, collection, mark);
    this.db = new LowSync(this.file, new Table(collection, {}));
  }

  /** Changes whenever the content may have. */
  version(): string {
    return this.file.version();
  }

  /** Whether someone else has written, or removed, the file since Docket did. */
  isForeign(): boolean {
    return stampOf(this.path) !== (this.mark()?.stamp ?? "");
  }

  read(): Table<Item> {
    this.db.read();
    return this.db.data;
  }

  stage(table: Table<Item>): StagedFile {
    this.db.data = table;
    this.db.write();
    return this.file.staged as StagedFile;
  }

  /** Serves `table` for as long as the file has `stamp`. */
  serve(table: Table<Item>, stamp = ""): void {
    this.file.keep(this.file.version(stamp), table);
  }
}
