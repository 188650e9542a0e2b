import { join } from "node:path";
import { type Advice, isObject } from "@pi-docket/domain";
import { tryParse } from "./decode";
import { readFile, removeFile, stampOf, writeDurably } from "./files";

const MAX_SAVED = 20;

/** What the person must hear about the store: told by the process that found it, and again by the next session. */
export class Notices {
  private readonly path: string;
  private untold: Advice[] = [];

  constructor(dir: string) {
    this.path = join(dir, "todo-notices.json");
  }

  /** For this process only. */
  mention(notice: Advice): void {
    if (!this.untold.some(({ text }) => text === notice.text)) this.untold = [...this.untold, notice].slice(-MAX_SAVED);
  }

  /** Needs the lock. */
  raise(notice: Advice): void {
    this.mention(notice);
    writeDurably(this.path, `${JSON.stringify([...this.saved(), notice].slice(-MAX_SAVED), null, 2)}\n`);
  }

  take(): Advice[] {
    return this.untold.splice(0);
  }

  hasSaved(): boolean {
    return stampOf(this.path) !== "";
  }

  /** Hands the saved notices to this process. Needs the lock. */
  claimSaved(): void {
    for (const notice of this.saved()) this.mention(notice);
    removeFile(this.path);
  }

  private saved(): Advice[] {
    const saved = tryParse(readFile(this.path)?.bytes.toString() ?? "");
    return Array.isArray(saved)
      ? (saved.filter((notice) => isObject(notice) && typeof notice.text === "string") as Advice[])
      : [];
  }
}
