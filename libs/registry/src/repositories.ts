import { label, type Project } from "@pi-docket/domain";
import { withCap } from "./entries";

export interface Repository {
  /** The name of its folder. */
  name: string;
  parentFolder: string;
  /** What it is known by, the surest first: its own folder as `folder:…`, then its remote as `host/owner/name`. */
  keys: string[];
}

/** Throw-away clones would otherwise add folders without end. Those that have a remote are still known by it. */
const MAX_FOLDERS = 20;

export const isFolderKey = (key: string): boolean => key.startsWith("folder:");

/** Whether the project belongs to a repository. */
export const isTied = (entry: Project | undefined): boolean => Boolean(entry?.repositories?.length);

/** The project that the repository was tied to. */
function tiedProject({ keys }: Repository, registry: readonly Project[]): Project | undefined {
  for (const key of keys) {
    const entry = registry.find(({ repositories }) => repositories?.includes(key));
    if (entry) return entry;
  }
  return undefined;
}

/**
 * The name of the repository's project: the one that it is tied to, or else the one that its first write will tie it
 * to. `isInUse` tells whether any todo has a project of some name.
 */
export function projectOf(
  repository: Repository,
  registry: readonly Project[],
  isInUse: (name: string) => boolean,
): string {
  const tied = tiedProject(repository, registry);
  if (tied) return tied.name;

  const taken = new Set(registry.filter(isTied).map(({ name }) => name));
  const folder = label(repository.name).trim() || "repository";
  const remote = repository.keys.find((key) => !isFolderKey(key))?.split("/") ?? [];
  const remoteName = label(remote.at(-1) ?? folder);
  // In a clone called `api-2`, the todos that were kept for `api` are this repository's.
  if (remoteName !== folder && !taken.has(remoteName) && isInUse(remoteName) && !isInUse(folder)) return remoteName;
  if (!taken.has(folder)) return folder;

  const longer = label((remote.length > 0 ? remote.slice(-2) : [repository.parentFolder, folder]).join("/"));
  let name = longer;
  for (let count = 2; taken.has(name); count++) name = `${longer.slice(0, 40)}-${count}`;
  return name;
}

/** The repository's keys that no project has yet. A key stays with the project that had it first. */
export const newKeys = ({ keys }: Repository, registry: readonly Project[]): string[] =>
  [...new Set(keys)].filter((key) => !registry.some(({ repositories }) => repositories?.includes(key)));

/** The registry entry, known by more keys. */
export function withKeys(entry: Project | undefined, name: string, keys: readonly string[], now: Date): Project {
  const all = [...(entry?.repositories ?? []), ...keys];
  const folders = all.filter(isFolderKey);
  // The oldest go, but for the first two keys: those are the original folder's, and later ones may be its clones'.
  folders.splice(2, folders.length - MAX_FOLDERS);
  const repositories = [...all.filter((key) => !isFolderKey(key)), ...folders];
  return { ...withCap(entry, name, entry?.maxOpen ?? null, now), repositories };
}
