import { findTodo, todosOfProject } from "@pi-docket/backlog";
import { idFromOrigin, quoted, withReferences } from "@pi-docket/domain";
import { createOriginFinder, type FindByOrigin } from "@pi-docket/plan";
import type { View } from "@pi-docket/storage";
import type { Arrival, Warnings } from "./arrival";

type Stored = Arrival["todo"];

const identityOf = ({ todo }: Arrival) => todo.origin ?? `${todo.id}\n${todo.title}`;
const keyOf = (arrival: Arrival) => `${arrival.todo.id} ${identityOf(arrival)}`;

function isSameTodo({ todo, idIsProof }: Arrival, stored: Stored): boolean {
  if (idIsProof) return true;
  if (todo.origin && stored.origin) return todo.origin === stored.origin;
  return todo.createdAt === stored.createdAt || todo.title === stored.title;
}

/** Files that were joined or merged hold a todo more than once. The latest version counts. */
function withoutRepeats(files: readonly (readonly Arrival[])[], warnings: Warnings): Map<string, Arrival> {
  const latest = new Map<string, Arrival>();
  for (const arrival of files.flat()) {
    const earlier = latest.get(keyOf(arrival));
    if (earlier) warnings.add("In the file more than once, and taken at its latest", quoted(arrival.todo.title));
    if (!earlier || earlier.todo.updatedAt <= arrival.todo.updatedAt) latest.set(keyOf(arrival), arrival);
  }
  return latest;
}

/** Makes a function that gives the id of the stored todo that an arrival is, if there is one. */
function createMatcher(view: View): (arrival: Arrival) => string | undefined {
  const finders = new Map<string, FindByOrigin>();
  let byOrigin: Map<string | undefined, string> | undefined;

  function byId(arrival: Arrival): string | undefined {
    return [arrival.todo.id, ...(arrival.formerIds ?? [])].find((id) => {
      const stored = findTodo(view, id);
      return stored && isSameTodo(arrival, stored);
    });
  }

  function fromAnyFile(origin: string): string | undefined {
    byOrigin ??= new Map([...view.archive.all(), ...view.live.all()].map(({ origin, id }: Stored) => [origin, id]));
    return byOrigin.get(origin);
  }

  function underAnotherName({ todo: { project }, file }: Arrival, origin: string): string | undefined {
    const find = finders.get(project) ?? createOriginFinder(project, todosOfProject(view, project));
    finders.set(project, find);
    return find(origin, file);
  }

  return (arrival) => {
    const { origin } = arrival.todo;
    const id = byId(arrival);
    if (id !== undefined || !arrival.isKnownByProject || origin === undefined) return id;
    return (arrival.file ? undefined : fromAnyFile(origin)) ?? underAnotherName(arrival, origin);
  };
}

/** Makes a function that gives each arrival its stored todo's id, or else a free one: the same at each import. */
function createIdChooser(view: View): (arrival: Arrival) => string {
  const taken = new Set<string>();
  const match = createMatcher(view);

  function freeId(arrival: Arrival, id = arrival.todo.id): string {
    const stored = findTodo(view, id);
    const isFree = !taken.has(id) && (!stored || isSameTodo(arrival, stored));
    return isFree ? id : freeId(arrival, idFromOrigin(`${id}\n${identityOf(arrival)}`));
  }

  return (arrival) => {
    const matched = match(arrival);
    const id = matched !== undefined && !taken.has(matched) ? matched : freeId(arrival);
    taken.add(id);
    return id;
  };
}

/** The arrivals of all files, each once, under the ids that they have or get in the store. Their links follow. */
export function identify(files: readonly (readonly Arrival[])[], view: View, warnings: Warnings): Arrival[] {
  const chooseId = createIdChooser(view);
  const latest = withoutRepeats(files, warnings);
  const chosen = new Map([...latest].map(([key, arrival]) => [key, chooseId(arrival)]));
  const newIdsIn = (arrivals: readonly Arrival[]) =>
    new Map(arrivals.toReversed().map((arrival) => [arrival.todo.id, chosen.get(keyOf(arrival))]));
  const inAnyFile = newIdsIn(files.flat());

  return files.flatMap((arrivals) => {
    // Two files may each have a todo "1", and each means its own.
    const inThisFile = newIdsIn(arrivals);
    const newId = (id: string) => inThisFile.get(id) ?? inAnyFile.get(id) ?? id;
    return arrivals
      .filter((arrival) => latest.get(keyOf(arrival)) === arrival)
      .map((arrival) => ({
        ...arrival,
        todo: { ...withReferences(arrival.todo, newId), id: chosen.get(keyOf(arrival)) as string },
        heldBy: arrival.heldBy?.map(newId),
      }));
  });
}
