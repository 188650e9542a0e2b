import { utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { contextFor } from "@pi-docket/backlog";
import { isSame, oneLine, TodoError } from "@pi-docket/domain";
import { takeLock, withLock, writeDurably } from "@pi-docket/storage";
import { type AgentRecord, agentsFolder, prefixFor, readAgents, removeDeadAgents } from "./agent-files";
import { backlogAt } from "./presence";
import { removeRecord } from "./record-files";

export interface AgentOptions {
  /** The program, such as `pi`. The agent's name starts with it. */
  kind: string;
  actor: string;
  cwd: string;
  /** The actor of the agent that started this one. */
  parent?: string;
  /** The store's folder, as for `openBacklog`. */
  dir?: string;
}

/** A streamed reply is thousands of events, and claims are measured in hours. */
const ACTIVITY_STEP_MS = 1000;
const RELEASE_PATIENCE_MS = 2000;

function unusedName(wanted: string, others: readonly AgentRecord[]): string {
  const taken = new Set(others.map(({ name }) => name));
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}-${count}`;
  return name;
}

/** An agent in this process. It is alive to everyone from `join` until `leave`, or until the process ends. */
export class Agent {
  private markedAt = 0;
  private hasLeft = false;

  private constructor(
    private readonly options: AgentOptions & { dir: string },
    private readonly stem: string,
    private readonly unlock: () => void,
    private record: AgentRecord,
  ) {}

  static join(options: AgentOptions): Agent {
    const { kind, actor, cwd, parent, dir } = options;
    const { store, checkout, project } = contextFor({ dir, cwd });
    const { root: worktree = cwd, branch } = checkout ?? {};
    const folder = agentsFolder(store.dir);
    const stem = join(folder, prefixFor(actor) + crypto.randomUUID().slice(0, 8));
    return withLock(join(folder, "joining.lock"), () => {
      removeDeadAgents(store.dir);
      const others = readAgents(store.dir).filter((other) => other.actor !== actor);
      const name = unusedName(`${oneLine(kind, 20)}@${oneLine(branch ?? basename(worktree), 36)}`, others);
      const liveParent = others.find((other) => other.actor === parent)?.actor;
      const record = { actor, name, project, branch, worktree, parent: liveParent };
      const unlock = takeLock(`${stem}.lock`);
      if (!unlock) throw new TodoError("LOCKED", `Could not lock ${stem}.lock.`);
      writeDurably(`${stem}.json`, JSON.stringify(record));
      return new Agent({ ...options, dir: store.dir }, stem, unlock, record);
    });
  }

  get name(): string {
    return this.record.name;
  }

  /** The actor of the agent that started it, if that was alive when it joined. */
  get parent(): string | undefined {
    return this.record.parent;
  }

  /** Keeps the agent's claims for two more hours. It only sets a file's time. */
  markActive(): void {
    const now = new Date();
    if (Math.abs(now.getTime() - this.markedAt) < ACTIVITY_STEP_MS) return;
    this.markedAt = now.getTime();
    try {
      utimesSync(`${this.stem}.lock`, now, now);
    } catch {
      // The folder was removed. Claims then lapse with time, which is no reason to stop the agent.
    }
  }

  /** Shows others how far its plan is, or that it has none. */
  showPlan(plan: AgentRecord["plan"]): void {
    if (this.hasLeft || isSame(plan, this.record.plan)) return;
    this.record = { ...this.record, plan };
    writeDurably(`${this.stem}.json`, JSON.stringify(this.record));
  }

  /** Gives up its claims, unless the same session is open in another process too. */
  async leave(): Promise<void> {
    if (this.hasLeft) return;
    this.hasLeft = true;
    const { actor, cwd, dir } = this.options;
    const backlog = backlogAt(cwd, actor, dir);
    try {
      if (readAgents(dir, actor).length <= 1)
        await backlog.whenFree(backlog.release, AbortSignal.timeout(RELEASE_PATIENCE_MS));
    } catch (error) {
      // Its claims end with it, whether or not the store says so.
      if (!(error instanceof TodoError && error.code === "LOCKED")) throw error;
    } finally {
      this.unlock();
      removeRecord(this.stem);
    }
  }
}
