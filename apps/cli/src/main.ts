import { runCommand, todoVerbs } from "@pi-docket/commands";
import { explain } from "@pi-docket/domain";
import { completionsFor, completionVerb } from "./shell-completion";
import { print, processTerminal } from "./terminal";

/** Set by the build. */
declare const VERSION: string;

async function main(args: string[]): Promise<number> {
  const [first] = args;
  if (first === "--version" || first === "-v") {
    print(1, VERSION);
    return 0;
  }
  const terminal = processTerminal();
  const table = todoVerbs(terminal.program, [completionVerb]);
  if (first === "--complete") {
    print(1, completionsFor(args.slice(1), terminal, table));
    return 0;
  }
  const words = args.map((value) => ({ value, typed: value }));
  const { code, output, messages, errorJson } = await runCommand(words, terminal, table);
  print(1, output);
  print(2, errorJson ?? messages.map((message) => `docket: ${message}`).join("\n"));
  return code;
}

main(process.argv.slice(2)).then(
  (code) => {
    process.exitCode = code;
  },
  (error: unknown) => {
    print(2, `docket: ${explain(error)}`);
    process.exitCode = 1;
  },
);
