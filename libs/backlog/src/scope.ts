import { type Activity, actorName, ANY_PROJECT, ownerName, PERSON, type Todo, type WorkSoFar } from "@pi-docket/domain";
import { Scope } from "@pi-docket/registry";
import { findCheckout } from "@pi-docket/registry/checkout";
import type { View } from "@pi-docket/storage";
import type { Context, Scene } from "./context";
import { projectIn } from "./current-project";

export interface Reach {
  /** Only this project, wherever it is. The empty name means todos with no project, and `*` is the same as `global`. */
  project?: string;
  /** Every repository's todos, though the backlog is scoped. */
  global?: boolean;
}

/** The one project that a call names, if it names one. */
export const namedProject = ({ project }: Reach): string | undefined =>
  project === ANY_PROJECT ? undefined : project?.trim();

/** The scope of a call. It is everything when the call asks for that, or names a project. */
export function scopeOf(view: View, context: Context, { project, global }: Reach = {}): Scope {
  const repository = context.scoped && !global && project === undefined ? context.checkout?.repository : undefined;
  if (!repository || context.store.config().config.scope === "global") return new Scope();
  return new Scope(projectIn(view, repository), view.projects.all());
}

/**
 * What a result may tell the caller of. For an agent that is its scope, unless the call names a todo outside it. The
 * person may hear of everything.
 */
export function scopeToTell(view: View, context: Context, reach?: Reach, named: readonly Todo[] = []): Scope {
  const scope = context.actor === PERSON ? new Scope() : scopeOf(view, context, reach);
  return named.every((todo) => scope.includes(todo)) ? scope : new Scope();
}

/** For todos that a result mentions unasked: an agent learns no title from a repository but its own and `named`'s. */
export function redactor(view: Scene, context: Context, named: readonly Todo[] = []): (todo: Todo) => Todo {
  const scope = scopeToTell(view, context);
  const reached = new Set(named.map(({ project }) => project));
  return (todo) => {
    if (scope.includes(todo)) return withOwnerWithin(scope, view, todo);
    return reached.has(todo.project) ? todo : scope.redact(todo);
  };
}

/** What a model is told to call whoever holds or changed a todo. An agent's name tells of its repository's branch. */
export function nameWithin(
  scope: Scope,
  view: Scene,
  who: { actor: string; name?: string },
  todo: Pick<Todo, "project">,
): string {
  if (scope.project === undefined || who.name === undefined) return actorName(who.actor, who.name);
  const whereItWorks = view.agent(who.actor) ?? todo;
  const isNear = whereItWorks.project === undefined || whereItWorks.project === scope.project;
  return isNear ? actorName(who.actor, who.name) : "another agent";
}

/** The todo, with its owner named as a model in the scope may know them. */
export function withOwnerWithin(scope: Scope, view: Scene, todo: Todo): Todo {
  const { owner, ownerName: name } = todo;
  return owner && name ? { ...todo, ownerName: nameWithin(scope, view, { actor: owner, name }, todo) } : todo;
}

/** What the caller is told to call a todo's owner. */
export const ownerNameFor = (view: Scene, context: Context, todo: Todo): string =>
  ownerName(withOwnerWithin(scopeToTell(view, context, {}, [todo]), view, todo));

/** A change as a model in the scope may hear of it. A todo that has moved in does not say where it came from. */
export function activityWithin(scope: Scope, view: Scene, activity: Activity): Activity {
  if (scope.project === undefined) return activity;
  function within(version: Todo | undefined): Todo | undefined {
    if (!version) return undefined;
    if (scope.includes(version)) return withOwnerWithin(scope, view, version);
    const current = view.live.get(version.id) ?? view.archive.get(version.id) ?? version;
    return scope.includes(current) ? within({ ...version, project: "(another repository)" }) : scope.redact(version);
  }
  const { actor, by, todos } = activity;
  return {
    ...activity,
    by: by && nameWithin(scope, view, { actor, name: by }, todos[0]?.after ?? { project: "" }),
    todos: todos.map((change) => ({ ...change, before: within(change.before), after: within(change.after) })),
  };
}

/** The work on a todo, unless it is a general todo whose worktrees and steps would tell of another repository. */
export function workWithin(scope: Scope, view: Scene, todo: Todo): WorkSoFar | undefined {
  const work = view.workOn(todo);
  if (!work || scope.project === undefined || scope.project === todo.project) return work;
  function isHere({ worktree }: { worktree: string }): boolean {
    const { repository } = findCheckout(worktree);
    return repository !== undefined && projectIn(view, repository) === scope.project;
  }
  return isHere(work) ? { ...work, earlier: work.earlier.filter(isHere) } : undefined;
}
