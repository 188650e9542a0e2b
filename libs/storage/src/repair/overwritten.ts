// A program without the lock can write a file just before Docket replaces it. Its version is then kept as a side
// file, until its changes have been merged into the store.
import { statSync } from "node:fs";
import { plural, TodoError } from "@pi-docket/domain";
import type { Edit, Item } from "../collections";
import type { Document } from "../document";
import { readFile, removeFile } from "../files";
import type { Notices } from "../notices";
import { tempPathOf } from "../staged-file";
import { compare, type Surroundings } from "./compare";
import { inspect, type Inspection } from "./inspect";
import { keepFile, sideFiles } from "./side-files";

/** How long a version that is not whole is given to become so. */
const PATIENCE_MS = 5000;

export interface Overwritten {
  path: string;
  state: "whole" | "being written" | "unusable";
  /** What its writer added and changed. */
  edits: Edit<Item>[];
  /** How many records its writer may have removed. They stay, since it may only have missed them. */
  leftOut: number;
}

function tryInspect({ collection }: Document<Item>, path: string): Inspection<Item> | undefined {
  try {
    return inspect(collection, path, readFile(path));
  } catch (error) {
    if (error instanceof TodoError && error.code !== "IO") return undefined;
    throw error;
  }
}

export function readOverwritten(document: Document<Item>, surroundings: Surroundings): Overwritten[] {
  return sideFiles(document.path, "overwritten").map((path) => {
    const found = tryInspect(document, path);
    if (!found || found.damage) {
      const isFresh = found && Math.abs(Date.now() - found.modified) < PATIENCE_MS;
      return { path, state: isFresh ? "being written" : "unusable", edits: [], leftOut: 0 };
    }
    const { own, lacking } = compare(found, surroundings);
    const edits = own.filter(({ after }) => after);
    const leftOut = own.length - edits.length + lacking.filter(({ before, age }) => !before && age === "old").length;
    return { path, state: found.malformed.length ? "unusable" : "whole", edits, leftOut };
  });
}

/** A writer that was killed just after replacing the file left the version before it as its temporary file. */
export function leftByDeadWriter(document: Document<Item>, surroundings: Surroundings): Edit<Item>[] {
  const path = tempPathOf(document.path);
  const found = statSync(path, { throwIfNoEntry: false })?.isFile() ? tryInspect(document, path) : undefined;
  return found && !found.damage ? compare(found, surroundings).own.filter(({ after }) => after) : [];
}

/** Once its edits are in the journal. One that is still being written stays for the next time. */
export function dismissOverwritten(notices: Notices, storePath: string, { path, state, leftOut }: Overwritten): void {
  if (state === "being written") return;
  const race = `Another program wrote ${storePath} at the same moment as Docket.`;
  if (state === "unusable")
    notices.raise({
      text: `${race} Its version could not be read whole, and is kept as ${keepFile(storePath, "bad", path)}.`,
      command: ["doctor"],
    });
  if (leftOut) notices.raise({ text: `${race} The store still has ${plural(leftOut, "record")} that it left out.` });
  removeFile(path);
}
