// The one repairer: arguments as models and people really send them, read by the schema of an action's input.
import {
  asBoolean,
  asCount,
  asObjects,
  asText,
  asWords,
  isBlank,
  isObject,
  type Parameter,
  parseWord,
  quoted,
  TodoError,
  unwrapJson,
} from "@pi-docket/domain";
import type { TObject } from "@sinclair/typebox";

export type Arguments = Record<string, unknown>;

export interface Repaired {
  input: Arguments;
  /** The names, as they were written, of the arguments that were not used. */
  ignored: string[];
}

interface Reading {
  /** Models fill the parameters that they do not mean with blanks. A person's blank is meant. */
  dropsBlanks: boolean;
  ignored: Set<string>;
}

/** These say what a call is about, not what it changes. */
const TARGETS = ["id", "ids", "force"];

/** A name without case or separators. */
export const spelling = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

const parameterIn = (schema: TObject, name: string) => schema.properties[name] as Parameter;

/** The parameter that `written` names. Its own name comes before another's alias. */
export function parameterNamed(schema: TObject, written: string): string | undefined {
  const isWritten = (name: string) => spelling(name) === spelling(written);
  const names = Object.keys(schema.properties);
  return names.find(isWritten) ?? names.find((name) => parameterIn(schema, name).aliases?.some(isWritten));
}

/** Whether an argument is only there because the model had to send one. Other tools number their items from 0. */
export const isFiller = (name: string, value: unknown): boolean =>
  !(name === "id" && value === 0) && (value === false || isBlank(unwrapJson(value)));

function readObjects(name: string, parameter: Parameter, value: unknown, reading: Reading): Arguments[] {
  const { shorthand, example } = parameter as Parameter & { shorthand: string; example: string };
  const list = unwrapJson(value);
  const isBare = (item: unknown) => typeof item !== "object" && !/^\s*\{/.test(String(item));
  const items = Array.isArray(list)
    ? list.filter((item) => item !== null).map((item) => (isBare(item) ? { [shorthand]: item } : item))
    : list;
  const objects = asObjects(name, items, example).map((item) => readObject(parameter.items as TObject, item, reading));
  const used = objects.filter((item) => Object.keys(item).length > 0);
  for (const item of used) assertComplete(parameter.items as TObject, item, `Each of ${name}`, `, as in ${example}`);
  return used;
}

function readValue(name: string, parameter: Parameter, value: unknown, reading: Reading): unknown {
  if (parameter.read) return parameter.read(name, value);
  if (parameter.words) return parseWord(parameter.title ?? name, value, parameter.words);
  if (parameter.type === "boolean") return asBoolean(name, value);
  if (parameter.type === "integer") return asCount(name, value, 1);
  if (parameter.type === "string") return asText(name, value);
  if (parameter.type === "object") {
    const object = unwrapJson(value);
    if (isObject(object)) return object;
    throw new TodoError("INVALID", `${name} must be an object, not ${quoted(value)}.`);
  }
  const member = parameter.items as Parameter;
  if (member.type === "object") return readObjects(name, parameter, value, reading);
  return asWords(name, value).map((word) => readValue(name, member, word, reading));
}

/** The field that a call clears by giving its blank and nothing else. */
function loneBlank(schema: TObject, given: Arguments): string | undefined {
  const clearable = (schema.properties.unset?.items as Parameter | undefined)?.words ?? [];
  const changes = Object.entries(given).filter(([written]) => !TARGETS.includes(parameterNamed(schema, written) ?? ""));
  const [only] = changes;
  if (!only || changes.length > 1 || !isFiller(...only)) return undefined;
  return clearable.find((name) => name === parameterNamed(schema, only[0]));
}

function readObject(schema: TObject, given: Arguments, reading: Reading): Arguments {
  const input: Arguments = {};
  const meant = Object.entries(given).filter(([name, value]) => !(reading.dropsBlanks && isFiller(name, value)));
  const isOwnName = (written: string) => Object.hasOwn(schema.properties, written);
  const ownFirst = [...meant.filter(([name]) => isOwnName(name)), ...meant.filter(([name]) => !isOwnName(name))];
  for (const [written, raw] of ownFirst) {
    const name = isOwnName(written) ? written : parameterNamed(schema, written);
    if (name === undefined) {
      reading.ignored.add(written);
      continue;
    }
    const parameter = parameterIn(schema, name);
    const value = readValue(name, parameter, raw, reading);
    const earlier = input[name];
    if (reading.dropsBlanks && Array.isArray(value) && value.length === 0) continue;
    if (earlier === undefined) input[name] = value;
    else if (Array.isArray(earlier)) input[name] = earlier.concat(value);
    else if (parameter.multiline) input[name] = `${earlier as string}\n${value as string}`;
    else if (earlier !== value) reading.ignored.add(written);
  }
  const cleared = reading.dropsBlanks && meant.length < Object.keys(given).length && loneBlank(schema, given);
  return cleared ? { ...input, unset: [cleared] } : input;
}

function assertComplete(schema: TObject, input: Arguments, subject: string, hint = ""): void {
  const missing = schema.required?.find((name) => input[name] === undefined);
  if (missing) throw new TodoError("USAGE", `${subject} needs ${missing}${hint}.`);
}

/** `given` in the shape of the action's input. Throws, with the right shape, what cannot be repaired. */
export function repairArguments(
  action: { name: string; input: TObject },
  given: Arguments,
  { dropsBlanks = false } = {},
): Repaired {
  const reading = { dropsBlanks, ignored: new Set<string>() };
  const input = readObject(action.input, given, reading);
  assertComplete(action.input, input, action.name);
  return { input, ignored: [...reading.ignored] };
}
