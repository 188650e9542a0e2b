import { parseArgs } from "node:util";
import { type Arguments, parameterNamed } from "@pi-docket/actions";
import { asWords, didYouMean, type Parameter, PRIORITIES, quoted, withoutCredentials } from "@pi-docket/domain";
import { type Flag, flagsOf, takesValue } from "./flags";
import { findVerb, spellingsOf, usageError, type Verb, verbName, type Word } from "./verb";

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

/** One word is the text. Several are prose, in which the quotes are the writer's. */
export const textOf = (words: readonly Word[]): string =>
  words.map(({ value, typed }) => (words.length === 1 ? value : typed)).join(" ");

export const valuesOf = (words: readonly Word[]): string[] => words.map(({ value }) => value);

/** A quoted phrase or a number that starts with a dash is text, not a flag. */
const isProse = (word: string) => /^(?:-[^-]\S*|--?[^\s=]*)\s|^-\d/.test(word);

interface Option {
  name: string;
  rawName: string;
  value?: string;
  inlineValue?: boolean;
}

function tokenize(words: readonly Word[], flags: readonly Flag[]): { positionals: Word[]; options: Option[] } {
  const args = valuesOf(words);
  const { tokens } = parseArgs({
    args: args.map((word, index) => (isProse(word) && !takesValue(args[index - 1], flags) ? "text" : word)),
    options: Object.fromEntries(
      flags.map(({ name, short, valueName }) => [
        name,
        { type: valueName ? "string" : "boolean", ...(short && { short }) },
      ]),
    ),
    strict: false,
    allowPositionals: true,
    tokens: true,
  });
  return {
    positionals: tokens.flatMap((token) => (token.kind === "positional" ? (words[token.index] ?? []) : [])),
    options: tokens.filter((token) => token.kind === "option"),
  };
}

export interface Parsed {
  verb: Verb;
  /** The words that named the verb. */
  name: string[];
  operands: Word[];
  options: Option[];
}

/** Finds the verb, wherever the flags stand. */
export function parseWords(words: readonly Word[], verbs: readonly Verb[]): Parsed {
  const named = verbs.filter((verb) => spellingsOf(verb).some(([first]) => first === words[0]?.value));
  const candidates = words.length === 0 || named.length > 0 ? named : verbs;
  const { positionals, options } = tokenize(words, candidates.flatMap(flagsOf));
  const values = valuesOf(positionals);
  const { verb, length } = findVerb(values, verbs);
  return { verb, name: values.slice(0, length), operands: positionals.slice(length), options };
}

function flagOf(option: Option, flags: readonly Flag[], verb: Verb): Flag {
  const { name, rawName, value, inlineValue } = option;
  const flag = flags.find((candidate) => candidate.name === name);
  if (!flag) {
    const names = flags.map((candidate) => `--${candidate.name}`);
    const hint = didYouMean(`--${name}`, names) || " Text that starts with a dash goes after --.";
    throw usageError(`${verbName(verb)} has no option ${quoted(rawName)}.${hint}`, verb);
  }
  const isSwallowed = !inlineValue && /^--[\w-]+$/.test(value ?? "");
  if (flag.valueName && (value === undefined || isSwallowed)) throw usageError(`--${name} needs a value.`, verb);
  if (!flag.valueName && value !== undefined) throw usageError(`--${name} takes no value.`, verb);
  if (rawName === "-p" && [...PRIORITIES, "medium"].includes(value?.toLowerCase() ?? ""))
    throw usageError(`-p is the project. Write --priority ${value}, or --project ${value}.`, verb);
  return flag;
}

function readFlags({ verb, options }: Parsed): Arguments {
  const flags = flagsOf(verb);
  const args: Arguments = {};
  for (const option of options) {
    const { key, parameter, isSingular } = flagOf(option, flags, verb);
    const { value } = option;
    if (parameter.type === "array") {
      const members = isSingular ? [value] : asWords(key, value);
      args[key] = [...((args[key] as string[] | undefined) ?? []), ...members];
    } else if (value !== undefined && key in args) throw usageError(`--${option.name} is given twice.`, verb);
    else args[key] = value ?? true;
  }
  return args;
}

export interface Operand {
  /** As help shows it. */
  shape: string;
  key: string;
  parameter: Parameter;
  isRequired: boolean;
  takesRest: boolean;
}

export const operandsOf = ({ operands = "", input }: Verb): Operand[] =>
  [...operands.matchAll(/([<[]([^>\]]+)[>\]])(\.\.\.)?/g)].map(([, shape = "", name = "", rest]) => {
    const key = parameterNamed(input, name) ?? name;
    const parameter = input.properties[key] as Parameter;
    return { shape, key, parameter, isRequired: shape.startsWith("<"), takesRest: rest !== undefined };
  });

function readOperands(verb: Verb, words: readonly Word[], flags: Arguments): Arguments {
  const operands = operandsOf(verb);
  const missing = operands.find(({ isRequired }, index) => isRequired && index >= words.length);
  if (missing) throw usageError(`${verbName(verb)} needs ${missing.shape}.`, verb);
  if (verb.readOperands) return verb.readOperands(words, flags);
  const extra = operands.at(-1)?.takesRest ? undefined : words[operands.length];
  if (extra) throw usageError(`${verbName(verb)} does not take ${quoted(withoutCredentials(extra.value))}.`, verb);
  const args: Arguments = {};
  for (const [index, { key, parameter, takesRest }] of operands.slice(0, words.length).entries()) {
    if (key in flags) throw usageError(`Give the ${key} once.`, verb);
    const given = words.slice(index, takesRest ? undefined : index + 1);
    const values = valuesOf(given);
    // People separate ids with commas too.
    const members = key === "ids" ? values.flatMap((value) => asWords(key, value)) : values;
    args[key] = parameter.type === "array" ? members : textOf(given);
  }
  return args;
}

/** The arguments that the flags and operands give. Refuses any that the verb does not take. */
export function readArguments(parsed: Parsed): Arguments {
  const flags = readFlags(parsed);
  return { ...flags, ...readOperands(parsed.verb, parsed.operands, flags) };
}
