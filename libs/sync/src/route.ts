// Which todos travel through a remote, and the form in which they do.
import { type Project, type Todo, withoutUnused } from "@pi-docket/domain";
import type { Remote } from "./files";
import { isTombstone, type Item } from "./format";

export interface Route {
  /** This machine's name for the project of a shared remote. The person's own remote has none. */
  project?: string;
  /** The projects that this machine shares. */
  shared: string[];
  /** What a shared remote's URL calls the repository. Its team knows that name. */
  repositoryName?: string;
  carries(todo: Todo): boolean;
}

export const projectOn = ({ key }: Remote, registry: readonly Project[]): string | undefined =>
  registry.find(({ sharedOn }) => sharedOn === key)?.name;

/** A shared project travels through its own remote, and everything else through the person's. */
export function routeOf(remote: Remote, remotes: readonly Remote[], registry: readonly Project[]): Route {
  const shared = remotes.flatMap((other) => projectOn(other, registry) ?? []).sort();
  if (remote.holds === "backlog") return { shared, carries: ({ project }) => !shared.includes(project) };
  const project = projectOn(remote, registry);
  const repositoryName = /([^/\\:]+?)(\.git)?\/*$/.exec(remote.url)?.[1];
  return { project, shared, repositoryName, carries: (todo) => todo.project === project };
}

/** An item of the branch as this machine would store it. */
export function fromBranch(item: Item | undefined, { project }: Route, machine: string): Item | undefined {
  if (!item || isTombstone(item)) return item;
  const todo = project === undefined ? item : { ...item, project };
  return todo.ownerMachine === machine ? withoutUnused({ ...todo, ownerMachine: undefined }) : todo;
}

/** On the branch every claim names its machine, and a shared todo names no project. */
export function lineFor(item: Item, { project }: Route, machine: string, firstHash?: string): string {
  if (isTombstone(item)) return JSON.stringify(item);
  const ownerMachine = item.owner === undefined ? undefined : (item.ownerMachine ?? machine);
  return JSON.stringify({
    ...item,
    ownerMachine,
    project: project === undefined ? item.project : undefined,
    firstHash,
  });
}
