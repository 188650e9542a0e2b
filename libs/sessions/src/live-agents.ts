import { type Context, contextFor, type Reach, read, scopeToTell } from "@pi-docket/backlog";
import { groupBy, type Todo } from "@pi-docket/domain";
import { type LiveAgent, readAgents } from "./agent-files";

/** An agent's branch can be switched, and its project renamed, while it is idle. */
export function asItIsNow(agent: LiveAgent, dir: string): LiveAgent {
  const { checkout, project } = contextFor({ dir, cwd: agent.worktree });
  return checkout?.repository ? { ...agent, project, branch: checkout.branch } : agent;
}

const byName = (a: LiveAgent, b: LiveAgent) => (a.name < b.name ? -1 : 1);

/** The live agents of a store, by name. */
export function liveAgents(dir?: string): LiveAgent[] {
  const { store } = contextFor({ dir });
  const oneForEachActor = new Map(
    readAgents(store.dir)
      .reverse()
      .map((agent) => [agent.actor, agent]),
  );
  return [...oneForEachActor.values()].map((agent) => asItIsNow(agent, store.dir)).sort(byName);
}

export interface AgentAtWork extends LiveAgent {
  /** The todos in progress that it has claimed. */
  todos: Todo[];
  /** The name of the live agent that started it. */
  parentName?: string;
}

/** The live agents, by name, with what each holds. */
export function agentsAtWork({ store }: Pick<Context, "store">): AgentAtWork[] {
  const agents = liveAgents(store.dir);
  if (agents.length === 0) return [];
  const names = new Map(agents.map(({ actor, name }) => [actor, name]));
  const ownerOf = ({ status, owner, ownerMachine }: Todo) =>
    status === "in_progress" && owner !== undefined && !ownerMachine ? [owner] : [];
  const held = store.read(({ live }) => groupBy(live.all(), ownerOf));
  return agents.map((agent) => ({
    ...agent,
    todos: structuredClone(held.get(agent.actor) ?? []),
    parentName: names.get(agent.parent ?? ""),
  }));
}

/** The live agents that the caller may hear of, and how many more are in other repositories. */
export function agentsInScope(context: Context, reach: Reach): { agents: AgentAtWork[]; elsewhere: number } {
  const scope = read(context, (view) => scopeToTell(view, context, reach));
  const everyone = agentsAtWork(context);
  // A repository with no todo yet has no project that the scope could leave out, so the names are compared.
  const here = everyone.filter(({ project }) => !scope.project || !project || project === scope.project);
  return {
    agents: here.map((agent) => ({ ...agent, todos: agent.todos.map((todo) => scope.redact(todo)) })),
    elsewhere: everyone.length - here.length,
  };
}

/** The live agents that `actor` started, and those that they started, by name. */
export function subagentsOf(actor: string, dir?: string): LiveAgent[] {
  const agents = readAgents(contextFor({ dir }).store.dir);
  const family = new Set([actor]);
  for (const member of family) {
    for (const agent of agents) if (agent.parent === member) family.add(agent.actor);
  }
  return agents.filter((agent) => agent.actor !== actor && family.has(agent.actor)).sort(byName);
}
