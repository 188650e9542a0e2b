import { HOUR } from "./dates";
import { operands, TodoError } from "./errors";
import { withoutUnused } from "./fields";
import type { Todo } from "./schemas";
import { label, oneLine } from "./text";
import { isFinished, type Status } from "./vocabulary";

/** The actor when no session or `--owner` is named. */
export const PERSON = "user";
/** The actor behind armory-todo's function names. It takes no claims, since nothing would release them. */
export const LIBRARY = "library";

const CLAIM_LIFETIME = 2 * HOUR;

/** Who makes a change, and when. */
export interface Author {
  actor: string;
  now: Date;
  /** The actor's readable name, if it is a live agent. Its claims then end with it. */
  name?: string;
  /** The project that the actor works in. */
  project?: string;
  /** What the actor may be told to call a todo's owner. By default the owner's whole name. */
  ownerName?(todo: Todo): string;
  /** Who holds a todo. By default its owner, for two hours after the owner last touched it. */
  holderOf?(todo: Todo): string | undefined;
}

/** What to call an actor. A session's id is long, and its end is the part that differs. */
export function actorName(actor: string, name?: string): string {
  if (name) return label(name);
  if (actor === PERSON) return "the user";
  return /^[\da-f]{8}-[\da-f-]{27}$/.test(actor) ? `session ${actor.slice(-8)}` : label(actor);
}

/** The same name on another machine is another owner, so the machine is named too. */
const onMachine = (owner: string, { ownerMachine }: Todo) =>
  ownerMachine ? `${owner} on ${label(ownerMachine)}` : owner;

export const ownerName = (todo: Todo): string => onMachine(actorName(todo.owner ?? "", todo.ownerName), todo);

export const isOwnedBy = (todo: Todo, actor: string): boolean => todo.owner === actor && !todo.ownerMachine;

const isRecent = (time: number, now: Date) => now.getTime() - time < CLAIM_LIFETIME;

/** The owner, if it touched the todo, or was active at `activeAt`, in the last two hours. */
export function holderOf(todo: Todo, now: Date, activeAt = 0): string | undefined {
  if (todo.status !== "in_progress" || todo.owner === undefined) return undefined;
  const touchedAt = Date.parse(todo.claimedAt ?? todo.updatedAt);
  return isRecent(Math.max(touchedAt, activeAt), now) ? onMachine(todo.owner, todo) : undefined;
}

/** Whether someone may be at work on a todo that nobody ever claimed. */
export const isUnclaimedWork = (todo: Todo, now: Date): boolean =>
  todo.owner === undefined && todo.claimedAt === undefined && isRecent(Date.parse(todo.updatedAt), now);

const NO_OWNER = { owner: undefined, ownerName: undefined, ownerMachine: undefined };

/** The todo without its owner. `claimedAt` stays, so that released work can be told from work that was never claimed. */
export const released = (todo: Todo): Todo => withoutUnused({ ...todo, ...NO_OWNER });

/** The claim's fields after a change that sets `status`, or none. Only its owner's change renews a claim. */
export function claimAfter(todo: Todo, status: Status | undefined, { actor, name, now }: Author): Partial<Todo> {
  const isClaiming = status === "in_progress" && actor !== LIBRARY;
  if (isClaiming) return { ...NO_OWNER, owner: actor, ownerName: name, claimedAt: now.toISOString() };
  if (status) return { ...NO_OWNER, claimedAt: undefined };
  if (todo.owner === undefined) return {};
  return { claimedAt: isOwnedBy(todo, actor) ? now.toISOString() : (todo.claimedAt ?? todo.updatedAt) };
}

/** Who holds the todo, unless that is the author. */
export function otherHolder(todo: Todo, author: Author): string | undefined {
  const holder = author.holderOf ? author.holderOf(todo) : holderOf(todo, author.now);
  return holder === author.actor ? undefined : holder;
}

export const isAgent = (actor: string) => actor !== PERSON && actor !== LIBRARY;

/** Whether the author is an agent, and another agent holds the todo. */
export function isAnotherAgents(todo: Todo, author: Author): boolean {
  const holder = otherHolder(todo, author);
  return holder !== undefined && isAgent(holder) && isAgent(author.actor);
}

/** Refuses to start a finished todo and, without `force`, to take work from its holder. */
export function assertMaySetStatus(todo: Todo, status: Status, author: Author, force = false): void {
  const isStart = status === "in_progress";
  if (isStart && isFinished(todo) && author.actor !== LIBRARY) {
    const text = `${oneLine(todo.id)} is ${todo.status}, and cannot be started until it is restored.`;
    throw new TodoError("INVALID", text, ["restore", ...operands(todo.id)]);
  }
  const isHeld = isStart ? otherHolder(todo, author) !== undefined : isAnotherAgents(todo, author);
  if (isHeld && !force)
    throw new TodoError(
      "CLAIMED",
      `${oneLine(todo.id)} is held by ${(author.ownerName ?? ownerName)(todo)}. Choose other work, or if they have stopped, use force to take it over.`,
    );
}
