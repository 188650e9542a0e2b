import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { ifPossible, readFile } from "./files";

/** A path as people type it: `~` is the home folder, and the rest is relative to `cwd`. */
export const resolvePath = (path: string, cwd = ""): string => resolve(cwd, path.replace(/^~(?=$|[\\/])/, homedir));

export function locate(dir = process.env.TODO_DIR): { dir: string; legacyPath?: string } {
  if (dir) return { dir: resolvePath(dir) };
  const agentDir = join(homedir(), ".pi", "agent");
  return { dir: join(agentDir, "todo"), legacyPath: join(agentDir, "todo.json") };
}

export interface WorkingTree {
  /** The root of the git worktree, or the folder itself outside a repository. */
  root: string;
  /** The repository's name, the same from each of its worktrees. */
  project?: string;
}

/** Nothing when the file cannot be read: a broken checkout must not stop a command. */
function textIn(path: string): string | undefined {
  let text: string | undefined;
  ifPossible(() => (text = readFile(path)?.bytes.toString().trim()));
  return text;
}

/** In a linked worktree or a submodule, `.git` is a file that points to the real folder. */
function repositoryName(root: string): string {
  const gitDir = resolve(root, textIn(join(root, ".git"))?.replace(/^gitdir:\s*/, "") ?? "");
  const commonPath = textIn(join(gitDir, "commondir"));
  if (commonPath === undefined) return basename(root);
  const common = resolve(gitDir, commonPath);
  return basename(common).startsWith(".") ? basename(dirname(common)) : basename(common, ".git");
}

/** Reads git's files, since running git would take longer than most commands do. */
export function findWorkingTree(cwd: string): WorkingTree {
  for (let root = resolve(cwd); ; root = dirname(root)) {
    const git = join(root, ".git");
    if (existsSync(git)) return { root, project: statSync(git).isDirectory() ? basename(root) : repositoryName(root) };
    if (root === dirname(root)) return { root: resolve(cwd) };
  }
}
