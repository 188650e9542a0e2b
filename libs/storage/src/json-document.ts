import { dirname } from "node:path";
import { TodoError } from "@pi-docket/domain";
import { LowSync, type SyncAdapter } from "lowdb";
import { decodeText, parseJson } from "./decode";
import { createFolder, readFile, removeFile, stampOf } from "./files";
import { writeDurably } from "./staged-file";

export interface DocumentShape<Data> {
  /** Whether a value is such a document. */
  guard(value: unknown): value is Data;
  /** What the guard asks for, such as "a list", for the message when it fails. */
  form?: string;
  /** What a missing file holds. */
  initial(): Data;
  /** Whether a file that cannot be understood counts as missing. Otherwise it is an error, and is never overwritten. */
  isDisposable?: boolean;
}

/** lowdb's own file adapter neither syncs nor keeps a file private, and reads only strict JSON in UTF-8. */
class DurableJsonFile<Data> implements SyncAdapter<Data> {
  constructor(
    private readonly path: string,
    private readonly shape: DocumentShape<Data>,
  ) {}

  read(): Data | null {
    const file = readFile(this.path);
    if (!file) return null;
    try {
      return this.checked(parseJson(decodeText(file.bytes, this.path)));
    } catch (error) {
      if (this.shape.isDisposable) return null;
      if (error instanceof TodoError) throw error;
      throw new TodoError("INVALID", `${this.path} is not JSON: ${(error as Error).message}.`);
    }
  }

  write(data: Data): void {
    const text = `${JSON.stringify(data, null, 2)}\n`;
    this.checked(JSON.parse(text));
    createFolder(dirname(this.path));
    writeDurably(this.path, text);
  }

  private checked(value: unknown): Data {
    if (this.shape.guard(value)) return value;
    throw new TodoError("INVALID", `${this.path} must be ${this.shape.form ?? "of the form that Docket keeps there"}.`);
  }
}

/** A small JSON file that is read and replaced whole. Anyone may read it; its writers must share a lock. */
export class JsonDocument<Data> {
  constructor(
    readonly path: string,
    private readonly shape: DocumentShape<Data>,
  ) {}

  exists(): boolean {
    return stampOf(this.path) !== "";
  }

  /** The caller's own copy of what the file holds now. */
  read(): Data {
    return this.open().data;
  }

  /** Saves the data as `change` leaves it, durably, and returns it. If `change` throws, nothing is written. */
  update(change: (data: Data) => void): Data {
    const db = this.open();
    db.update(change);
    return db.data;
  }

  /** Replaces the content, durably. */
  write(data: Data): void {
    new LowSync(new DurableJsonFile(this.path, this.shape), data).write();
  }

  remove(): void {
    removeFile(this.path);
  }

  private open(): LowSync<Data> {
    const db = new LowSync(new DurableJsonFile(this.path, this.shape), this.shape.initial());
    db.read();
    return db;
  }
}
