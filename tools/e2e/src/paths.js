import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const PI = join(ROOT, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
export const CLI = join(ROOT, "apps/cli/bin.cjs");
export const LIBRARY = join(ROOT, "dist/index.js");
export const fixture = (path) => join(ROOT, "tools/e2e/fixtures", path);
export const FILE_STEPS = join(ROOT, "tools/e2e/src/file-steps.cjs");
