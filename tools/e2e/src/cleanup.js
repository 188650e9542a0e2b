import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const steps = [];

/** Registers work for `cleanUp`, which jest runs after each test. */
export const onCleanUp = (step) => void steps.push(step);

export async function cleanUp() {
  while (steps.length) await steps.pop()();
}

globalThis.afterEach?.(cleanUp);

/** An empty folder that lasts until the clean-up. */
export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "docket-")));
  onCleanUp(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}
