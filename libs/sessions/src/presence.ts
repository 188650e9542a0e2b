import { type Backlog, type BacklogOptions, contextFor, openBacklog, type OpenPresence } from "@pi-docket/backlog";
import { holderOf, type Todo } from "@pi-docket/domain";
import { type LiveAgent, readAgents } from "./agent-files";

/** An agent's branch can be switched, and its project renamed, while it is idle. */
function asItIsNow(agent: LiveAgent, dir: string): LiveAgent {
  const { checkout, project } = contextFor({ dir, cwd: agent.worktree });
  return checkout?.repository ? { ...agent, project, branch: checkout.branch } : agent;
}

/** The live agents of a store, by name. */
export function liveAgents(dir?: string): LiveAgent[] {
  const { store } = contextFor({ dir });
  const oneForEachActor = new Map(
    readAgents(store.dir)
      .reverse()
      .map((agent) => [agent.actor, agent]),
  );
  return [...oneForEachActor.values()]
    .map((agent) => asItIsNow(agent, store.dir))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Who holds a todo. `owner` is the live agent that owns it, if there is one. A claim with a name ends with its agent. */
function holder(todo: Todo, owner: LiveAgent | undefined, now: Date): string | undefined {
  // An owner on another machine is known only by the times that sync brings.
  if (todo.ownerMachine) return holderOf(todo, now);
  if (!owner && todo.ownerName !== undefined) return undefined;
  return holderOf(todo, now, owner?.activeAt);
}

const presence: OpenPresence = (store, now) => {
  const found = new Map<string, LiveAgent | undefined>();
  function agent(actor: string): LiveAgent | undefined {
    if (!found.has(actor)) found.set(actor, readAgents(store.dir, actor)[0]);
    return found.get(actor);
  }
  return { agent, holderOf: (todo) => (todo.owner === undefined ? undefined : holder(todo, agent(todo.owner), now)) };
};

/** The options of a backlog that knows who is alive. Every program opens its backlog with these. */
export const withPresence = (options: BacklogOptions): BacklogOptions => ({ ...options, presence });

/** The backlog as a person or a model meets it: short ids work, and lists keep to the repository at `cwd`. */
export const backlogAt = (cwd: string, actor?: string, dir?: string): Backlog =>
  openBacklog(withPresence({ dir, cwd, actor, scoped: true, idPrefixes: true }));
