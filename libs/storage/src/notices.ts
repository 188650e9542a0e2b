import { join } from "node:path";
import { type Advice, isObject } from "@pi-docket/domain";
import { tryParse } from "./decode";
import { readFile, removeFile, stampOf, writeDurably } from "./files";

const MAX_SAVED = 20;

const isWords = (value: unknown) => Array.isArray(value) && value.every((word) => typeof word === "string");

const isAdvice = (notice: unknown): notice is Advice =>
  isObject(notice) && typeof notice.text === "string" && (notice.command === undefined || isWords(notice.command));

const including = (notices: Advice[], notice: Advice) =>
  notices.some(({ text }) => text === notice.text) ? notices : [...notices, notice].slice(-MAX_SAVED);

/** What the person must hear about the store: told by the process that found it, and again by the next session. */
export class Notices {
  readonly path: string;
  private untold: Advice[] = [];

  constructor(dir: string) {
    this.path = join(dir, "todo-notices.json");
  }

  /** For this process only. */
  mention(notice: Advice): void {
    this.untold = including(this.untold, notice);
  }

  /** Needs the lock. */
  raise(notice: Advice): void {
    this.mention(notice);
    writeDurably(this.path, `${JSON.stringify(including(this.saved(), notice), null, 2)}\n`);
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
    return Array.isArray(saved) ? saved.filter(isAdvice) : [];
  }
}
