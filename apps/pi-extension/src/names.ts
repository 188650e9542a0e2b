import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

type CommandFor = (program: string) => Parameters<ExtensionAPI["registerCommand"]>[1];

const otherCommand = (name: string) => `/docket-${name.slice(1)}`;

/** The names of our tools and commands: their own, unless another extension has taken them. */
export class Names {
  private readonly chosen = new Map<string, string>();
  private readonly commands = new Map<string, CommandFor>();
  private readonly clashes: string[] = [];

  constructor(private readonly pi: ExtensionAPI) {}

  tool(name: string): string {
    const isTaken = () => this.pi.getAllTools().some((tool) => tool.name === name);
    return this.chosen.get(name) ?? this.choose(name, isTaken() ? `docket_${name}` : name);
  }

  /** With its slash, as it is typed. */
  command(name: string): string {
    return this.chosen.get(name) ?? this.choose(name, this.ownersOf(name) > 0 ? otherCommand(name) : name);
  }

  registerCommand(name: string, commandFor: CommandFor): void {
    const program = this.command(name);
    this.commands.set(name, commandFor);
    this.pi.registerCommand(program.slice(1), commandFor(program));
  }

  /** A command that a later extension has registered as well no longer runs by its bare name. */
  avoidLateRivals(): void {
    for (const [name, commandFor] of this.commands) {
      if (this.command(name) !== name || this.ownersOf(name) < 2) continue;
      this.choose(name, otherCommand(name));
      this.registerCommand(name, commandFor);
    }
  }

  /** A sentence on the clashes since the last call, or nothing. */
  takeClashes(): string | undefined {
    const clashes = this.clashes.splice(0).join(", ");
    return clashes ? `Another extension has the same names, so Docket's ${clashes}.` : undefined;
  }

  /** pi numbers the commands that share a name, as `todo:1`. */
  private ownersOf(command: string): number {
    return this.pi
      .getCommands()
      .filter(({ source, name }) => source === "extension" && `/${name.replace(/:\d+$/, "")}` === command).length;
  }

  private choose(name: string, chosen: string): string {
    if (chosen !== name) this.clashes.push(`${name} is ${chosen}`);
    this.chosen.set(name, chosen);
    return chosen;
  }
}
