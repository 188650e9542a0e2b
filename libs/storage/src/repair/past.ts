// What Docket knows of a file without reading it: from its backup and the journal.
import type { Todo } from "@pi-docket/domain";
import { type CollectionName, type Item, setOrDelete } from "../collections";
import { readFile } from "../files";
import type { Folder } from "../folder";
import type { Entry } from "../journal-lines";
import { inspect, type Inspection } from "./inspect";

/** An earlier state of a record. `null` means that the file did not have it. */
export interface PastVersion {
  record: Item | null;
  replacedBy: Pick<Entry, "seq" | "at" | "op" | "automatic">;
}

export class Past {
  /** What the file holds if nobody else has written, and every committed entry is applied. */
  readonly committed: Inspection<Item>;
  /** The todos that entries since the backup destroyed. */
  readonly destroyed: Todo[] = [];
  private versions?: Map<string, PastVersion[]>;
  private readonly destroyedBy = new Map<string, PastVersion["replacedBy"]>();
  private destroyedIds?: ReadonlySet<string>;

  constructor(
    private readonly folder: Folder,
    private readonly name: CollectionName,
  ) {
    const { backupPath, collection, lastWrite } = folder.document(name);
    this.committed = inspect(collection, backupPath, readFile(backupPath));
    const entries = [...folder.journal.entriesAfter(lastWrite()?.backup ?? 0)];
    for (const entry of entries.reverse()) this.replay(entry);
  }

  /** Newest first, as far as the journal reaches. */
  versionsOf(key: string): PastVersion[] {
    this.versions ??= this.readVersions();
    return this.versions.get(key) ?? [];
  }

  /** Every state that the record is known to have had in this file, newest first. */
  recordsOf(key: string): Item[] {
    const earlier = this.versionsOf(key).map(({ record }) => record);
    return [this.committed.byKey.get(key), ...earlier].flatMap((record) => record ?? []);
  }

  /** Nothing if no hard prune destroyed it. The entry is absent once the journal has lost it. */
  destructionOf(key: string): { entry?: PastVersion["replacedBy"] } | undefined {
    this.versions ??= this.readVersions();
    this.destroyedIds ??= this.folder.destroyedIds();
    return this.name !== "projects" && this.destroyedIds.has(key) ? { entry: this.destroyedBy.get(key) } : undefined;
  }

  private replay({ changes, destroyed = [] }: Entry): void {
    const { byKey } = this.committed;
    for (const id of this.name === "projects" ? [] : destroyed) {
      if (byKey.has(id)) this.destroyed.push(byKey.get(id) as Todo);
      byKey.delete(id);
    }
    for (const { key, after } of changes.filter((change) => change.in === this.name)) setOrDelete(byKey, key, after);
  }

  private readVersions(): Map<string, PastVersion[]> {
    const byKey = new Map<string, PastVersion[]>();
    for (const { changes, destroyed = [], ...replacedBy } of this.folder.journal.entriesAfter(0)) {
      for (const id of destroyed) if (!this.destroyedBy.has(id)) this.destroyedBy.set(id, replacedBy);
      for (const { key, before } of changes.filter((change) => change.in === this.name)) {
        const versions = byKey.get(key) ?? [];
        versions.push({ record: before, replacedBy });
        byKey.set(key, versions);
      }
    }
    return byKey;
  }
}
