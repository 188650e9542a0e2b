import { type Backlog, tidyUp } from "@pi-docket/backlog";
import { adviceLine, explain, quoted, TodoError } from "@pi-docket/domain";
import { failureText, forTheUser, hiddenText, LEFT_PLAN, syncHasNewsText } from "@pi-docket/prompt";
import { Agent, backlogAt, PlanSession } from "@pi-docket/sessions";
import { keepSynced } from "../sync/automatic";
import { planTool } from "../tools/plan-tool";
import { todoTool } from "../tools/todo-tool";
import type { Tool } from "../tools/tool";
import { BacklogKnowledge } from "./backlog-knowledge";

const PROGRAM = "docket";

export interface HostedAgentOptions {
  /** Where the agent works. Its repository gives the scope. By default the process's folder. */
  cwd?: string;
  /** The store's folder, as for `openBacklog`. */
  dir?: string;
}

export interface Reply {
  /** The result or the failure, and then any news. */
  text: string;
  isError: boolean;
}

/** While one call waits for the store's lock, the calls that need no lock are answered. */
const withOvertaking = (backlog: Backlog): Backlog => ({
  ...backlog,
  whenFree: (work, signal) => backlog.context().store.whenFree(work, signal, { overtakes: true }),
});

/**
 * A whole agent for a host that keeps no session log: both tools, its own claims, undo and plan, and a model that is
 * kept current. The host cannot show which other tools ran, so no step is marked unverified.
 */
export class HostedAgent {
  readonly tools: readonly Tool[];
  private readonly actor = crypto.randomUUID();
  private readonly cwd: string;
  private readonly backlog: Backlog;
  private readonly knowledge: BacklogKnowledge;
  private readonly plans: PlanSession;
  private readonly leaving = new AbortController();
  /** What the person should hear. It reaches them through the model, with the next result. */
  private readonly forPerson: string[] = [];
  private readonly warned = new Set<string>();
  private agent?: Agent;
  private stopSync?: () => Promise<void>;
  private hasJoined = false;

  constructor(private readonly options: HostedAgentOptions = {}) {
    const { cwd = process.cwd(), dir } = options;
    this.cwd = cwd;
    this.backlog = withOvertaking(backlogAt(cwd, this.actor, dir));
    this.knowledge = new BacklogKnowledge(this.backlog);
    this.plans = new PlanSession({
      cwd,
      dir,
      sessionId: this.actor,
      agent: () => this.agent,
      aside: (work) => this.guarded(work),
    });
    this.tools = [todoTool({ session: this.plans }), planTool(this.plans)];
  }

  /**
   * For the system prompt: how to use the tools, the block and the date. `newsSince` is for a model that may have been
   * given an older copy: what others changed after that time comes as news too.
   */
  instructions({ newsSince }: { newsSince?: Date } = {}): string {
    const guidelines = this.tools.flatMap(({ promptGuidelines }) => promptGuidelines).join("\n");
    const opening = this.guarded(() => this.knowledge.opening(newsSince));
    return opening ? `${guidelines}\n\n${opening}` : guidelines;
  }

  /** Makes it a live agent, named `kind@branch`, keeps house and starts its sync. Only the first time counts. */
  join(kind: string): void {
    if (this.hasJoined || this.leaving.signal.aborted) return;
    this.hasJoined = true;
    const { actor, cwd, backlog, options } = this;
    this.agent = this.guarded(() => Agent.join({ kind, actor, cwd, dir: options.dir }));
    backlog
      .whenFree(() => tidyUp(backlog.context()), this.leaving.signal)
      .catch((error: unknown) => this.warn(`Housekeeping failed. ${explain(error, PROGRAM)}`));
    // Sync's news may name other repositories, so the model hears only that there is some.
    this.stopSync = keepSynced(backlog, () => this.warn(syncHasNewsText(PROGRAM)), { keepsNews: true });
  }

  /** Runs a call as the model wrote it. It never throws. `signal` ends a wait for the store's lock. */
  async call(name: string, args: unknown, signal?: AbortSignal): Promise<Reply> {
    this.join("agent");
    this.agent?.markActive();
    const stop = AbortSignal.any([this.leaving.signal, ...(signal ? [signal] : [])]);
    const reply = await this.run(name, args, stop).then(
      (text) => ({ text, isError: false }),
      (error: unknown) => ({ text: failureText(error, PROGRAM), isError: true }),
    );
    // Nobody reads the reply to a cancelled call, so the news waits for the next.
    const news = stop.aborted ? [] : await this.takeNews(stop);
    return news.length > 0 ? { ...reply, text: `${reply.text}\n\n${hiddenText(news.join("\n\n"))}` } : reply;
  }

  /** Gives up its claims, and leaves its plan for whoever takes up the work. */
  async leave(): Promise<void> {
    this.leaving.abort();
    try {
      this.plans.close();
      await this.agent?.leave();
    } finally {
      await this.stopSync?.();
    }
  }

  private async run(name: string, args: unknown, signal: AbortSignal): Promise<string> {
    if (this.leaving.signal.aborted) throw new TodoError("INVALID", "This agent has left.");
    const tool = this.tools.find((candidate) => candidate.name === name);
    if (!tool) throw new TodoError("INVALID", `There is no tool ${quoted(name)}. Use todo or plan.`);
    const call = tool.read(args);
    // pi picks up a plan at the start. Here the model would hear of that only after its first call, so it must ask.
    const asksForPlan = name === "plan" && call.action === "read" && this.plans.revision === 0;
    const pickedUp = asksForPlan && this.guarded(() => this.plans.pickUp({ fromWidget: false }));
    this.plans.noteWork();
    const caller = { backlog: this.backlog, host: { program: PROGRAM, cwd: this.cwd, signal } };
    const { text } = await tool.run(caller, call);
    return pickedUp ? `${LEFT_PLAN}\n${text}` : text;
  }

  private async takeNews(signal: AbortSignal): Promise<string[]> {
    const { backlog, knowledge } = this;
    // If the store cannot be read, the next todo call says why.
    const news = await backlog.whenFree(() => knowledge.takeNews(), signal).catch(() => undefined);
    for (const notice of backlog.notices()) this.warn(adviceLine(notice, PROGRAM));
    return [...(news ? [news] : []), ...this.forPerson.splice(0).map(forTheUser)];
  }

  /** Says it once, however often it recurs. */
  private warn(text: string): void {
    if (!this.warned.has(text)) this.forPerson.push(text);
    this.warned.add(text);
  }

  /** Runs work whose failure must neither stop the agent nor pass in silence. */
  private guarded<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.warn(explain(error, PROGRAM));
      return undefined;
    }
  }
}
