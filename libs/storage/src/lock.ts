// The kernel's file locks. The kernel frees one when its holder dies, and keeps it while the holder sleeps.
import { closeSync, existsSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { attempt, codeOf, createFolder, FILE_MODE, withFile } from "./files";
import { native } from "./native";

export type Release = () => void;

function tryLock(fd: number, exclusive = true): boolean {
  try {
    native().tryLock(fd, 0, 0, exclusive);
    return true;
  } catch (error) {
    if (codeOf(error) === "EAGAIN") return false;
    throw error;
  }
}

/** Locks a file, and returns the function that releases it, or nothing if it is taken. It is not re-entrant. */
export function takeLock(path: string): Release | undefined {
  return attempt("lock", path, () => {
    if (!existsSync(path)) createFolder(dirname(path));
    // Windows refuses to lock a file that is open only for appending.
    const fd = openSync(path, "a+", FILE_MODE);
    let isHeld = false;
    try {
      isHeld = tryLock(fd);
    } finally {
      if (!isHeld) closeSync(fd);
    }
    return isHeld ? () => closeSync(fd) : undefined;
  });
}

/** Locks all of the files or none. */
export function takeLocks(paths: readonly string[]): Release | undefined {
  const held: Release[] = [];
  const release = () => held.forEach((releaseOne) => releaseOne());
  try {
    for (const path of paths) {
      const releaseOne = takeLock(path);
      if (!releaseOne) return undefined;
      held.push(releaseOne);
    }
    return release;
  } finally {
    if (held.length < paths.length) release();
  }
}

/** Whether someone holds the lock. It creates no file, and two who ask at once do not see each other. */
export function isLocked(path: string): boolean {
  return attempt("read", path, () => {
    try {
      return withFile(path, "r", (fd) => !tryLock(fd, false));
    } catch (error) {
      if (codeOf(error) === "ENOENT") return false;
      throw error;
    }
  });
}
