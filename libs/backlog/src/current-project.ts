import type { Todo } from "@pi-docket/domain";
import { newKeys, projectOf, type Repository, withKeys } from "@pi-docket/registry";
import type { Transaction, View } from "@pi-docket/storage";

/** What the journal calls the change that ties a project to its repository. */
export const TIE = "repository";

export const hasArchived = (view: View, project: string): boolean =>
  view.archiveSummary().projects.some(({ name }) => name === project);

/** Whether any todo, live or archived, is in the project. */
export const isInUse = (view: View, name: string): boolean =>
  view.live.inProject(name).length > 0 || hasArchived(view, name);

/** A project's todos, live and archived. The archive is read only if it has some. */
export const todosOfProject = (view: View, project: string): Todo[] => [
  ...view.live.inProject(project),
  ...(hasArchived(view, project) ? view.archive.inProject(project) : []),
];

export const projectIn = (view: View, repository: Repository): string =>
  projectOf(repository, view.projects.all(), (name) => isInUse(view, name));

export const needsTying = (view: View, repository: Repository): boolean =>
  newKeys(repository, view.projects.all()).length > 0;

/** Records that the project belongs to the repository, as the repository is now known. */
export function tie(tx: Transaction, repository: Repository): void {
  const keys = newKeys(repository, tx.projects.all());
  if (keys.length === 0) return;
  const name = projectIn(tx, repository);
  tx.projects.put(withKeys(tx.projects.get(name), name, keys, tx.now));
}
