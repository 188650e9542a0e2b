import { printable } from "./text";

export type ErrorCode =
  | "USAGE"
  | "INVALID"
  | "LIMIT"
  | "NOT_FOUND"
  | "AMBIGUOUS"
  | "DEPENDENCY"
  | "BLOCKED"
  | "EVIDENCE"
  | "CLAIMED"
  | "CAP"
  | "STALE"
  | "UNDO"
  | "CONFIG"
  | "VERSION"
  | "LOCKED"
  | "SYNC"
  | "IO";

/** A verb and its arguments, which run as they are after `docket` or `/todo`. */
export type Command = readonly string[];

/** Keeps a name that starts with a dash from being read as a flag. */
export const operands = (...words: string[]): string[] =>
  words.some((word) => word.startsWith("-")) ? ["--", ...words] : words;

/** Masks what cannot be shown on one line. Dropping it could leave the name of something else. */
const masked = (word: string) =>
  word.replace(/[^ -~]/gu, (sign) => (sign !== "\n" && printable(sign) === sign ? sign : "\ufffd"));

const quote = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The command as a person would type it. The quoting suits both a POSIX shell and `/todo`. */
export const commandLine = (program: string, command: Command): string =>
  [program, ...command.map(masked).map(quote)].join(" ");

/** A sentence for the person, with the command that acts on it when there is one. */
export interface Advice {
  text: string;
  command?: Command;
}

export const adviceLine = ({ text, command }: Advice, program: string): string =>
  command ? `${text} Run: ${commandLine(program, command)}` : text;

/** A refusal or failure that names its cause. Unless the message says otherwise, nothing was changed. */
export class TodoError extends Error {
  override readonly name = "TodoError";
  readonly advice: Advice;

  constructor(
    readonly code: ErrorCode,
    text: string,
    command?: Command,
  ) {
    super(adviceLine({ text, command }, "docket"));
    this.advice = { text, command };
  }
}

/** Any thrown value as a message, with commands spelled for `program`. */
export function explain(error: unknown, program = "docket"): string {
  if (error instanceof TodoError) return adviceLine(error.advice, program);
  return (error as Error | undefined)?.message ?? String(error);
}
