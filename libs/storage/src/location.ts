import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { listFolder } from "./files";

/** Exists while sync is on. */
export const SYNC_FILE = "sync.json";
/** Sync's own copies of its branches, which it cleans itself after a hard prune. */
export const SYNC_FOLDER = "sync";

/** A path as people type it: `~` is the home folder, and the rest is relative to `cwd`. */
export const resolvePath = (path: string, cwd = ""): string => resolve(cwd, path.replace(/^~(?=$|[\\/])/, homedir));

/** Every session registers itself there, which alone does not make a store. */
export const AGENTS_FOLDER = "agents";

const isInUse = (dir: string) => existsSync(dir) && listFolder(dir).join() !== AGENTS_FOLDER;

/** `TODO_DIR`, else `todo` in pi's folder. A store that was made before pi's folder was moved stays in use. */
export function locate(dir = process.env.TODO_DIR): { dir: string; legacyPath?: string } {
  if (dir) return { dir: resolvePath(dir) };
  const agentDir = join(homedir(), ".pi", "agent");
  const usual = { dir: join(agentDir, "todo"), legacyPath: join(agentDir, "todo.json") };
  const profile = process.env.PI_CODING_AGENT_DIR;
  const own = profile ? join(resolvePath(profile), "todo") : usual.dir;
  if (own === usual.dir) return usual;
  const isOnlyUsual = !existsSync(own) && (isInUse(usual.dir) || existsSync(usual.legacyPath));
  return isOnlyUsual ? usual : { dir: own };
}
