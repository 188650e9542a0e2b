import type { Collection } from "./collections";
import { type FileContent, readFile, stampOf } from "./files";
import type { LastWrite } from "./journal-lines";
import { inspect, isBeingWritten } from "./repair/inspect";
import { Table } from "./table";

/** Thrown when a file must be repaired, migrated or taken in before it is used. */
export class NeedsRecovery extends Error {
  constructor(readonly isBeingWritten = false) {
    super();
  }
}

/** One of the store's three lists of records, read through a cache. */
export class Document<Item> {
  readonly backupPath: string;
  private cached?: { version: string; table: Table<Item>; isStandIn?: boolean };

  constructor(
    readonly path: string,
    readonly collection: Collection<Item>,
    readonly lastWrite: () => LastWrite | undefined,
  ) {
    this.backupPath = `${path}.bak`;
  }

  /** The stamp with which Docket left the file. */
  get ownStamp(): string {
    return this.lastWrite()?.stamp ?? "";
  }

  /** Changes whenever the content may have. Inodes are reused, so for Docket's own file the transaction counts too. */
  version(stamp = stampOf(this.path)): string {
    const lastWrite = this.lastWrite();
    return lastWrite?.stamp === stamp ? `${stamp}#${lastWrite.seq}` : stamp;
  }

  /** Whether someone else has written, or removed, the file since Docket did. */
  isForeign(): boolean {
    return stampOf(this.path) !== this.ownStamp;
  }

  /** What the file holds now, whoever wrote it. */
  read(): Table<Item> {
    if (this.cached?.version === this.version()) return this.cached.table;
    return this.load(readFile(this.path));
  }

  /** What Docket left in the file. A transaction builds on nothing else, since only that is backed up. */
  readOwn(): Table<Item> {
    if (this.cached?.version === this.version(this.ownStamp) && !this.cached.isStandIn) return this.cached.table;
    const file = readFile(this.path);
    if ((file?.stamp ?? "") !== this.ownStamp) throw new NeedsRecovery();
    return this.load(file);
  }

  /** Serves `table` for as long as the file has `stamp`. A stand-in is for readers only: it was not saved. */
  serve(table: Table<Item>, stamp = "", { isStandIn = false } = {}): Table<Item> {
    this.cached = { version: this.version(stamp), table, isStandIn };
    return table;
  }

  private load(file?: FileContent): Table<Item> {
    const { collection } = this;
    if (file?.stamp === this.ownStamp) return this.serve(new Table(collection, { bytes: file.bytes }), file.stamp);
    const found = inspect(collection, this.path, file);
    if (found.damage || found.malformed.length || found.isOldVersion) throw new NeedsRecovery(isBeingWritten(found));
    return this.serve(new Table(collection, { header: found.header, byKey: found.byKey }), file?.stamp);
  }
}
