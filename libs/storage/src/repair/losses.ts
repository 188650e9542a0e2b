// Whatever the files have lost, or are about to, is kept in a side file, and the person is told.
import { plural, type Todo } from "@pi-docket/domain";
import type { CollectionName } from "../collections";
import type { Folder } from "../folder";
import { serialize } from "../layout";
import type { Examination } from "./examine";
import { keepContent, keepFile, keepRemoved } from "./side-files";
import { keepTakenBack } from "./taken-back";

/** A reader writes nothing in its place, since an editor may be about to. */
export function mentionDeleted({ documents, notices }: Folder, examined: readonly Examination[]): void {
  for (const { name, file, missing } of examined) {
    if (file || missing.length === 0 || name === "projects") continue;
    notices.mention({
      text: `${documents[name].path} is gone, and ${plural(missing.length, "record")} with it. Docket has a copy.`,
      command: ["doctor", "--repair"],
    });
  }
}

function keepVanished(folder: Folder, examined: readonly Examination[]): void {
  const tableOf = (name: CollectionName) =>
    examined.find((file) => file.name === name)?.table ?? folder.documents[name].read();
  const missing = examined.flatMap((file) => (file.name === "projects" ? [] : (file.missing as Todo[])));
  const vanished = missing.filter(({ id }) => !tableOf("live").get(id) && !tableOf("archive").get(id));
  keepRemoved(folder, vanished);
}

/** Deleting the file is a way to lift every cap, but it holds more than caps. */
function keepDeletedProjects({ documents, notices }: Folder, { name, file, missing }: Examination): void {
  if (name !== "projects" || file || missing.length === 0) return;
  const { path, collection } = documents.projects;
  const copy = keepContent(path, "vanished", serialize(collection, { version: collection.version }, missing));
  notices.raise({
    text: `${path} was deleted, with the caps, repositories and sharing of ${plural(missing.length, "project")}. To have them back, copy ${copy} over it.`,
  });
}

function keepWhatIsBad(folder: Folder, { name, file, found, table, isConflict }: Examination): void {
  const { path, collection } = folder.document(name);
  const { notices } = folder;
  if (file && isConflict)
    notices.raise({
      text: `Kept both sides of the conflict in ${path}. It was saved as ${keepContent(path, "conflict", file.bytes)}.`,
    });
  if (found.damage) {
    const copy = keepFile(path, "bad", path);
    notices.raise({
      text: `${path} was damaged (${found.damage}). It is kept as ${copy}, and ${plural(table.all().length, "record")} came back. An edit by hand in the damaged part, or whatever a program was still writing, is only in that copy.`,
      command: ["doctor"],
    });
  } else if (found.malformed.length) {
    const copy = keepContent(path, "bad", serialize(collection, found.header, found.malformed));
    notices.raise({
      text: `Set aside ${plural(found.malformed.length, "malformed record")} of ${path} in ${copy}.`,
      command: name === "projects" ? undefined : ["doctor", "--repair"],
    });
  }
}

/** Needs the lock. */
export function keepLosses(folder: Folder, examined: readonly Examination[]): void {
  keepVanished(folder, examined);
  for (const file of examined) {
    keepDeletedProjects(folder, file);
    keepWhatIsBad(folder, file);
    keepTakenBack(folder, file.name, file.takenBack);
  }
}
