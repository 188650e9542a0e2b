// An origin such as `markdown:api/Launch/write-tests` has the name that its project had then, and so has the todo's id.
// The project may have another name since, or on a teammate's machine.
import { type FilePlace, groupBy, LIMITS, type Todo } from "@pi-docket/domain";
import { shortHeading } from "./checklist";
import { idInFile } from "./checklist-ids";

/** An origin, taken apart at the end of its project's name. */
interface Split {
  id: string;
  origin: string;
  project: string;
  withoutProject: string;
}

/** Release 0.1 kept the whole of a long title. */
function withShortTitle(titleAndItem: string): string {
  const end = titleAndItem.lastIndexOf("/");
  return `/${shortHeading(titleAndItem.slice(1, end))}${titleAndItem.slice(end)}`;
}

/** A name may have a slash in it, so each place where it could end counts. */
function splitsOf({ id, origin }: Todo & { origin?: unknown }): Split[] {
  if (typeof origin !== "string") return [];
  const start = origin.indexOf(":") + 1;
  const source = origin.slice(0, start);
  return [...origin.slice(start, start + LIMITS.label + 1).matchAll(/[/#]/g)].map(({ index }) => {
    const rest = origin.slice(start + index);
    const project = origin.slice(start, start + index);
    return { id, origin, project, withoutProject: source + (source === "markdown:" ? withShortTitle(rest) : rest) };
  });
}

function isFromFile({ id, origin, project }: Split, { key, inRepository }: FilePlace): boolean {
  const keys = [undefined, key, inRepository && `${project}:${inRepository}`];
  return keys.some((each) => idInFile(origin, each) === id);
}

/** Gives the id of the stored todo that has an origin, whatever its project was called then. */
export type FindByOrigin = (origin: string, file?: FilePlace) => string | undefined;

/** `todos` are those that are in `project` now. */
export function createOriginFinder(project: string, todos: readonly Todo[]): FindByOrigin {
  const splits = groupBy(todos.flatMap(splitsOf), ({ withoutProject }) => [withoutProject]);
  return (origin, file) => {
    const withoutProject = origin.replace(`:${project}`, ":");
    return splits.get(withoutProject)?.find((split) => !file || isFromFile(split, file))?.id;
  };
}
