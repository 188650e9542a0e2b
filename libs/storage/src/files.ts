import * as fs from "node:fs";
import { dirname } from "node:path";
import { TodoError } from "@pi-docket/domain";

export const FILE_MODE = 0o600;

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

const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));

export function sleep(milliseconds: number): void {
  Atomics.wait(NEVER_SET, 0, 0, milliseconds);
}

type Stamped = Record<"ino" | "size" | "mtimeNs" | "ctimeNs", bigint | number>;

export const stampFrom = ({ ino, size, mtimeNs, ctimeNs }: Stamped): string => `${ino}:${size}:${mtimeNs}:${ctimeNs}`;

/** A file's stamp is its inode, size and times, so it changes whenever the file does. Empty for a missing file. */
export function stampOf(path: string): string {
  const stat = attempt("read", path, () => fs.statSync(path, { bigint: true, throwIfNoEntry: false }));
  return stat ? stampFrom(stat) : "";
}

const withoutCtime = (stamp: string) => stamp.slice(0, stamp.lastIndexOf(":"));

/** Whether two stamps differ by no more than a rename or a new link does. */
export const hasSameContent = (first: string, second: string): boolean => withoutCtime(first) === withoutCtime(second);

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

/** Nothing when the file is missing. If someone cuts it short meanwhile, the stamp matches nothing. */
export function readFile(path: string): FileContent | undefined {
  return attempt("read", path, () => {
    try {
      return withFile(path, "r", (fd) => {
        const stat = fs.fstatSync(fd, { bigint: true });
        const bytes = fs.readFileSync(fd);
        return { bytes, stamp: stampFrom({ ...stat, size: bytes.length }), modified: new Date(Number(stat.mtimeMs)) };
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
