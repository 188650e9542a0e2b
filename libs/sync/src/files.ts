// What sync keeps in the store. sync.json names the remotes. All that is under sync/ can be lost, and no todo with it.
import { join } from "node:path";
import { isObject } from "@pi-docket/domain";
import { JsonDocument, type Store, SYNC_FILE, SYNC_FOLDER } from "@pi-docket/storage";
import type { Address } from "./address";
import type { Manifest, Tombstone } from "./format";

export interface Remote extends Address {
  /** Names its folder. A shared project's entry in the registry has it as `sharedOn`. */
  key: string;
  holds: Manifest["holds"];
  /** Who its commits are by, as `Name <email>`. */
  author: string;
  /** The todos that were destroyed here before it was named. Their copies elsewhere are left alone. */
  destroyedBefore?: string[];
}

/** A point in the store's history. */
export interface Cursor {
  seq: number;
  /** When the store stood there. */
  at: string;
  /** When this differs, the journal does not tell all that has changed since. */
  epoch: string;
}

/** How far one remote's sync has come. It holds ids, and never a todo's text. */
export interface Progress {
  /** The commit that the store has taken in, and that the next merge starts from. */
  base?: string;
  /** The base has the store's changes up to here, but for `unsent`. */
  cursor?: Cursor;
  /** The todos that the base lacks, or has in an older form. */
  unsent: string[];
  /** The tombstones that the base lacks. */
  tombstones: Tombstone[];
  /** The todos whose line in the base was passed over. No merge may start from such a line. */
  passedOver: string[];
  /** The projects that other machines share with a team. */
  sharedElsewhere?: string[];
  /** The highest number that was ever seen for each machine in the manifest's `pushes`. */
  pushes: Record<string, number>;
  /** Written before a transaction, and true once the journal has it. */
  receiving?: { seq: number; at: string; next: Partial<Progress> };
  /** Written before a push, and true once the manifest has that number. */
  sending?: { number: number; next: Partial<Progress> };
  /** How many commits the mirror has gained since it was last cut down to one. */
  commits: number;
  mirrorHasDestroyed?: boolean;
  historyHasDestroyed?: boolean;
  syncedAt?: string;
  error?: { text: string; at: string; isTold: boolean };
  /** What the person has not heard yet. */
  news: string[];
}

const isRemote = (value: unknown) =>
  isObject(value) &&
  [value.url, value.branch, value.author].every((text) => typeof text === "string") &&
  /^\w+$/.test(String(value.key)) &&
  Array.isArray(value.destroyedBefore ?? []) &&
  (value.holds === "backlog" || value.holds === "project");

export const remotesFile = ({ dir }: Store) =>
  new JsonDocument(join(dir, SYNC_FILE), {
    guard: (value): value is { remotes: Remote[] } =>
      isObject(value) && Array.isArray(value.remotes) && value.remotes.every(isRemote),
    initial: () => ({ remotes: [] as Remote[] }),
  });

export const syncPath = ({ dir }: Store, ...names: string[]): string => join(dir, SYNC_FOLDER, ...names);

export const progressFile = (store: Store, { key }: Remote) =>
  new JsonDocument<Progress>(syncPath(store, key, "progress.json"), {
    guard: (value): value is Progress =>
      isObject(value) &&
      isObject(value.pushes) &&
      [value.unsent, value.tombstones, value.passedOver, value.news].every(Array.isArray),
    initial: () => ({ unsent: [], tombstones: [], passedOver: [], pushes: {}, commits: 0, news: [] }),
    isDisposable: true,
  });
