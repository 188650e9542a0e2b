import { existsSync } from "node:fs";
import { isSame, type Workplace } from "@pi-docket/domain";
import { movedPlan, type Plan, type Started } from "@pi-docket/plan";
import { takeLock } from "@pi-docket/storage";
import { removeRecord } from "./record-files";
import { readWork, type StoredWork, withWorkLock, type WorkRecord, workStem, writeWork } from "./work-files";

const MAX_EARLIER = 3;

/** What a session finds on a todo that it has just started. */
type Found = Pick<Started, "plan" | "earlier" | "busy">;

export const isSamePlace = (a: Workplace, b: Workplace): boolean => a.branch === b.branch && a.worktree === b.worktree;

/** The places, each once, the latest first. */
export function distinctPlaces(places: readonly Workplace[]): Workplace[] {
  const isFirst = (place: Workplace, index: number) => places.findIndex((other) => isSamePlace(other, place)) === index;
  return places.filter(isFirst).slice(0, MAX_EARLIER);
}

const isLeft = ({ plan, isInUse }: StoredWork) => plan !== undefined && !isInUse;

/** The plan with its checklist in the new worktree, if that has the file. */
function inWorktree(plan: Plan, from: Workplace, to: Workplace): Plan {
  const moved = movedPlan(plan, from.worktree, to.worktree);
  return moved.source && existsSync(moved.source.path) ? moved : plan;
}

/** The plans that are kept with todos, as one session sees them. It works on at most one of them at a time. */
export class TodoPlans {
  private inUse?: { todoId: string; release(): void };
  /** The place last recorded for each todo. */
  private readonly places = new Map<string, Workplace>();

  constructor(
    private readonly storeDir: string,
    private readonly actor: string,
    private readonly here: () => Workplace,
  ) {}

  /** Records that the session works on a todo, and takes the newest plan that was left with it, if it is `wanted`. */
  begin(todoId: string, wanted: (plan: Plan) => boolean): Found {
    return this.locked(() => {
      const records = readWork(this.storeDir, todoId);
      const own = records.find((record) => this.isOwn(record));
      const left = records.find(isLeft);
      const isTaken = left?.plan && wanted(left.plan) && this.hold(todoId);
      const taken = isTaken ? left : undefined;

      const absorbed = records.filter((record) => !this.isOwn(record) && (record === taken || !record.plan));
      const news = distinctPlaces(absorbed.flatMap((record) => [record.place, ...record.earlier]));
      const earlier = distinctPlaces([...news, ...(own?.earlier ?? [])]);
      const plan = taken && this.asOwn(taken, earlier);
      this.write(todoId, own, { earlier, plan: plan ?? own?.plan });
      for (const { actor } of absorbed) this.remove(todoId, actor);

      const busy = records.find((record) => record.isInUse && !this.isOwn(record));
      return { plan, earlier: news, busy: busy?.place };
    });
  }

  /** The plan that `begin` would take, if it was left in this worktree. */
  leftHere(todoId: string): Plan | undefined {
    const left = readWork(this.storeDir, todoId).find(isLeft);
    return left && left.place.worktree === this.here().worktree ? left.plan : undefined;
  }

  /** Saves the plan with a todo, or that the todo has none from this session. */
  keep(todoId: string, plan: Plan | undefined): void {
    this.locked(() => {
      // The same session may be open in another process, which came first.
      if (this.hold(todoId)) this.write(todoId, this.own(todoId), { plan });
    });
  }

  /** Keeps the recorded branch current. */
  notePlace(todoId: string): void {
    const place = this.here();
    if (isSame(this.places.get(todoId), place)) return;
    this.locked(() => this.write(todoId, this.own(todoId), {}));
  }

  /**
   * Takes back a plan that a session's entries give, and says whose it is now. A fork or another branch `inherits` the
   * plan from the session that it grew from, and has only a copy while that one still works on it.
   */
  reclaim(todoId: string, plan: Plan, { inherits }: { inherits: boolean }): "own" | "copy" | "handed over" {
    return this.locked(() => {
      const records = readWork(this.storeDir, todoId).filter((record) => record.plan);
      if (records.length === 0 || records.some((record) => this.isOwn(record))) {
        this.hold(todoId);
        return "own";
      }
      const isRelated = (other?: Plan) => other?.key === plan.key && other.handedOver?.to === plan.handedOver?.to;
      const origin = inherits ? records.find((record) => isRelated(record.plan)) : undefined;
      if (!origin) return "handed over";
      if (origin.isInUse || !this.hold(todoId)) return "copy";
      this.write(todoId, undefined, { earlier: origin.earlier, plan });
      this.remove(todoId, origin.actor);
      return "own";
    });
  }

  /** Leaves the plan for whoever starts its todo next. */
  setAside(): void {
    this.inUse?.release();
    this.inUse = undefined;
  }

  private locked<Result>(work: () => Result): Result {
    return withWorkLock(this.storeDir, work);
  }

  private isOwn({ actor }: WorkRecord): boolean {
    return actor === this.actor;
  }

  private own(todoId: string): StoredWork | undefined {
    return readWork(this.storeDir, todoId).find((record) => this.isOwn(record));
  }

  private asOwn(record: WorkRecord, earlier: Workplace[]): Plan | undefined {
    if (!record.plan || this.isOwn(record)) return record.plan;
    return { ...inWorktree(record.plan, record.place, this.here()), handedOver: { to: this.actor, from: earlier } };
  }

  private hold(todoId: string): boolean {
    if (this.inUse?.todoId === todoId) return true;
    const release = takeLock(`${workStem(this.storeDir, todoId, this.actor)}.lock`);
    if (!release) return false;
    this.setAside();
    this.inUse = { todoId, release };
    return true;
  }

  private write(todoId: string, own: WorkRecord | undefined, changes: Partial<WorkRecord>): void {
    const place = this.here();
    writeWork(this.storeDir, todoId, { earlier: [], ...own, ...changes, actor: this.actor, place });
    this.places.set(todoId, place);
  }

  private remove(todoId: string, actor: string): void {
    removeRecord(workStem(this.storeDir, todoId, actor));
  }
}
