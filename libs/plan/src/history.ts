import { isObject, isSame } from "@pi-docket/domain";
import { peerListIn } from "./peers";
import { isPlan, lookupIn, NO_PLAN, type Plan, type Step } from "./plan";
import { type SessionEntry, workIn } from "./session";

export const PLAN_ENTRY = "docket-plan";

export interface Cause {
  by: "model" | "person" | "docket";
  action: string;
}

/** What a session entry holds of a change: only what differs from the entry before it. */
export interface Delta extends Cause {
  /** Rises with each change that the model should know of. */
  revision: number;
  head?: Omit<Plan, "steps">;
  put?: Step[];
  drop?: string[];
  /** Present when the order is other than the kept steps followed by the new ones. */
  order?: string[];
}

/** The plan of one branch of a session. */
export interface BranchState {
  plan: Plan;
  revision: number;
  /** The plan as the branch's deltas add up. It differs from `plan` while that is another extension's list. */
  recorded: Plan;
  /** The ids of the steps that have seen no work since they entered the plan. */
  untried: ReadonlySet<string>;
}

const idsOf = (steps: Step[]) => steps.map(({ id }) => id);
const withoutTicks = ({ title, steps }: Plan) => [title, steps.map(({ tick, ...step }) => step)];

function difference({ steps: before, ...oldHead }: Plan, { steps: after, ...head }: Plan) {
  const put = after.filter((step) => !isSame(step, lookupIn(before)(step.id)));
  const drop = idsOf(before).filter((id) => !lookupIn(after)(id));
  const natural = [...idsOf(before).filter(lookupIn(after)), ...idsOf(after).filter((id) => !lookupIn(before)(id))];
  return {
    ...(!isSame(head, oldHead) && { head }),
    ...(put.length > 0 && { put }),
    ...(drop.length > 0 && { drop }),
    ...(!isSame(natural, idsOf(after)) && { order: idsOf(after) }),
  };
}

/** The ids of the steps that are new. An open step with a new title counts as new. */
function entering(put: Step[], known: (id: string) => Step | undefined): string[] {
  const isNew = ({ id, title, status }: Step) => !known(id) || (known(id)?.title !== title && status === "open");
  return idsOf(put.filter(isNew));
}

/** The state once `plan` is the branch's, and the entry that says so. There is no entry when nothing changed. */
export function advance(state: BranchState, plan: Plan, cause: Cause): { state: BranchState; delta?: Delta } {
  // A plan with another key starts from nothing, so its entry need not list what went.
  const base = plan.key === state.recorded.key ? state.recorded : { ...state.recorded, steps: [] };
  const changes = difference(base, plan);
  const isNews = plan.steps !== state.plan.steps && !isSame(withoutTicks(plan), withoutTicks(state.plan));
  if (!isNews && Object.keys(changes).length === 0) return { state };
  const revision = isNews ? state.revision + 1 : state.revision;
  const known = lookupIn(plan.key === state.plan.key ? state.plan.steps : []);
  const untried = new Set([...state.untried, ...entering(changes.put ?? [], known)]);
  return { state: { plan, revision, recorded: plan, untried }, delta: { ...cause, revision, ...changes } };
}

/** The delta in an entry. One that is damaged, or not of this version's shape, is passed over. */
export function deltaIn({ type, customType, data }: SessionEntry): Delta | undefined {
  if (type !== "custom" || customType !== PLAN_ENTRY || !isObject(data)) return undefined;
  const { revision, head = NO_PLAN, put = [], drop = [], order = [] } = data;
  const isSound = typeof revision === "number" && Array.isArray(drop) && Array.isArray(order);
  return isSound && isPlan({ ...(head as object), steps: put }) ? (data as unknown as Delta) : undefined;
}

/** The state that a branch's entries add up to. Linear in their size. */
export function replay(branch: readonly SessionEntry[], otherTools: readonly string[] = []): BranchState {
  let head: Omit<Plan, "steps"> = NO_PLAN;
  let steps = new Map<string, Step>();
  let revision = 0;
  let peerList: (() => Plan) | undefined;
  const untried = new Set<string>();
  for (const entry of branch) {
    if (workIn(entry) > 0) untried.clear();
    peerList = peerListIn(entry, otherTools) ?? peerList;
    const delta = deltaIn(entry);
    if (!delta) continue;
    const { put = [], drop = [], order } = delta;
    if (delta.head && delta.head.key !== head.key) steps.clear();
    if (!peerList) for (const id of entering(put, (known) => steps.get(known))) untried.add(id);
    for (const id of drop) steps.delete(id);
    for (const step of put) steps.set(step.id, step);
    if (order) steps = new Map(order.flatMap((id) => steps.get(id) ?? []).map((step) => [step.id, step]));
    head = delta.head ?? head;
    revision = delta.revision;
    peerList = undefined;
  }
  const recorded = { ...head, steps: [...steps.values()] };
  return { plan: peerList?.() ?? recorded, revision: revision + (peerList ? 1 : 0), recorded, untried };
}
