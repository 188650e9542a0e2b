import type { ExtensionAPI, ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { explain, printable } from "@pi-docket/domain";
import type { PiModules } from "./pi-modules";
import { Names } from "./names";

type Level = "info" | "warning" | "error";

/** What one part of Docket has to say as a session starts. */
interface StartReport {
  lines: string[];
  isWarning?: boolean;
}

type Starter = (
  event: SessionStartEvent,
  ctx: ExtensionContext,
) => StartReport | undefined | Promise<StartReport | undefined>;

/** Docket inside one pi session. The bundle is shared by all sessions of a process, so state belongs here or below. */
export class Extension {
  readonly names: Names;
  private readonly starters: Starter[] = [];
  private readonly reported = new Set<string>();

  constructor(
    readonly pi: ExtensionAPI,
    readonly modules: PiModules,
  ) {
    this.names = new Names(pi);
    pi.on("session_start", (event, ctx) => this.start(event, ctx));
    // The first event after every extension has had its `session_start`.
    pi.on("resources_discover", ({ reason }, ctx) => {
      this.names.avoidLateRivals();
      const clashes = this.names.takeClashes();
      if (clashes && reason !== "reload") this.warn(ctx, clashes);
    });
  }

  /** Tools and commands are registered from here, when other extensions' names can be seen. */
  onStart(starter: Starter): void {
    this.starters.push(starter);
  }

  /** What the person's commands on the backlog start with. */
  get program(): string {
    return this.names.command("/todo");
  }

  /** Shows text to the person in any of pi's modes. */
  say(ctx: ExtensionContext, text: string, level: Level = "info"): void {
    if (ctx.hasUI) ctx.ui.notify(text, level);
    else process.stderr.write(`${text}\n`);
  }

  /** Says it once, however often it recurs. */
  warn(ctx: ExtensionContext, text: string, level: Level = "warning"): void {
    if (!this.reported.has(text)) this.say(ctx, `Docket: ${printable(text)}`, level);
    this.reported.add(text);
  }

  /** Runs work whose failure must neither stop pi nor pass in silence. */
  async guarded<Result>(ctx: ExtensionContext, work: () => Result | Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      this.warn(ctx, explain(error, this.program), "error");
      return undefined;
    }
  }

  /** One notice for everything, since pi shows only the last of several. */
  private async start(event: SessionStartEvent, ctx: ExtensionContext): Promise<void> {
    const reports: StartReport[] = [];
    for (const starter of this.starters)
      reports.push((await this.guarded(ctx, () => starter(event, ctx))) ?? { lines: [] });
    const clashes = this.names.takeClashes();
    if (clashes && event.reason !== "reload") reports.push({ lines: [clashes], isWarning: true });
    // A script that runs pi wants no chatter.
    const shown = reports.filter(({ isWarning }) => ctx.hasUI || isWarning);
    const text = shown.flatMap(({ lines }) => lines).join("\n");
    if (text)
      this.say(ctx, `Docket: ${printable(text)}`, shown.some(({ isWarning }) => isWarning) ? "warning" : "info");
  }
}
