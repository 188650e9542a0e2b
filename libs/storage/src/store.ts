import type { Advice, Config } from "@pi-docket/domain";
import type { ConfigFile, ConfigState } from "./config-file";
import { NeedsRecovery } from "./document";
import { isIoError, stampOf } from "./files";
import { Folder } from "./folder";
import type { Intent } from "./journal-lines";
import { legacyFile } from "./legacy";
import { locate } from "./location";
import { isSettled, settle, settleInMemory } from "./recovery";
import { adoptArmoryAlert, armoryAlertPath, reapedByArmory, type StrayTodo, strayTodos } from "./side-files";
import { begin, commit, type Transaction } from "./transaction";
import { ArchiveMoved, snapshotOf, type View, viewOf } from "./view";

/** After this many interrupted tries, a reader takes the lock rather than starve. */
const MAX_READ_TRIES = 20;
const MAX_OPEN_STORES = 8;

/** One store folder, shared with any number of other processes. */
export class Store {
  readonly dir: string;
  /** The path of `todo.json`. */
  readonly path: string;

  constructor(private readonly folder: Folder) {
    this.dir = folder.dir;
    this.path = folder.documents.live.path;
  }

  /** Waits for no lock, unless a file must be repaired or migrated. `query` may run more than once. */
  read<Result>(query: (view: View) => Result): Result {
    const { folder } = this;
    for (let tries = 0; tries < MAX_READ_TRIES; tries++) {
      folder.journal.refresh();
      if (folder.journal.isUnfinished) folder.ifFree(() => settle(folder));
      if (tries === 0 && legacyFile(folder)) this.recover();
      try {
        return query(viewOf(folder));
      } catch (error) {
        if (error instanceof NeedsRecovery) this.recover();
        else if (!(error instanceof ArchiveMoved)) throw error;
      }
    }
    return this.exclusively(() => query(viewOf(folder)));
  }

  /**
   * The one way to change the store. `decide` runs alone, on the latest state; if it throws, nothing changes.
   * Its changes are all or nothing across a crash, and durable when this returns.
   */
  transact<Result>(intent: Intent, clock: () => Date, decide: (tx: Transaction) => Result): Result {
    return this.exclusively(() => {
      const tx = begin(snapshotOf(this.folder), clock());
      const result = decide(tx);
      commit(this.folder, tx, intent);
      return result;
    });
  }

  /**
   * Runs synchronous `work` without blocking the event loop on the store's lock. Work that only reads takes no lock.
   * Work that needs a lock that is taken is abandoned there, and run again in its turn, so it must have no other
   * effect before its first change. Calls run in order. An abort ends the wait, with nothing changed.
   */
  whenFree<Result>(work: () => Result, signal?: AbortSignal): Promise<Result> {
    const { lock, notices } = this.folder;
    let untold: Advice[] = [];
    return lock.whenFree(() => {
      // An abandoned run may have taken notices, which nobody then saw.
      for (const notice of untold) notices.mention(notice);
      untold = notices.peek();
      return work();
    }, signal);
  }

  config(): ConfigState {
    return this.folder.config.read();
  }

  updateConfig(change: Parameters<ConfigFile["update"]>[0]): Config {
    return this.folder.lock.hold(() => this.folder.config.update(change));
  }

  /** Takes in what others have written, and the notices that no session has shown yet. Costs a few `stat`s when there are none. */
  catchUp(): void {
    const { folder } = this;
    folder.journal.refresh();
    if (isSettled(folder) && !folder.notices.saved.exists() && !stampOf(armoryAlertPath(this.dir))) return;
    this.exclusively(() => {
      adoptArmoryAlert(folder, viewOf(folder));
      folder.notices.claimSaved();
    });
  }

  /** Checks every record of every file, even those that look untouched, and repairs what is damaged. */
  verify(): void {
    const { folder } = this;
    this.exclusively(() => {
      settle(folder, { distrust: true });
      folder.dropArchiveIndex();
      adoptArmoryAlert(folder, viewOf(folder));
    });
  }

  /** What this process has found wrong with the store since the last call. */
  takeNotices(): Advice[] {
    return this.folder.notices.take();
  }

  strayTodos(): StrayTodo[] {
    return strayTodos(this.dir);
  }

  /** How many todos have ever been reaped here. */
  reapedCount(): number {
    this.folder.journal.refresh();
    return this.folder.journal.checkpoint.reaped + reapedByArmory(this.dir);
  }

  /** A value that changes whenever anything in the store may have. It reads no file. */
  revision(): string {
    const { documents, journal, config } = this.folder;
    return [...Object.values(documents), journal, config].map(({ path }) => stampOf(path)).join();
  }

  private exclusively<Result>(work: () => Result): Result {
    return this.folder.lock.hold(() => {
      for (let tries = 1; ; tries++) {
        settle(this.folder);
        try {
          return work();
        } catch (error) {
          // Editors and armory-todo take no lock, so a file can change even now.
          if (tries === MAX_READ_TRIES || !(error instanceof NeedsRecovery || error instanceof ArchiveMoved))
            throw error;
        }
      }
    });
  }

  private recover(): void {
    try {
      this.exclusively(() => undefined);
    } catch (error) {
      if (!isIoError(error)) throw error;
      settleInMemory(this.folder);
      this.folder.notices.mention({ text: `The store needs repair, which could not be saved. ${error.message}` });
    }
  }
}

const stores = new Map<string, Store>();

/** The store in `dir`: by default `TODO_DIR`, else pi's own folder. Opening it touches no file. */
export function openStore(dir?: string): Store {
  const location = locate(dir);
  const key = `${location.dir}\0${location.legacyPath}`;
  const store = stores.get(key) ?? new Store(new Folder(location.dir, location.legacyPath));
  stores.set(key, store);
  const [oldest = ""] = stores.keys();
  if (stores.size > MAX_OPEN_STORES) stores.delete(oldest);
  return store;
}
