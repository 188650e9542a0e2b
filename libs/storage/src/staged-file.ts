import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import {
  attempt,
  codeOf,
  FILE_MODE,
  hasSameContent,
  ifPossible,
  removeFile,
  sleep,
  stampFrom,
  stampOf,
  syncFolder,
} from "./files";
import { native } from "./native";

export const TEMP_SUFFIX = ".docket-tmp";

/** The file that a write must replace, so that a symbolic link stays one. */
function linkTarget(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return fs.existsSync(path) ? fs.realpathSync(path) : resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path));
}

/** Where the next content of a file is staged. */
export const tempPathOf = (path: string): string => attempt("write", path, () => linkTarget(path)) + TEMP_SUFFIX;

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

/** Exchanges two files in one step, and tells whether it could: Windows and some file systems cannot. */
function trySwap(first: string, second: string): boolean {
  return (
    process.platform !== "win32" && ifPossible(() => attempt("replace", second, () => native().swapSync(first, second)))
  );
}

/** A file that a killed writer left may have another name too, so it is removed rather than written over. */
function createAnew(path: string): number {
  try {
    return fs.openSync(path, "wx", FILE_MODE);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    fs.rmSync(path);
    return fs.openSync(path, "wx", FILE_MODE);
  }
}

/** The clock of a file system is coarse. Once the file is a little older, any write to it changes its time. */
function backdate(fd: number): bigint {
  const earlier = new Date(fs.fstatSync(fd).mtimeMs - 1);
  ifPossible(() => attempt("write", "a time", () => fs.futimesSync(fd, earlier, earlier)));
  return fs.fstatSync(fd, { bigint: true }).mtimeNs;
}

/** What to do if the file to be replaced is no longer the one that was read. */
export interface Expectation {
  stamp: string;
  /** Keeps the unexpected file, which is at `path` for the moment. */
  keep(path: string): void;
}

/** A file's next content, on disk beside it. Two writers of one path must hold the same lock. */
export class StagedFile {
  /** Whether the new content has replaced the old. */
  isPublished = false;
  private readonly temp: string;
  private readonly size: number;
  private mtimeNs = 0n;
  private hasLeftover = true;
  private fd?: number;

  constructor(
    private readonly path: string,
    content: Buffer | string,
  ) {
    this.size = Buffer.byteLength(content);
    this.temp = tempPathOf(path);
    try {
      attempt("write", path, () => {
        this.fd = createAnew(this.temp);
        fs.writeFileSync(this.fd, content);
        this.mtimeNs = backdate(this.fd);
        fs.fsyncSync(this.fd);
      });
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Replaces the file, durably, and returns its stamp. If someone writes to it at once, the stamp does not match. */
  publish(expectation?: Expectation): string {
    return attempt("replace", this.path, () => {
      this.replace(expectation);
      const { ino, ctimeNs } = fs.fstatSync(this.fd as number, { bigint: true });
      syncFolder(dirname(this.temp));
      return stampFrom({ ino, size: this.size, mtimeNs: this.mtimeNs, ctimeNs });
    });
  }

  /** Leaves no temporary file behind. */
  close(): void {
    if (this.fd === undefined) return;
    fs.closeSync(this.fd);
    this.fd = undefined;
    if (this.hasLeftover) ifPossible(() => removeFile(this.temp));
  }

  /** A look before a rename leaves a gap for another writer. A swap leaves none: the old file is looked at afterwards. */
  private replace(expectation?: Expectation): void {
    const target = this.temp.slice(0, -TEMP_SUFFIX.length);
    const keepIfUnexpected = (path: string) => {
      const stamp = expectation && stampOf(path);
      if (stamp && !hasSameContent(stamp, expectation.stamp)) expectation.keep(path);
    };
    if (expectation?.stamp && trySwap(this.temp, target)) {
      this.isPublished = true;
      keepIfUnexpected(this.temp);
      return;
    }
    keepIfUnexpected(target);
    renamePatiently(this.temp, target);
    this.isPublished = true;
    this.hasLeftover = false;
  }
}

/** Replaces a file whole or not at all, and returns its stamp. */
export function writeDurably(path: string, content: Buffer | string, expectation?: Expectation): string {
  const staged = new StagedFile(path, content);
  try {
    return staged.publish(expectation);
  } finally {
    staged.close();
  }
}
