import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { findCheckout } from "@pi-docket/registry/checkout";
import type { Context } from "./context";
import { projectIn } from "./current-project";

export interface FilePlace {
  path: string;
  /** Tells the file from every other. It is the same in every clone and worktree of a repository. */
  key: string;
  /** Its path from the root of its repository, if it is in one. */
  inRepository?: string;
}

export function placeOf({ store }: Context, path: string): FilePlace {
  const folder = existsSync(dirname(path)) ? realpathSync(dirname(path)) : dirname(path);
  const realPath = join(folder, basename(path));
  const { root, repository } = findCheckout(folder);
  if (!repository) return { path, key: realPath };
  const project = store.read((view) => projectIn(view, repository));
  const inRepository = relative(root, realPath).replaceAll("\\", "/");
  return { path, key: `${project}:${inRepository}`, inRepository };
}
