import type { ExtensionAPI, SourceInfo } from "@earendil-works/pi-coding-agent";
import { commandLine, pathText } from "@pi-docket/domain";

type CommandFor = (program: string) => Parameters<ExtensionAPI["registerCommand"]>[1];

const otherCommand = (name: string) => `/docket-${name.slice(1)}`;

function removalAdvice({ origin, source, scope, path }: SourceInfo): string {
  if (origin !== "package" || scope === "temporary") return `stop loading ${pathText(path)}`;
  return `run ${commandLine("pi", ["remove", ...(scope === "project" ? ["-l"] : []), source])}`;
}

/** The names of our tools and commands: their own, unless another extension has taken them. */
export class Names {
  private readonly chosen = new Map<string, string>();
  private readonly commands = new Map<string, CommandFor>();
  private readonly clashes: string[] = [];
  private readonly rivals: SourceInfo[] = [];

  constructor(private readonly pi: ExtensionAPI) {}

  tool(name: string): string {
    const rivals = () => this.pi.getAllTools().filter((tool) => tool.name === name);
    return this.chosen.get(name) ?? this.choose(name, `docket_${name}`, rivals());
  }

  /** With its slash, as it is typed. */
  command(name: string): string {
    return this.chosen.get(name) ?? this.choose(name, otherCommand(name), this.ownersOf(name));
  }

  registerCommand(name: string, commandFor: CommandFor): void {
    const program = this.command(name);
    this.commands.set(name, commandFor);
    this.pi.registerCommand(program.slice(1), commandFor(program));
  }

  /** A command that a later extension has registered as well no longer runs by its bare name. */
  avoidLateRivals(): void {
    for (const [name, commandFor] of this.commands) {
      const owners = this.ownersOf(name);
      if (this.command(name) !== name || owners.length < 2) continue;
      // Ours was registered first.
      this.choose(name, otherCommand(name), owners.slice(1));
      this.registerCommand(name, commandFor);
    }
  }

  /** A sentence on the clashes since the last call, or nothing. */
  takeClashes(): string | undefined {
    const clashes = this.clashes.splice(0).join(", ");
    const advice = [...new Set(this.rivals.splice(0).map(removalAdvice))].join(" and ");
    if (!clashes) return undefined;
    return `Another extension has the same names, so Docket's ${clashes}. To remove it, ${advice}.`;
  }

  /** pi numbers the commands that share a name, as `todo:1`. */
  private ownersOf(command: string): { sourceInfo: SourceInfo }[] {
    return this.pi
      .getCommands()
      .filter(({ source, name }) => source === "extension" && `/${name.replace(/:\d+$/, "")}` === command);
  }

  private choose(name: string, other: string, rivals: readonly { sourceInfo: SourceInfo }[]): string {
    const chosen = rivals.length > 0 ? other : name;
    if (rivals.length > 0) this.clashes.push(`${name} is ${chosen}`);
    this.rivals.push(...rivals.map(({ sourceInfo }) => sourceInfo));
    this.chosen.set(name, chosen);
    return chosen;
  }
}
