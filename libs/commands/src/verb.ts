import type { Action, Arguments, Caller, Host } from "@pi-docket/actions";
import { didYouMean, quoted, TodoError } from "@pi-docket/domain";

/** Where a command was typed. */
export interface Terminal extends Host {
  /** Who acts when `--owner` is not given. By default the person. */
  actor?: string;
  /** The width that rows must fit. */
  columns?: number;
  colors?: boolean;
  /** Resolves to nothing when the person gives up. */
  edit?(title: string, text: string): Promise<string | undefined>;
}

/** A word of a command, with the quotes that were typed around it if no shell took them off. */
export interface Word {
  value: string;
  typed: string;
}

/** An action that has run. Its text and JSON are made only when they are asked for. */
export interface Ran {
  text(): string;
  json(): unknown;
  failed: boolean;
  warnings: string[];
}

interface Call {
  caller: Caller;
  terminal: Terminal;
  run(action: Action, args: Arguments): Promise<Ran>;
}

/** An action as a command. Its flags, help and completion follow from the action. */
export interface Verb extends Action {
  /** For operands that `operands` cannot describe. `flags` holds the arguments that flags gave. */
  readOperands?(words: readonly Word[], flags: Arguments): Arguments;
  /** For a verb that may first take text from an editor or from standard input. */
  call?(args: Arguments, call: Call): Promise<Ran>;
}

/** The verbs of one command. The first runs when none is named. */
export interface VerbTable {
  /** What the command starts with, such as `/tasks`. */
  program: string;
  verbs: readonly Verb[];
}

export const verbName = ({ name, verb = name }: Action): string => verb;

/** Every way to write the verb, each as its words. */
export const spellingsOf = (verb: Verb): string[][] =>
  [verbName(verb), verb.name, ...(verb.aliases ?? [])].map((spelling) => spelling.split(" "));

export const usageError = (text: string, verb?: Verb): TodoError =>
  new TodoError("USAGE", text, ["help", ...(verb ? verbName(verb).split(" ") : [])]);

/** The verb that `words` start with, and how many of them name it. Two words come before one. */
export function findVerb(words: readonly string[], verbs: readonly Verb[]): { verb: Verb; length: number } {
  if (words.length === 0) return { verb: verbs[0] as Verb, length: 0 };
  for (const length of [2, 1]) {
    const wanted = words.slice(0, length).join(" ").toLowerCase();
    const verb = verbs.find((candidate) =>
      spellingsOf(candidate).some((spelling) => spelling.length === length && spelling.join(" ") === wanted),
    );
    if (verb) return { verb, length };
  }
  const [name = ""] = words;
  throw usageError(`There is no verb ${quoted(name)}.${didYouMean(name, verbs.map(verbName))}`);
}
