import { NAMES } from "./collections";
import { NeedsRecovery } from "./document";
import { isIoError } from "./files";
import type { Folder } from "./folder";
import { legacyFile } from "./repair/legacy";
import { reconcileInMemory, tryToReconcile } from "./repair/reconcile";
import { ArchiveMoved, type View, viewOf } from "./view";
import { exclusively } from "./writing";

/** After this many interrupted tries, a reader takes the lock rather than starve. */
const MAX_TRIES = 20;

/** Reads a store without its lock, while others write. */
export class Reader {
  /** The revision at which it last checked what another program wrote. */
  private checkedRevision?: string;

  constructor(private readonly folder: Folder) {}

  read<Result>(query: (view: View) => Result): Result {
    const { folder } = this;
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      folder.journal.refresh();
      this.reconcileIfFree();
      if (tries === 0 && legacyFile(folder)) this.recover();
      try {
        return query(viewOf(folder));
      } catch (error) {
        if (error instanceof ArchiveMoved) continue;
        if (!(error instanceof NeedsRecovery)) throw error;
        if (error.isBeingWritten) this.serveLastSaved();
        else this.recover();
      }
    }
    return exclusively(folder, () => query(viewOf(folder)));
  }

  /** Completes a dead writer's work, and notices changes that were taken back. */
  private reconcileIfFree(): void {
    const { folder } = this;
    const isRewritten = Object.values(folder.documents).some((file) => file.lastWrite() && file.isForeign());
    const isUnchecked = isRewritten && this.checkedRevision !== folder.revision();
    if (!isUnchecked && !folder.journal.hasWorkLeft) return;
    folder.ifFree(() => {
      this.checkedRevision = folder.revision();
      tryToReconcile(folder, { isReader: true });
    });
  }

  /** For as long as another program may be in the middle of writing a file. */
  private serveLastSaved(): void {
    const { documents, notices } = this.folder;
    const foreign = NAMES.filter((name) => documents[name].isForeign());
    for (const { name, damage } of reconcileInMemory(this.folder, foreign)) {
      const text = `${documents[name].path} cannot be read (${damage}), perhaps because it is still being written. This is what Docket last saved there.`;
      if (damage) notices.mention({ text, command: ["doctor"] });
    }
  }

  private recover(): void {
    try {
      exclusively(this.folder, () => undefined);
    } catch (error) {
      if (!isIoError(error)) throw error;
      reconcileInMemory(this.folder, NAMES);
      this.folder.notices.mention({ text: `The store needs repair, which could not be saved. ${error.message}` });
    }
  }
}
