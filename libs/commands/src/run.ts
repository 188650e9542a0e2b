import type { Backlog } from "@pi-docket/backlog";
import { adviceLine, cleanLabel, explain, printable, printableJson, TodoError } from "@pi-docket/domain";
import { backlogAt } from "@pi-docket/sessions";
import { checkOperands, parseWords, textOf, type Word } from "./grammar";
import { type Output, type Terminal, usageError, type Verb } from "./verb";
import { findVerb, verbTable } from "./verbs";

export interface Outcome {
  /** 0 for success, 1 for a refusal or failure, 2 for wrong usage. */
  code: 0 | 1 | 2;
  output: string;
  /** The error, and anything that the person should know about the store. */
  messages: string[];
}

function ownerOf(owner: string | undefined): string | undefined {
  const name = owner === undefined ? undefined : cleanLabel("owner", owner);
  if (name === "") throw usageError("--owner needs a name.");
  return name;
}

/** Runs one command. With no verb, it lists. It never throws. */
export async function runCommand(
  input: readonly Word[],
  terminal: Terminal,
  verbs: readonly Verb[] = verbTable(),
): Promise<Outcome> {
  let backlog: Backlog | undefined;
  const outcome = (code: Outcome["code"], output: string, error?: string): Outcome => {
    const notices = backlog?.notices().map((notice) => adviceLine(notice, terminal.program)) ?? [];
    return { code, output, messages: [...new Set([...notices, ...(error ? [error] : [])])].map(printable) };
  };
  try {
    const { flags, words: all, check } = parseWords(input);
    const [name, ...words] =
      flags.help && all[0]?.value !== "help" ? [{ value: "help", typed: "" }, ...all.slice(0, 1)] : all;
    const verb = findVerb(name?.value ?? "list", verbs);
    const operands = words.map(({ value }) => value);
    if (!flags.help) check(verb);
    checkOperands(verb, operands);
    backlog = backlogAt(terminal.cwd, ownerOf(flags.help ? undefined : flags.owner) ?? terminal.actor);
    const result: Output = await verb.run({
      backlog,
      terminal,
      operands,
      flags: flags.project === "." ? { ...flags, project: backlog.context().project ?? "" } : flags,
      textFrom: (start) => textOf(words.slice(start)),
    });
    return outcome(result.failed ? 1 : 0, flags.json ? printableJson(result.json) : result.text);
  } catch (error) {
    return outcome(error instanceof TodoError && error.code === "USAGE" ? 2 : 1, "", explain(error, terminal.program));
  }
}
