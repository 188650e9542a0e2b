import { runCommand, verbTable } from "@pi-docket/commands";
import { explain } from "@pi-docket/domain";
import { completionsFor, completionVerb } from "./shell-completion";
import { print, processTerminal } from "./terminal";

/** Set by the build. */
declare const VERSION: string;

async function main(args: string[]): Promise<number> {
  const verbs = verbTable([completionVerb]);
  if (args[0] === "--version" || args[0] === "-v") return (print(1, VERSION), 0);
  if (args[0] === "--complete") return (print(1, completionsFor(args.slice(1), verbs)), 0);
  const { code, output, messages } = await runCommand(
    args.map((value) => ({ value, typed: value })),
    processTerminal(),
    verbs,
  );
  print(1, output);
  print(2, messages.map((message) => `docket: ${message}`).join("\n"));
  return code;
}

void main(process.argv.slice(2))
  .catch((error: unknown) => (print(2, `docket: ${explain(error)}`), 1))
  .then((code) => (process.exitCode = code));
