// What a team is told of a todo. Whatever names something outside the project stays on the machine that has it.
import { FIELD_NAMES, fieldOf, hashText, type Todo, withReferences } from "@pi-docket/domain";
import type { Route } from "./route";

export type Imported = Todo & { origin?: unknown };

/** Whether a shared remote may know of an id. */
export type IsInside = (id: string) => boolean;

/** An import's key, such as `markdown:api/Launch/write-tests`, may start with the name that its project had here. */
function hasPrivateOrigin({ origin }: Imported, { repositoryName }: Route): boolean {
  const name = /^[^:]*:([^/#]*)[/#]/.exec(typeof origin === "string" ? origin : "")?.[1];
  return name !== undefined && name !== repositoryName && !/^https?:$/.test(name);
}

export function teamForm(todo: Imported, route: Route, isInside: IsInside): Todo {
  const { origin, ...withoutOrigin } = todo;
  return withReferences(hasPrivateOrigin(todo, route) ? withoutOrigin : todo, (id) => (isInside(id) ? id : undefined));
}

/** `merged`, with what `teamForm` left out of `own`. */
export function withPrivateParts(merged: Todo, own: Imported, route: Route, isInside: IsInside): Todo {
  const outside = withReferences(own, (id) => (isInside(id) ? undefined : id));
  const references = FIELD_NAMES.filter((name) => fieldOf(name).refers && outside[name]).map((name) => {
    const value = outside[name];
    return [name, Array.isArray(value) ? [...(merged[name] ?? []), ...value] : (merged[name] ?? value)];
  });
  const origin = hasPrivateOrigin(own, route) && { origin: own.origin };
  return { ...merged, ...Object.fromEntries(references), ...origin };
}

/** The same on every machine that has this version of the todo, in its team's form. */
export function hashOf({ project, ownerMachine, claimedAt, ...todo }: Todo): string {
  const entries = Object.entries({ ...todo, blockedBy: todo.blockedBy?.toSorted() });
  return hashText(JSON.stringify(entries.sort(([one], [other]) => (one < other ? -1 : 1)))).toString(36);
}
