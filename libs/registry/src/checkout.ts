// Reads git's own files, since running git would take longer than most commands do.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { shortHash } from "@pi-docket/domain";
import { parse } from "ini";
import { isLocalPath, remoteKey } from "./remote";
import type { Repository } from "./repositories";

export interface Checkout {
  /** The root of the worktree, or the folder itself outside a repository. */
  root: string;
  /** Tells this worktree from every other, and stays the same when it is moved. */
  id?: string;
  branch?: string;
  /** The URL of `origin`, else of the first remote. It may hold credentials: never store or show it as it is. */
  origin?: string;
  /** Absent outside a repository, in one that is broken, and in one that is the home folder. */
  repository?: Repository;
}

/** How many clones of clones on this machine are followed back to their source. */
const MAX_CLONE_DEPTH = 4;

const statOf = (path: string) => statSync(path, { bigint: true, throwIfNoEntry: false });
const textIn = (path: string) => (statOf(path)?.isFile() ? readFileSync(path, "utf8").trim() : undefined);

/** A folder, or the one that a file in its place points to. */
function followed(path: string): string {
  const target = textIn(path)?.replace(/^gitdir:\s*/, "");
  return realpathSync(target === undefined ? path : resolve(dirname(path), target));
}

/** The folder that all worktrees of a repository share. */
const commonDirOf = (gitDir: string) => resolve(gitDir, textIn(join(gitDir, "commondir")) ?? "");

/** An inode survives a move. It is reused after a deletion, but with another time of birth. */
function folderId(path: string): string {
  const { ino, birthtimeNs } = statSync(path, { bigint: true });
  return shortHash(`${ino} ${birthtimeNs}`);
}

/** The folder that people know a repository by: its first worktree, or a bare repository itself. */
const homeOf = (commonDir: string) => (basename(commonDir).startsWith(".") ? dirname(commonDir) : commonDir);

function originOf(commonDir: string, home: string): string | undefined {
  const config = parse(textIn(join(commonDir, "config")) ?? "", { bracketedArray: false });
  const remotes = Object.keys(config).filter((section) => section.startsWith('remote "'));
  const [url]: unknown[] = [config['remote "origin"']?.url ?? config[remotes[0] ?? ""]?.url].flat();
  if (typeof url !== "string" || url === "") return undefined;
  return isLocalPath(url) ? resolve(home, url) : url;
}

const pathKey = (path: string) => path.replace(/[\\/]?\.git[\\/]*$|[\\/]+$/, "").replaceAll("\\", "/");

/** A clone of a folder on this machine is whatever that folder is. */
function keysOfOrigin(origin: string, depth: number): string[] {
  const path = origin.startsWith("file://") ? fileURLToPath(origin.replace(/^file:\/\/[^/:]+\//, "file:///")) : origin;
  if (!isLocalPath(path)) return [remoteKey(origin)].filter((key) => key !== undefined);
  const source = [join(path, ".git"), path, `${path}.git`].find((folder) => existsSync(folder));
  if (!source || depth === MAX_CLONE_DEPTH) return [pathKey(path)];
  const commonDir = commonDirOf(followed(source));
  const home = homeOf(commonDir);
  const keys = keysOf(commonDir, home, depth + 1);
  return home === commonDir ? [...keys, pathKey(commonDir)] : keys;
}

function keysOf(commonDir: string, home: string, depth = 0, origin = originOf(commonDir, home)): string[] {
  const folder = `folder:${folderId(commonDir)}`;
  if (origin) return [folder, ...keysOfOrigin(origin, depth)];
  // A move to another disk changes the inode, but keeps the time of a file that git writes only once.
  const written = statOf(join(commonDir, "description"))?.mtimeMs ?? home;
  return [folder, `folder:${shortHash(`${basename(home)} ${written}`)}`];
}

function describe(root: string, own: string, gitDir: string, jjHome?: string): Checkout {
  const head = /^(?:ref: (?:refs\/heads\/)?(.+)|[\da-f]{40,})$/.exec(textIn(join(gitDir, "HEAD")) ?? "");
  if (!head) return { root };
  const commonDir = commonDirOf(gitDir);
  const isSubmodule = commonDir === gitDir && gitDir !== join(root, ".git");
  const home = jjHome ?? (isSubmodule ? root : homeOf(commonDir));
  const origin = originOf(commonDir, home);
  const repository = {
    name: home === commonDir ? basename(home, ".git") : basename(home),
    parentFolder: basename(dirname(home)),
    keys: keysOf(commonDir, home, 0, origin),
  };
  // A repository that keeps its refs in a reftable names the branch `.invalid` here.
  const branch = jjHome || head[1] === ".invalid" ? undefined : head[1];
  return { root, id: folderId(own), branch, origin, repository };
}

function gitCheckout(root: string): Checkout {
  const gitDir = followed(join(root, ".git"));
  return describe(root, gitDir, gitDir);
}

/** jj keeps a git repository inside its store, or beside it. */
function jjCheckout(root: string): Checkout {
  const repo = followed(join(root, ".jj", "repo"));
  const gitDir = followed(join(repo, "store", "git_target"));
  return describe(root, join(root, ".jj"), gitDir, dirname(dirname(repo)));
}

/** A repository in the home folder is for dotfiles, and the folders under it do not belong to it. */
const isHomeFolder = (root: string) => existsSync(homedir()) && realpathSync(root) === realpathSync(homedir());

/** The checkout that holds `cwd`. It never fails: one that is broken or unreadable has no repository. */
export function findCheckout(cwd: string): Checkout {
  for (let root = resolve(cwd); ; root = dirname(root)) {
    try {
      if (existsSync(join(root, ".git"))) return isHomeFolder(root) ? { root } : gitCheckout(root);
      if (existsSync(join(root, ".jj", "repo"))) return isHomeFolder(root) ? { root } : jjCheckout(root);
    } catch {
      return { root };
    }
    if (root === dirname(root)) return { root: resolve(cwd) };
  }
}
