import { backgroundSync, syncAfterCommand } from "@pi-docket/actions";
import { contextFor } from "@pi-docket/backlog";
import { runCommand, todoVerbs } from "@pi-docket/commands";
import { explain } from "@pi-docket/domain";
import { mcpVerb } from "./mcp-verb";
import { completionsFor, completionVerb } from "./shell-completion";
import { print, processTerminal } from "./terminal";

/** Set by the build. */
declare const VERSION: string;

const BACKGROUND_SYNC = "--background-sync";

async function main(args: string[]): Promise<number> {
  const [first] = args;
  if (first === "--version" || first === "-v") {
    print(1, VERSION);
    return 0;
  }
  if (first === BACKGROUND_SYNC) {
    await backgroundSync(contextFor({}));
    return 0;
  }
  const terminal = processTerminal();
  const table = todoVerbs(terminal.program, [mcpVerb, completionVerb]);
  if (first === "--complete") {
    print(1, completionsFor(args.slice(1), terminal, table));
    return 0;
  }
  const words = args.map((value) => ({ value, typed: value }));
  const { code, output, messages, errorJson } = await runCommand(words, terminal, table);
  print(1, output);
  const background = [...process.argv.slice(0, 2), BACKGROUND_SYNC];
  const news = errorJson ? [] : await syncAfterCommand(contextFor({}), background, terminal.isAgent);
  print(2, errorJson ?? [...messages, ...news].map((message) => `docket: ${message}`).join("\n"));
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
