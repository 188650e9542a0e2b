import { join } from "node:path";
import { ArchiveIndex } from "./archive-index";
import { type CollectionName, COLLECTIONS, type Records } from "./collections";
import { ConfigFile } from "./config-file";
import { Document } from "./document";
import { FairLock } from "./fair-lock";
import { ifPossible, readFile, removeFile, stampOf } from "./files";
import { Journal } from "./journal";
import { JsonDocument } from "./json-document";
import { Notices } from "./notices";
import { type TakenBackFile, takenBackFile } from "./repair/taken-back";
import { writeDurably } from "./staged-file";

type Documents = { [Name in CollectionName]: Document<Records[Name]> };

const locks = new Map<string, FairLock>();

/** One for each folder, so that a process never waits for itself. People delete lock files, so there is a hidden spare. */
function lockOf(dir: string): FairLock {
  const lock = locks.get(dir) ?? new FairLock(join(dir, "todo.lock"), join(dir, ".todo-guard"));
  locks.set(dir, lock);
  return lock;
}

/** The files of one store, and this process's cache of them. */
export class Folder {
  readonly journal: Journal;
  readonly documents: Documents;
  readonly config: ConfigFile;
  readonly notices: Notices;
  /** The ids that hard prunes destroyed. */
  readonly destroyed: JsonDocument<string[]>;
  readonly takenBack: TakenBackFile;
  readonly indexPath: string;
  readonly lock: FairLock;
  private index?: { version: string; value: ArchiveIndex };

  constructor(
    readonly dir: string,
    /** Where armory-todo's version 1 kept its single file, when this is the default folder. */
    readonly legacyPath?: string,
  ) {
    const open = <Name extends CollectionName>(name: Name) =>
      new Document(join(dir, COLLECTIONS[name].file), COLLECTIONS[name], () => this.journal.checkpoint.files[name]);
    this.documents = { live: open("live"), archive: open("archive"), projects: open("projects") };
    this.journal = new Journal(join(dir, "todo-journal.jsonl"));
    this.config = new ConfigFile(dir);
    this.notices = new Notices(dir);
    this.destroyed = new JsonDocument(join(dir, "todo-destroyed.json"), {
      guard: (value) => Array.isArray(value) && value.every((id) => typeof id === "string"),
      initial: (): string[] => [],
      isDisposable: true,
    });
    this.takenBack = takenBackFile(dir);
    this.indexPath = join(dir, "todo-archive.index");
    this.lock = lockOf(dir);
  }

  /** For code that treats every document alike. */
  document(name: CollectionName): Document<Records[CollectionName]> {
    return this.documents[name] as Document<Records[CollectionName]>;
  }

  /** Changes whenever one of the files that callers see does. */
  revision(): string {
    return [...Object.values(this.documents), this.journal, this.config].map(({ path }) => stampOf(path)).join();
  }

  /** Does work that a reader must not wait for: only if the lock is free, or already ours, and the folder writable. */
  ifFree(work: () => void): void {
    ifPossible(() => this.lock.ifFree(work));
  }

  /** The journal is read first: an id is saved before the journal can lose it. */
  destroyedIds(): Set<string> {
    return new Set([...this.journal.destroyedIds(), ...this.destroyed.read()]);
  }

  /** Copies them out of the journal. Needs the lock. */
  saveDestroyedIds(): void {
    const ids = this.destroyedIds();
    if (ids.size > this.destroyed.read().length) this.destroyed.write([...ids].sort());
  }

  /** Reads the archive only when no saved index matches it. */
  archiveIndex(): ArchiveIndex {
    const { archive } = this.documents;
    const version = archive.version();
    if (this.index?.version === version) return this.index.value;
    const stamp = stampOf(archive.path);
    const file = readFile(this.indexPath);
    const saved = file && ArchiveIndex.decode(file.bytes, stamp);
    const value = saved ?? ArchiveIndex.of(archive.read().all());
    this.index = { version, value };
    if (!saved && stamp)
      this.ifFree(() => {
        if (stampOf(archive.path) === stamp) this.saveArchiveIndex(value, stamp);
      });
    return value;
  }

  saveArchiveIndex(value: ArchiveIndex, stamp: string): void {
    ifPossible(() => writeDurably(this.indexPath, value.encode(stamp)));
  }

  /** The next reader derives it again. Needs the lock. */
  dropArchiveIndex(): void {
    this.index = undefined;
    removeFile(this.indexPath);
  }
}
