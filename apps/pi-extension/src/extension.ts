import type { ExtensionAPI, ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { explain, printable } from "@pi-docket/domain";
import type { Host } from "./host";

type Level = "info" | "warning" | "error";

/** What one part of Docket has to say as a session starts. */
export interface StartReport {
  lines: string[];
  isWarning?: boolean;
}

type Starter = (
  event: SessionStartEvent,
  ctx: ExtensionContext,
) => StartReport | undefined | Promise<StartReport | undefined>;

/** Docket inside one pi session. The bundle is shared by all sessions of a process, so state belongs here or below. */
export class Extension {
  private readonly starters: Starter[] = [];
  private readonly names = new Map<string, string>();
  private readonly clashes: string[] = [];
  private readonly reported = new Set<string>();

  constructor(
    readonly pi: ExtensionAPI,
    readonly host: Host,
  ) {
    pi.on("session_start", (event, ctx) => this.start(event, ctx));
  }

  /** Tools and commands are registered from here, when other extensions' names can be seen. */
  onStart(starter: Starter): void {
    this.starters.push(starter);
  }

  /** The name to register a tool under: its own, unless another extension has taken that. */
  toolName(name: string): string {
    return this.freeName(name, `docket_${name}`, () => this.pi.getAllTools().map((tool) => tool.name));
  }

  commandName(name: string): string {
    const taken = () =>
      this.pi
        .getCommands()
        .filter(({ source }) => source === "extension")
        .map((command) => `/${command.name.replace(/:\d+$/, "")}`);
    return this.freeName(`/${name}`, `/docket-${name}`, taken).slice(1);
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
      this.warn(ctx, explain(error, `/${this.commandName("todo")}`), "error");
      return undefined;
    }
  }

  private freeName(name: string, fallback: string, taken: () => string[]): string {
    const chosen = this.names.get(name) ?? (taken().includes(name) ? fallback : name);
    if (chosen !== name && !this.names.has(name)) this.clashes.push(`${name} is ${fallback}`);
    this.names.set(name, chosen);
    return chosen;
  }

  /** One notice for everything, since pi shows only the last of several. */
  private async start(event: SessionStartEvent, ctx: ExtensionContext): Promise<void> {
    const reports: StartReport[] = [];
    for (const starter of this.starters)
      reports.push((await this.guarded(ctx, () => starter(event, ctx))) ?? { lines: [] });
    const clashes = this.clashes.splice(0).join(", ");
    if (clashes && event.reason !== "reload")
      reports.push({ lines: [`Another extension has the same names, so Docket's ${clashes}.`], isWarning: true });
    // A script that runs pi wants no chatter.
    const shown = reports.filter(({ isWarning }) => ctx.hasUI || isWarning);
    const text = shown.flatMap(({ lines }) => lines).join("\n");
    if (text)
      this.say(ctx, `Docket: ${printable(text)}`, shown.some(({ isWarning }) => isWarning) ? "warning" : "info");
  }
}
