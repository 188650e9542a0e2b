import { join } from "node:path";
import type { Advice, Config } from "@pi-docket/domain";
import { epochAt } from "./checkpoint";
import type { ConfigFile, ConfigState } from "./config-file";
import { stampOf } from "./files";
import { Folder } from "./folder";
import type { Intent } from "./journal-lines";
import { locate, SYNC_FILE } from "./location";
import { Reader } from "./reader";
import { adoptArmoryAlert, armoryAlertPath, reapedByArmory } from "./repair/armory";
import { isReconciled, reconcile } from "./repair/reconcile";
import { type StrayTodo, strayTodos } from "./repair/strays";
import { reapply, stillTakenBack, type TakenBack } from "./repair/taken-back";
import type { Transaction } from "./transaction";
import { type View, viewOf } from "./view";
import { exclusively, transact } from "./writing";

const MAX_OPEN_STORES = 8;

/** One store folder, shared with any number of other processes. */
export class Store {
  readonly dir: string;
  /** The path of `todo.json`. */
  readonly path: string;
  /** Whether this process has made a change that someone asked for. */
  hasChanged = false;
  /** The last answer of `isSynced`. */
  wasSynced?: boolean;
  private readonly reader: Reader;

  constructor(private readonly folder: Folder) {
    this.dir = folder.dir;
    this.path = folder.documents.live.path;
    this.reader = new Reader(folder);
  }

  /** Waits for no lock, unless a file must be repaired or migrated. `query` may run more than once. */
  read<Result>(query: (view: View) => Result): Result {
    return this.reader.read(query);
  }

  /**
   * The one way to change the store. `decide` runs alone, on the latest state; if it throws, nothing changes.
   * It runs again if a program without the lock writes meanwhile. Its changes are all or nothing across a crash,
   * and durable when this returns.
   */
  transact<Result>(intent: Intent, clock: () => Date, decide: (tx: Transaction) => Result): Result {
    const { result, hasChanged } = transact(this.folder, intent, clock, decide);
    if (hasChanged && !intent.automatic) this.hasChanged = true;
    return result;
  }

  /**
   * Runs synchronous `work` without blocking the event loop on the store's lock. Work that only reads takes no lock.
   * Work that needs a lock that is taken is abandoned there, and run again in its turn, so it must have no other
   * effect before its first change. Calls run in order, unless `overtakes` lets one that only reads go ahead. An abort
   * ends the wait, with nothing changed.
   */
  whenFree<Result>(work: () => Result, signal?: AbortSignal, options?: { overtakes: boolean }): Promise<Result> {
    const { lock, notices } = this.folder;
    let pending: Advice[] = [];
    return lock.whenFree(
      () => {
        // An abandoned run may have taken notices, which nobody then saw.
        for (const notice of pending) notices.mention(notice);
        pending = notices.peek();
        return work();
      },
      signal,
      options,
    );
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
    if (isReconciled(folder) && !folder.notices.saved.exists() && !stampOf(armoryAlertPath(this.dir))) return;
    exclusively(folder, () => {
      adoptArmoryAlert(folder, viewOf(folder));
      folder.notices.claimSaved();
    });
  }

  /**
   * Checks every record of every file, even those that look untouched, and repairs what is damaged.
   * A file with git's conflict markers is an error, unless `mergeConflicts` says to keep both of its sides.
   */
  verify({ mergeConflicts = false } = {}): void {
    const { folder } = this;
    folder.lock.hold(() => {
      reconcile(folder, { checkAll: true, mergeConflicts });
      folder.dropArchiveIndex();
      exclusively(folder, () => adoptArmoryAlert(folder, viewOf(folder)));
    });
  }

  /** What this process has found wrong with the store since the last call. */
  takeNotices(): Advice[] {
    return this.folder.notices.take();
  }

  strayTodos(): StrayTodo[] {
    return strayTodos(this.dir);
  }

  /** The changes that an older copy of a file took back, and that the store still lacks. */
  takenBack(): TakenBack[] {
    return this.read((view) => stillTakenBack(this.folder.takenBack, view));
  }

  /**
   * Makes those changes again, in one transaction, which `check` ends with the ids of their todos.
   * `unclean` is as after a hard prune, which may be one of them.
   */
  reapplyTakenBack(
    intent: Intent,
    clock: () => Date,
    check?: (tx: Transaction, ids: string[]) => void,
  ): { changes: TakenBack[]; unclean: string[] } {
    const { lock, takenBack } = this.folder;
    return lock.hold(() => {
      const { tx, changes } = this.transact(intent, clock, (tx) => {
        const changes = stillTakenBack(takenBack, tx);
        for (const change of changes) reapply(tx, change);
        check?.(
          tx,
          changes.flatMap((change) => (change.in === "projects" ? [] : change.id)),
        );
        return { tx, changes };
      });
      takenBack.remove();
      return { changes, unclean: tx.unclean };
    });
  }

  /** How many todos have ever been reaped here. */
  reapedCount(): number {
    this.folder.journal.refresh();
    return this.folder.journal.checkpoint.reaped + reapedByArmory(this.dir);
  }

  /** A value that changes whenever anything in the store may have. It reads no file. */
  revision(): string {
    return this.folder.revision();
  }

  /**
   * A value that changes whenever the journal stops telling all that has happened to the todos: when another
   * program's write is taken in, and at a hard prune. Both renew a backup. A trim does too, but keeps the epoch.
   */
  epoch(): number {
    return epochAt(this.folder, this.folder.journal.checkpoint);
  }

  /** Whether a remote has been named. It costs one `stat`. */
  isSynced(): boolean {
    this.wasSynced = stampOf(join(this.dir, SYNC_FILE)) !== "";
    return this.wasSynced;
  }
}

const stores = new Map<string, Store>();

/** The store in `dir`: by default `TODO_DIR`, else in pi's own folder. Opening it reads and writes no file. */
export function openStore(dir?: string): Store {
  const location = locate(dir);
  const key = `${location.dir}\0${location.legacyPath}`;
  const store = stores.get(key) ?? new Store(new Folder(location.dir, location.legacyPath));
  stores.set(key, store);
  const [oldest = ""] = stores.keys();
  if (stores.size > MAX_OPEN_STORES) stores.delete(oldest);
  return store;
}
