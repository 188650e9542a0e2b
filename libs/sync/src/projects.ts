// Which repository each project belongs to. That travels through the person's own remote, and never a shared one.
import { isInUse, moveProject } from "@pi-docket/backlog";
import { label, type Project, quoted } from "@pi-docket/domain";
import { isFolderKey, withKeys } from "@pi-docket/registry";
import type { Transaction } from "@pi-docket/storage";
import { type Manifest, standingOf } from "./format";
import type { Route } from "./route";

/** For each repository, the name of its project. */
type Ties = Record<string, string>;

const remoteKeys = (entry: Project | undefined) => entry?.repositories?.filter((key) => !isFolderKey(key)) ?? [];

const exists = (tx: Transaction, name: string) => tx.projects.get(name) !== undefined || isInUse(tx, name);

/** Gives up a name that the other machines use for another repository. */
function stepAside(tx: Transaction, name: string, remote: Ties): string[] {
  const keys = remoteKeys(tx.projects.get(name));
  const [key] = keys;
  if (key === undefined || keys.some((own) => Object.hasOwn(remote, own))) return [];
  const taken = new Set(Object.values(remote));
  const stem = label(key.split("/").slice(-2).join("/"));
  let longer = stem;
  for (let count = 2; taken.has(longer) || exists(tx, longer); count++) longer = `${stem}-${count}`;
  moveProject(tx, name, longer);
  return [
    `The project ${quoted(name)} is now ${quoted(longer)}: another machine has that name for another repository.`,
  ];
}

/** Joining two projects would hand the todos of one to the other's team. */
const mayTakeName = (tx: Transaction, own: Project, name: string) =>
  !exists(tx, name) || (own.sharedOn ?? tx.projects.get(name)?.sharedOn) === undefined;

/** Takes in the ties that changed on the branch, so that a repository has one name on all of the person's machines. */
export function receiveTies(tx: Transaction, previous: Manifest, now: Manifest): string[] {
  const news: string[] = [];
  const remote = standingOf(now, previous) === "behind" ? {} : (now.projects ?? {});
  for (const [key, name] of Object.entries(remote)) {
    if (previous.projects?.[key] === name || isFolderKey(key) || !name || label(name) !== name) continue;
    const own = tx.projects.all().find(({ repositories }) => repositories?.includes(key));
    if (own?.name === name) continue;
    news.push(...stepAside(tx, name, remote));
    if (!own) tx.projects.put(withKeys(tx.projects.get(name), name, [key], tx.now));
    else if (mayTakeName(tx, own, name)) {
      moveProject(tx, own.name, name);
      news.push(`The project ${quoted(own.name)} is now ${quoted(name)}, as on your other machines.`);
    }
  }
  return news;
}

/** The projects that the person's other machines share with a team, without a name that was given up here. */
export function sharedElsewhere(tx: Transaction, { shared = {} }: Manifest, machine: string): string[] {
  const names = Object.entries(shared).flatMap(([other, projects]) => (other === machine ? [] : projects));
  return [...new Set(names)].filter((name) => exists(tx, name));
}

/** The names that the branch still has for shared projects that were renamed here. */
export function renamedSharedProjects(tx: Transaction, { projects = {} }: Manifest, route: Route): Set<string> {
  const names = route.shared.flatMap((name) => remoteKeys(tx.projects.get(name))).flatMap((key) => projects[key] ?? []);
  return new Set(names.filter((name) => !exists(tx, name)));
}

/** The manifest with what this machine knows of its projects. */
export function withProjects(tx: Transaction, manifest: Manifest, route: Route, machine: string): Manifest {
  const projects = new Map(Object.entries(manifest.projects ?? {}));
  for (const entry of tx.projects.all())
    for (const key of remoteKeys(entry)) {
      const name = projects.get(key);
      if (name === undefined || mayTakeName(tx, entry, name)) projects.set(key, entry.name);
    }
  const shared = Object.entries({ ...manifest.shared, [machine]: route.shared }).filter(([, names]) => names.length);
  return { ...manifest, projects: Object.fromEntries(projects), shared: Object.fromEntries(shared) };
}
