import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A path as people type it: `~` is the home folder, and the rest is relative to `cwd`. */
export const resolvePath = (path: string, cwd = ""): string => resolve(cwd, path.replace(/^~(?=$|[\\/])/, homedir));

export function locate(dir = process.env.TODO_DIR): { dir: string; legacyPath?: string } {
  if (dir) return { dir: resolvePath(dir) };
  const agentDir = join(homedir(), ".pi", "agent");
  return { dir: join(agentDir, "todo"), legacyPath: join(agentDir, "todo.json") };
}
