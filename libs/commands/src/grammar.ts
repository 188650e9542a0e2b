import { parseArgs } from "node:util";
import { didYouMean, PRIORITIES, quoted } from "@pi-docket/domain";
import { COMMON_FLAGS, type Flag, type FlagName, FLAGS, type Flags } from "./flags";
import { type Call, usageError, type Verb } from "./verb";

/** A word of a command, with the quotes that were typed around it if no shell took them off. */
export interface Word {
  value: string;
  typed: string;
}

const WORD = /(--[\w-]+=)?(?:'((?:'\\''|'(?=\S)|[^'])*)'|"((?:\\"|"(?=\S)|[^"])*)")(?=\s|$)|\S+/g;

/**
 * Splits a line that no shell has seen. People type prose there, so quotes count only around a whole word:
 * an apostrophe and a backslash are text.
 */
export const splitLine = (line: string): Word[] =>
  [...line.matchAll(WORD)].map(([typed, flag = "", single, double]) => {
    const inner = single?.replaceAll("'\\''", "'") ?? double?.replaceAll('\\"', '"');
    return { value: inner === undefined ? typed : flag + inner, typed };
  });

export const flagsOf = (verb: Verb): FlagName[] => [...(verb.flags ?? []), ...COMMON_FLAGS];

const OPTIONS = Object.fromEntries(
  Object.entries<Flag>(FLAGS).map(([name, { value, multiple = false, short }]) => [
    name,
    { type: value ? ("string" as const) : ("boolean" as const), multiple, ...(short && { short }) },
  ]),
);

/** A quoted phrase or a number that starts with a dash is text, not a flag. */
const isProse = (word: string) => /^(?:-[^-]\S*|--?[^\s=]*)\s|^-\d/.test(word);

export interface Parsed extends Pick<Call, "flags"> {
  words: Word[];
  /** Refuses flags that are not `verb`'s, or that lack a value or have one too many. */
  check(verb: Verb): void;
}

export function parseWords(all: readonly Word[]): Parsed {
  const args = all.map(({ value }) => value);
  const masked = args.map((word, index) => (isProse(word) && !takesValue(args[index - 1]) ? "text" : word));
  const { values, tokens } = parseArgs({
    args: masked,
    options: OPTIONS,
    strict: false,
    allowPositionals: true,
    tokens: true,
  });
  const words = tokens.flatMap((token) => (token.kind === "positional" ? (all[token.index] ?? []) : []));
  const check = (verb: Verb) => {
    const allowed = flagsOf(verb);
    const seen = new Set<string>();
    for (const token of tokens.filter((candidate) => candidate.kind === "option")) {
      const name = allowed.find((flag) => flag === token.name);
      const refuse = (problem: string) => usageError(problem, verb.name);
      if (!name) {
        const hint =
          didYouMean(
            `--${token.name}`,
            allowed.map((flag) => `--${flag}`),
          ) || " Text that starts with a dash goes after --.";
        throw refuse(`${verb.name} has no option ${quoted(token.rawName)}.${hint}`);
      }
      const flag: Flag = FLAGS[name];
      const isSwallowed = !token.inlineValue && /^--[\w-]+$/.test(token.value ?? "");
      if (flag.value && (token.value === undefined || isSwallowed)) throw refuse(`--${name} needs a value.`);
      if (!flag.value && token.value !== undefined) throw refuse(`--${name} takes no value.`);
      if (flag.value && !flag.multiple && seen.has(name)) throw refuse(`--${name} is given twice.`);
      if (token.rawName === "-p" && [...PRIORITIES, "medium"].includes(token.value?.toLowerCase() ?? ""))
        throw refuse(`-p is the project. Write --priority ${token.value}, or --project ${token.value}.`);
      seen.add(name);
    }
  };
  return { flags: values as Flags, words, check };
}

/** The flag that `word` names, if it takes a value. */
export const takesValue = (word?: string): FlagName | undefined =>
  Object.entries<Flag>(FLAGS).find(
    ([name, { value, short }]) => value && (word === `--${name}` || (short && word === `-${short}`)),
  )?.[0] as FlagName | undefined;

export function checkOperands({ name, operands: shape = "" }: Verb, operands: readonly string[]): void {
  const parts = shape.match(/<[^>]+>|\[[^\]]+\]/g) ?? [];
  const missing = parts.filter((part) => part.startsWith("<"))[operands.length];
  const extra = shape.includes("...") ? undefined : operands[parts.length];
  if (missing) throw usageError(`${name} needs ${missing}.`, name);
  if (extra !== undefined) throw usageError(`${name} does not take ${quoted(extra)}.`, name);
}

/** One word is the text. Several are prose, in which the quotes are the writer's. */
export const textOf = (words: readonly Word[]): string =>
  words.map(({ value, typed }) => (words.length === 1 ? value : typed)).join(" ");
