import { type Backlog, type BacklogOptions, openBacklog, type OpenPresence } from "@pi-docket/backlog";
import { holderOf, type Todo, type WorkSoFar } from "@pi-docket/domain";
import { type LiveAgent, readAgents } from "./agent-files";
import { asItIsNow } from "./live-agents";
import { distinctPlaces, isSamePlace } from "./todo-plans";
import { readWork, removeWork } from "./work-files";

/** Where the owner works, or else where the todo was last worked on. The steps are the owner's, or else the newest. */
function workSoFar(dir: string, todo: Todo, owner: LiveAgent | undefined): WorkSoFar | undefined {
  const stored = readWork(dir, todo.id);
  const isOwners = ({ actor }: { actor: string }) => actor === todo.owner;
  const records = [...stored.filter(isOwners), ...stored.filter((record) => !isOwners(record))];
  const live = owner && asItIsNow(owner, dir);
  const place = live ? { agent: live.name, branch: live.branch, worktree: live.worktree } : records[0]?.place;
  if (!place) return undefined;
  const others = records.flatMap((record) => (isOwners(record) ? record.earlier : [record.place, ...record.earlier]));
  const earlier = others.filter((other) => !isSamePlace(other, place));
  const steps = records.find(({ plan }) => plan)?.plan?.steps ?? [];
  return { ...place, steps, earlier: distinctPlaces(earlier) };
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
  const ownerOf = ({ owner, ownerMachine }: Todo) => (owner === undefined || ownerMachine ? undefined : agent(owner));
  return {
    agent,
    holderOf: (todo) => (todo.owner === undefined ? undefined : holder(todo, ownerOf(todo), now)),
    workOn: (todo) => workSoFar(store.dir, todo, ownerOf(todo)),
    forgetWork: (ids) => removeWork(store.dir, ids),
  };
};

/** The options of a backlog that knows who is alive. Every program opens its backlog with these. */
export const withPresence = (options: BacklogOptions): BacklogOptions => ({ ...options, presence });

/** The backlog as a person or a model meets it: short ids work, and lists keep to the repository at `cwd`. */
export const backlogAt = (cwd: string, actor?: string, dir?: string): Backlog =>
  openBacklog(withPresence({ dir, cwd, actor, scoped: true, idPrefixes: true }));
