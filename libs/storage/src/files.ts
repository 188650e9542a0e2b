import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { TodoError } from "@pi-docket/domain";

export const FILE_MODE = 0o600;
export const TEMP_SUFFIX = ".docket-tmp";

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** Runs file work, and turns a system error into one that names the file and the cause. */
export function attempt<Result>(verb: string, path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof TodoError || !codeOf(error)) throw error;
    const cause = (error as Error).message.replace(/^(\w+): ([^,]+).*/s, "$2 ($1)");
    throw new TodoError("IO", `Could not ${verb} ${path}: ${cause}.`);
  }
}

export const isIoError = (error: unknown): error is TodoError => error instanceof TodoError && error.code === "IO";

/** Does work that the store can go without, such as saving what can be derived again. Tells whether it was done. */
export function ifPossible(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (isIoError(error)) return false;
    throw error;
  }
}

export const sleep = (milliseconds: number): void =>
  void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/** With the `size` that was read or written, the stamp of a file that someone cut short meanwhile matches nothing. */
const stampFrom = (stat?: fs.BigIntStats, size: bigint | number | undefined = stat?.size) =>
  stat ? `${stat.ino}:${size}:${stat.mtimeNs}:${stat.ctimeNs}` : "";

/** A value that changes whenever the file does. Empty for a missing file. */
export const stampOf = (path: string): string =>
  stampFrom(attempt("read", path, () => fs.statSync(path, { bigint: true, throwIfNoEntry: false })));

export const stampOfOpen = (fd: number, size?: number): string => stampFrom(fs.fstatSync(fd, { bigint: true }), size);

export function withFile<Result>(path: string, flags: string, use: (fd: number) => Result): Result {
  const fd = fs.openSync(path, flags, FILE_MODE);
  try {
    return use(fd);
  } finally {
    fs.closeSync(fd);
  }
}

export interface FileContent {
  bytes: Buffer;
  stamp: string;
  modified: Date;
}

/** The file, or only its `last` bytes. Nothing when it is missing. */
export function readFile(path: string, last = Infinity): FileContent | undefined {
  return attempt("read", path, () => {
    try {
      return withFile(path, "r", (fd) => {
        const stat = fs.fstatSync(fd, { bigint: true });
        const skipped = Math.max(0, Number(stat.size) - last);
        const tail = Buffer.alloc(skipped ? last : 0);
        const bytes = skipped ? tail.subarray(0, fs.readSync(fd, tail, 0, last, skipped)) : fs.readFileSync(fd);
        return { bytes, stamp: stampFrom(stat, skipped + bytes.length), modified: stat.mtime };
      });
    } catch (error) {
      if (codeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  });
}

export const removeFile = (path: string): void => attempt("remove", path, () => fs.rmSync(path, { force: true }));

export const listFolder = (dir: string): string[] =>
  attempt("read", dir, () => (fs.existsSync(dir) ? fs.readdirSync(dir).sort() : []));

/** Windows cannot sync a folder, and nor can some network and shared file systems. */
export function syncFolder(dir: string): void {
  try {
    if (process.platform !== "win32") withFile(dir, "r", fs.fsyncSync);
  } catch (error) {
    if (codeOf(error) !== "EINVAL" && codeOf(error) !== "ENOTSUP") throw error;
  }
}

export function createFolder(dir: string): void {
  attempt("create", dir, () => {
    if (fs.mkdirSync(dir, { recursive: true, mode: 0o700 })) syncFolder(dirname(dir));
  });
}

/** The file that a write must replace, so that a symbolic link stays one. */
function linkTarget(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return fs.existsSync(path) ? fs.realpathSync(path) : resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path));
}

/** On Windows a scanner or a reader can hold the target for a moment. */
function renamePatiently(from: string, to: string, pause = 2): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (pause > 512 || !["EPERM", "EACCES", "EBUSY"].includes(codeOf(error) ?? "")) throw error;
    sleep(pause);
    renamePatiently(from, to, pause * 2);
  }
}

/** A file's next content, on disk beside it. Two writers of one path must hold the same lock. */
export class StagedFile {
  /** Whether the new content has replaced the old. */
  isPublished = false;
  private readonly target: string;
  private readonly size: number;
  private fd?: number;

  constructor(
    private readonly path: string,
    content: Buffer | string,
  ) {
    this.size = Buffer.byteLength(content);
    this.target = attempt("write", path, () => linkTarget(path));
    try {
      attempt("write", path, () => {
        this.fd = fs.openSync(this.target + TEMP_SUFFIX, "w", FILE_MODE);
        fs.writeFileSync(this.fd, content);
        fs.fsyncSync(this.fd);
      });
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Replaces the file, durably, and returns its stamp. */
  publish(): string {
    return attempt("replace", this.path, () => {
      renamePatiently(this.target + TEMP_SUFFIX, this.target);
      this.isPublished = true;
      const stamp = stampOfOpen(this.fd as number, this.size);
      syncFolder(dirname(this.target));
      return stamp;
    });
  }

  /** Leaves no temporary file behind. */
  close(): void {
    if (this.fd === undefined) return;
    fs.closeSync(this.fd);
    this.fd = undefined;
    if (!this.isPublished) ifPossible(() => removeFile(this.target + TEMP_SUFFIX));
  }
}

/** Replaces a file whole or not at all, and returns its stamp. */
export function writeDurably(path: string, content: Buffer | string): string {
  const staged = new StagedFile(path, content);
  try {
    return staged.publish();
  } finally {
    staged.close();
  }
}
