import { createRequire } from "node:module";
import { explain, TodoError } from "@pi-docket/domain";

/** The system calls that Node lacks. */
interface Native {
  tryLock(fd: number, offset: number, length: number, exclusive: boolean): void;
  swapSync(first: string, second: string): void;
}

let loaded: Native | undefined;

// The package's own loader takes longer than a whole write. Its version is pinned, so the addon's shape is too.
function load(): Native {
  const system = `${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url)(
      `fs-native-extensions/prebuilds/${system}/fs-native-extensions.node`,
    ) as Native;
  } catch (error) {
    throw new TodoError(
      "IO",
      `Docket can read the store here but not change it, because its file lock did not load on ${system}: ${explain(error).split("\n")[0]}. ` +
        "The lock is the package fs-native-extensions, which runs on macOS, Windows and Linux with glibc (not Alpine's musl).",
    );
  }
}

export function native(): Native {
  loaded ??= load();
  return loaded;
}
