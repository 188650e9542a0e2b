import { join } from "node:path";
import { type Advice, type Config, TodoError } from "@pi-docket/domain";
import { NAMES } from "./collections";
import { commit } from "./commit";
import type { ConfigFile, ConfigState } from "./config-file";
import { NeedsRecovery } from "./document";
import { isIoError, stampOf } from "./files";
import { Folder } from "./folder";
import type { Intent } from "./journal-lines";
import { locate, SYNC_FILE } from "./location";
import { adoptArmoryAlert, armoryAlertPath, reapedByArmory } from "./repair/armory";
import { legacyFile } from "./repair/legacy";
import { isSettled, settle, settleInMemory } from "./repair/settle";
import { type StrayTodo, strayTodos } from "./repair/strays";
import { reapply, stillTakenBack, type TakenBack } from "./repair/taken-back";
import { begin, type Transaction } from "./transaction";
import { ArchiveMoved, ownSnapshotOf, type View, viewOf } from "./view";

/** After this many interrupted tries, a reader takes the lock rather than starve, and a writer gives up. */
const MAX_TRIES = 20;
/** How often a transaction starts over because another program wrote meanwhile. After that, the two are merged. */
const MAX_FRESH_STARTS = 3;
const MAX_OPEN_STORES = 8;

/** Does work that can be left to whoever comes next, who will then meet the same error. */
function unlessRefused(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof TodoError || error instanceof NeedsRecovery)) throw error;
  }
}

/** One store folder, shared with any number of other processes. */
export class Store {
  readonly dir: string;
  /** The path of `todo.json`. */
  readonly path: string;
  /** Whether this process has made a change that someone asked for. */
  hasChanged = false;
  /** The last answer of `isSynced`. */
  wasSynced?: boolean;
  /** The revision at which a reader last checked what another program wrote. */
  private checkedRevision?: string;

  constructor(private readonly folder: Folder) {
    this.dir = folder.dir;
    this.path = folder.documents.live.path;
  }

  /** Waits for no lock, unless a file must be repaired or migrated. `query` may run more than once. */
  read<Result>(query: (view: View) => Result): Result {
    const { folder } = this;
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      folder.journal.refresh();
      this.settleIfFree();
      if (tries === 0 && legacyFile(folder)) this.recover();
      try {
        return query(viewOf(folder));
      } catch (error) {
        if (error instanceof ArchiveMoved) continue;
        if (!(error instanceof NeedsRecovery)) throw error;
        if (error.isBeingWritten) this.readAroundWriter();
        else this.recover();
      }
    }
    return this.exclusively(() => query(viewOf(folder)));
  }

  /**
   * The one way to change the store. `decide` runs alone, on the latest state; if it throws, nothing changes.
   * It runs again if a program without the lock writes meanwhile. Its changes are all or nothing across a crash,
   * and durable when this returns.
   */
  transact<Result>(intent: Intent, clock: () => Date, decide: (tx: Transaction) => Result): Result {
    const { folder } = this;
    return this.exclusively((tries) => {
      const snapshot = ownSnapshotOf(folder);
      const tx = begin(snapshot, clock());
      const result = decide(tx);
      commit(folder, snapshot, tx, { intent, mayStartOver: tries <= MAX_FRESH_STARTS });
      this.hasChanged ||= !intent.automatic && folder.journal.checkpoint.applied > tx.seq;
      if (folder.journal.checkpoint.hasOverwritten) unlessRefused(() => settle(folder));
      return result;
    });
  }

  /**
   * Runs synchronous `work` without blocking the event loop on the store's lock. Work that only reads takes no lock.
   * Work that needs a lock that is taken is abandoned there, and run again in its turn, so it must have no other
   * effect before its first change. Calls run in order, unless `overtakes` lets one that only reads go ahead. An abort
   * ends the wait, with nothing changed.
   */
  whenFree<Result>(work: () => Result, signal?: AbortSignal, options?: { overtakes: boolean }): Promise<Result> {
    const { lock, notices } = this.folder;
    let untold: Advice[] = [];
    return lock.whenFree(
      () => {
        // An abandoned run may have taken notices, which nobody then saw.
        for (const notice of untold) notices.mention(notice);
        untold = notices.peek();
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
    if (isSettled(folder) && !folder.notices.saved.exists() && !stampOf(armoryAlertPath(this.dir))) return;
    this.exclusively(() => {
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
      settle(folder, { distrust: true, mergeConflicts });
      folder.dropArchiveIndex();
      this.exclusively(() => adoptArmoryAlert(folder, viewOf(folder)));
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

  /** Makes those changes again, in one transaction. `unclean` is as after a hard prune, which may be one of them. */
  reapplyTakenBack(intent: Intent, clock: () => Date): { changes: TakenBack[]; unclean: string[] } {
    const { lock, takenBack } = this.folder;
    return lock.hold(() => {
      const { tx, changes } = this.transact(intent, clock, (tx) => {
        const changes = stillTakenBack(takenBack, tx);
        for (const change of changes) reapply(tx, change);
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
    const { documents, journal, config } = this.folder;
    return [...Object.values(documents), journal, config].map(({ path }) => stampOf(path)).join();
  }

  /**
   * A value that changes whenever the journal stops telling all that has happened to the todos: when another
   * program's write is taken in, at a hard prune, and when old entries are dropped. Each of those renews a backup.
   */
  epoch(): string {
    const { live, archive } = this.folder.documents;
    return [live, archive].map(({ backupPath }) => stampOf(backupPath)).join();
  }

  /** Whether a remote has been named. It costs one `stat`. */
  isSynced(): boolean {
    this.wasSynced = stampOf(join(this.dir, SYNC_FILE)) !== "";
    return this.wasSynced;
  }

  private exclusively<Result>(work: (tries: number) => Result): Result {
    return this.folder.lock.hold(() => {
      for (let tries = 1; tries <= MAX_TRIES; tries++) {
        try {
          settle(this.folder);
          return work(tries);
        } catch (error) {
          // Editors and armory-todo take no lock, so a file can change even now.
          if (!(error instanceof NeedsRecovery || error instanceof ArchiveMoved)) throw error;
        }
      }
      throw new TodoError("LOCKED", `Another program keeps rewriting the files in ${this.dir}. Nothing was changed.`);
    });
  }

  /** A reader's part in upkeep: it completes a dead writer's work, and notices changes that were taken back. */
  private settleIfFree(): void {
    const { folder } = this;
    const { isUnfinished, checkpoint } = folder.journal;
    const isOwed = isUnfinished || checkpoint.hasOverwritten;
    if (!isOwed && (this.rewritten().length === 0 || this.checkedRevision === this.revision())) return;
    folder.ifFree(() => {
      this.checkedRevision = this.revision();
      unlessRefused(() => settle(folder, { isReader: true }));
    });
  }

  /** The files that Docket wrote, and another program has written since. */
  private rewritten() {
    const { documents } = this.folder;
    return NAMES.filter((name) => documents[name].mark() && documents[name].isForeign());
  }

  private readAroundWriter(): void {
    const { documents } = this.folder;
    const foreign = NAMES.filter((name) => documents[name].isForeign());
    for (const { name, damage } of settleInMemory(this.folder, foreign)) {
      const text = `${documents[name].path} cannot be read (${damage}), perhaps because it is still being written. This is what Docket last saved there.`;
      if (damage) this.folder.notices.mention({ text, command: ["doctor"] });
    }
  }

  private recover(): void {
    try {
      this.exclusively(() => undefined);
    } catch (error) {
      if (!isIoError(error)) throw error;
      settleInMemory(this.folder, NAMES);
      this.folder.notices.mention({ text: `The store needs repair, which could not be saved. ${error.message}` });
    }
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
