import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { FilePlace } from "@pi-docket/domain";
import { findCheckout } from "@pi-docket/registry/checkout";
import type { Context } from "./context";
import { projectIn } from "./current-project";

export function placeOf({ store }: Context, path: string): FilePlace {
  const folder = existsSync(dirname(path)) ? realpathSync(dirname(path)) : dirname(path);
  const realPath = join(folder, basename(path));
  const { root, repository } = findCheckout(folder);
  if (!repository) return { path, key: realPath };
  const project = store.read((view) => projectIn(view, repository));
  const inRepository = relative(root, realPath).replaceAll("\\", "/");
  return { path, key: `${project}:${inRepository}`, inRepository };
}
