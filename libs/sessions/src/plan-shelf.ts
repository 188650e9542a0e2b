import { existsSync } from "node:fs";
import { join } from "node:path";
import { isObject, shortHash } from "@pi-docket/domain";
import { hasWorkLeft, isPlan, movedPlan, type Plan } from "@pi-docket/plan";
import { isLocked, readFile, takeLock, withLock, writeDurably } from "@pi-docket/storage";
import { readRecord, recordNames, removeRecord } from "./record-files";

/** Older untitled plans stay only in their sessions. */
const MAX_UNTITLED = 10;

/**
 * The unfinished plans of one working tree, as one session sees them: `plans/<tree>/<session>.json`. A session holds
 * the kernel's lock on `<session>.lock` while its plan is there, so a lock that is free means that it has ended, even
 * by a crash. Lock files come and go only under the shelf's own lock.
 */
export class PlanShelf {
  private readonly dir: string;
  private readonly own: string;
  private readonly superseded = new Set([""]);
  private release?: () => void;

  constructor(
    private readonly storeDir: string,
    private readonly root: string,
    private readonly session: string,
    /** Stays the same when the working tree is moved. */
    private readonly treeId?: string,
  ) {
    this.dir = join(storeDir, "plans", shortHash(root));
    this.own = shortHash(session);
  }

  /** Fetches the plans that were left when the working tree had another path. */
  followMove(): void {
    const formerRoot = this.lastRoot();
    if (formerRoot === undefined || formerRoot === this.root) return;
    const former = new PlanShelf(this.storeDir, formerRoot, this.session);
    former.locked(() => {
      for (const { name, plan } of former.left(recordNames(former.dir)).reverse()) {
        this.locked(() => this.write(name, movedPlan(plan, formerRoot, this.root)));
        former.remove(name);
      }
    });
    this.locked(() => this.recordRoot());
  }

  /** Takes back the plan that this session left here, if nobody has picked it up. */
  reclaim(): void {
    if (existsSync(this.path(this.own))) this.locked(() => this.hold());
  }

  /** Keeps the session's plan while it is unfinished. Ended sessions' copies of it, or of the one it replaces, go. */
  keep(plan: Plan, replaced: Plan = plan): void {
    if (!hasWorkLeft(plan) && !existsSync(this.dir)) return;
    this.locked(() => {
      // The same session may be open in another process, which came first.
      if (!this.hold()) return;
      if (hasWorkLeft(plan)) this.write(this.own, plan);
      else this.remove(this.own);
      const keys = [plan.key, replaced.key].filter((key) => !this.superseded.has(key));
      if (keys.length > 0) this.sweep(keys);
    });
  }

  /** The newest plan that an ended session left and that `fits`. */
  peek(fits: (plan: Plan) => boolean = () => true): Plan | undefined {
    return this.others().length > 0 ? this.locked(() => this.left().find(({ plan }) => fits(plan))?.plan) : undefined;
  }

  /** Like `peek`, but the plan becomes this session's, so that no other gets it too. */
  take(fits: (plan: Plan) => boolean = () => true): Plan | undefined {
    if (this.others().length === 0) return undefined;
    return this.locked(() => {
      const found = this.left().find(({ plan }) => fits(plan));
      if (!found || !this.hold()) return undefined;
      writeDurably(this.path(this.own), found.bytes);
      this.remove(found.name);
      return found.plan;
    });
  }

  /** True only the first time that this working tree is asked about `text`. */
  isFirstSight(text: string): boolean {
    const marker = this.path(shortHash(text), "seen");
    if (existsSync(marker)) return false;
    return this.locked(() => {
      if (existsSync(marker)) return false;
      writeDurably(marker, "");
      return true;
    });
  }

  /** Leaves the plan for the next session. */
  close(): void {
    this.release?.();
    this.release = undefined;
  }

  private path(name: string, extension = "json"): string {
    return join(this.dir, `${name}.${extension}`);
  }

  private rootFile(): string | undefined {
    return this.treeId && join(this.storeDir, "plans", `${this.treeId}.root`);
  }

  /** Where the working tree was when a plan was last kept. */
  private lastRoot(): string | undefined {
    const file = this.rootFile();
    return file && readFile(file)?.bytes.toString();
  }

  private write(name: string, plan: Plan): void {
    writeDurably(this.path(name), JSON.stringify({ version: 1, root: this.root, plan }));
    this.recordRoot();
  }

  private recordRoot(): void {
    const file = this.rootFile();
    if (file && this.lastRoot() !== this.root) writeDurably(file, this.root);
  }

  private locked<Result>(work: () => Result): Result {
    return withLock(this.path("shelf", "lock"), work);
  }

  private hold(): boolean {
    this.release ??= takeLock(this.path(this.own, "lock"));
    return this.release !== undefined;
  }

  private remove(name: string): void {
    if (name === this.own) this.close();
    removeRecord(join(this.dir, name));
  }

  private others(): string[] {
    return recordNames(this.dir).filter((name) => name !== this.own);
  }

  /** Newest first. A file that is no plan of this version is left alone. */
  private left(names = this.others()): { name: string; plan: Plan; bytes: Buffer; modified: Date }[] {
    const found = names.flatMap((name) => {
      const file = isLocked(this.path(name, "lock")) ? undefined : readRecord(join(this.dir, name));
      const saved = file?.content;
      const isOurs = isObject(saved) && saved.version === 1 && saved.root === this.root;
      return file && isOurs && isPlan(saved.plan) ? [{ name, plan: saved.plan, ...file }] : [];
    });
    return found.sort((a, b) => b.modified.getTime() - a.modified.getTime());
  }

  private sweep(keys: string[]): void {
    const left = this.left();
    const copies = left.filter(({ plan }) => keys.includes(plan.key));
    const untitled = left.filter(({ plan }) => !plan.title && !keys.includes(plan.key));
    // One of the untitled plans that may stay is this session's own, which is not in the list.
    for (const { name } of [...copies, ...untitled.slice(MAX_UNTITLED - 1)]) this.remove(name);
    for (const key of keys) this.superseded.add(key);
  }
}
