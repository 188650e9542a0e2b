import { actorName, PERSON, type Todo } from "@pi-docket/domain";
import { Scope } from "@pi-docket/registry";
import type { View } from "@pi-docket/storage";
import type { Context, Scene } from "./context";
import { projectIn } from "./current-project";

export interface Reach {
  /** Only this project, wherever it is. The empty name means todos with no project, and `*` is the same as `global`. */
  project?: string;
  /** Every repository's todos, though the backlog is scoped. */
  global?: boolean;
}

/** The scope of a call. It is everything when the call asks for that, or names a project. */
export function scopeOf(view: View, context: Context, { project, global }: Reach = {}): Scope {
  const repository = context.scoped && !global && project === undefined ? context.checkout?.repository : undefined;
  if (!repository || context.store.config().config.scope === "global") return new Scope();
  return new Scope(projectIn(view, repository), view.projects.all());
}

/** For todos that a result mentions unasked: an agent learns no title from a repository but its own and `named`'s. */
export function redactor(view: View, context: Context, named: readonly Todo[] = []): (todo: Todo) => Todo {
  const scope = scopeOf(view, context, { global: context.actor === PERSON });
  const reached = new Set(named.map(({ project }) => project));
  return (todo) => (reached.has(todo.project) ? todo : scope.redact(todo));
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
