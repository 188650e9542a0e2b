import { join } from "node:path";
import { type Advice, isObject } from "@pi-docket/domain";
import { JsonDocument } from "./json-document";

const MAX_SAVED = 20;

const isWords = (value: unknown) => Array.isArray(value) && value.every((word) => typeof word === "string");

const isAdvice = (notice: unknown): notice is Advice =>
  isObject(notice) && typeof notice.text === "string" && (notice.command === undefined || isWords(notice.command));

function include(notices: Advice[], notice: Advice): void {
  if (!notices.some(({ text }) => text === notice.text)) notices.push(notice);
  if (notices.length > MAX_SAVED) notices.shift();
}

/** What the person must hear about the store: told by the process that found it, and again by the next session. */
export class Notices {
  readonly saved: JsonDocument<Advice[]>;
  private readonly pending: Advice[] = [];

  constructor(dir: string) {
    this.saved = new JsonDocument(join(dir, "todo-notices.json"), {
      guard: (value) => Array.isArray(value) && value.every(isAdvice),
      initial: (): Advice[] => [],
      isDisposable: true,
    });
  }

  /** For this process only. */
  mention(notice: Advice): void {
    include(this.pending, notice);
  }

  /** Needs the lock. */
  raise(notice: Advice): void {
    this.mention(notice);
    this.saved.update((saved) => include(saved, notice));
  }

  take(): Advice[] {
    return this.pending.splice(0);
  }

  peek(): Advice[] {
    return [...this.pending];
  }

  /** Hands the saved notices to this process. Needs the lock. */
  claimSaved(): void {
    for (const notice of this.saved.read()) this.mention(notice);
    this.saved.remove();
  }
}
