// The side files that armory-todo leaves.
import { basename, join } from "node:path";
import { isObject } from "@pi-docket/domain";
import { tryParse } from "../decode";
import { listFolder, readFile, removeFile } from "../files";
import type { Folder } from "../folder";
import type { View } from "../view";
import { keepRemoved } from "./side-files";
import { todosIn } from "./strays";

export const armoryAlertPath = (dir: string): string => join(dir, ".wipe-alert");

/** armory-todo raises its wipe alert for an ordinary prune too, so only the todos that are really gone count. */
export function adoptArmoryAlert(folder: Folder, { live, archive }: View): void {
  const path = armoryAlertPath(folder.dir);
  const alert = tryParse(readFile(path)?.bytes.toString() ?? "");
  const named = isObject(alert) && typeof alert.snap === "string" && basename(alert.snap);
  const gone = listFolder(folder.dir)
    .filter((name) => name === named)
    .flatMap((name) => todosIn(folder.dir, name))
    .map(({ todo }) => todo)
    .filter(({ id }) => !live.get(id) && !archive.get(id));
  keepRemoved(folder, gone);
  removeFile(path);
}

/** How many todos armory-todo reaped in this folder, by its audit log. */
export function reapedByArmory(dir: string): number {
  const log = readFile(join(dir, "todo-audit.log"))?.bytes.toString() ?? "";
  return [...log.matchAll(/^REAP reaped=(\d+)/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
}
