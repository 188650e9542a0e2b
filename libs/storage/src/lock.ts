import { closeSync, existsSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { explain, TodoError } from "@pi-docket/domain";
import { attempt, createFolder, FILE_MODE, sleep } from "./files";

const PATIENCE_MS = 10_000;

interface Addon {
  tryLock(fd: number, offset: number, length: number, exclusive: boolean): void;
}

let addon: Addon | undefined;

// The package's own loader takes longer than a whole write. Its version is pinned, so the addon's shape is too.
function loadAddon(): Addon {
  const system = `${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url)(
      `fs-native-extensions/prebuilds/${system}/fs-native-extensions.node`,
    ) as Addon;
  } catch (error) {
    throw new TodoError(
      "IO",
      `Docket can read the store here but not change it, because its file lock did not load on ${system}: ${explain(error).split("\n")[0]}. ` +
        "The lock is the package fs-native-extensions, which runs on macOS, Windows and Linux with glibc (not Alpine's musl).",
    );
  }
}

function tryLock(fd: number): boolean {
  try {
    (addon ??= loadAddon()).tryLock(fd, 0, 0, true);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return false;
    throw error;
  }
}

/**
 * Takes the kernel's lock on a file, and returns the function that releases it, or nothing if it stays taken.
 * The kernel frees the lock when its holder dies, and keeps it while the holder sleeps. It is not re-entrant.
 */
export function takeLock(path: string, patienceMs = 0): (() => void) | undefined {
  return attempt("lock", path, () => {
    if (!existsSync(path)) createFolder(dirname(path));
    // Windows refuses to lock a file that is open only for appending.
    const fd = openSync(path, "a+", FILE_MODE);
    let isHeld = false;
    try {
      const deadline = process.uptime() + patienceMs / 1000;
      while (!(isHeld = tryLock(fd)) && process.uptime() < deadline) sleep(0.2 + Math.random() * 2);
    } finally {
      if (!isHeld) closeSync(fd);
    }
    return isHeld ? () => closeSync(fd) : undefined;
  });
}

function holding<Result>(release: () => void, work: () => Result): Result {
  try {
    return work();
  } finally {
    release();
  }
}

export function withLock<Result>(path: string, work: () => Result): Result {
  const release = takeLock(path, PATIENCE_MS);
  if (release) return holding(release, work);
  throw new TodoError(
    "LOCKED",
    `Another process has held ${path} for ${PATIENCE_MS / 1000} s. Nothing was changed: try again when it has resumed or ended.`,
  );
}

/** Does the work only if nobody holds the lock. */
export function ifUnlocked(path: string, work: () => void): void {
  const release = takeLock(path);
  if (release) holding(release, work);
}
