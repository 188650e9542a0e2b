// Schemas for what callers send. Each also says what flags, help and the repair of arguments need to know of it.
import * as Type from "@sinclair/typebox";

export interface About {
  /** For help. A parameter without one is accepted, and not offered. */
  description?: string;
  /** What a refusal calls it, when that is not its name. */
  title?: string;
  /** What other tools call it. Case, `_` and `-` do not matter. */
  aliases?: readonly string[];
  /** What help calls the flag's value. */
  valueName?: string;
  /** The flag's one-letter form. */
  short?: string;
  /** For a list: the flag that gives one member, commas and all. */
  singular?: string;
  /** The only words that it takes. */
  words?: readonly string[];
  /** Values to offer in completion. */
  suggestions?: readonly string[];
  /** Whether it names todos. */
  refers?: boolean;
  /** Text that is joined, line by line, when it is given under two names. */
  multiline?: boolean;
  /** Reads a value that its type alone does not describe. */
  read?(name: string, value: unknown): unknown;
}

export type Parameter = Type.TSchema & About;

export const textParameter = (about: About = {}) => Type.String({ valueName: "text", ...about });

export const flagParameter = (description?: string, about?: About) => Type.Boolean({ description, ...about });

export const countParameter = (about: About) => Type.Integer({ valueName: "count", ...about });

export const wordParameter = <Word extends string>(words: readonly Word[], about?: About) =>
  Type.Unsafe<Word>({ type: "string", words, ...about });

export const listParameter = <Member extends Type.TSchema = Type.TString>(about: About = {}, member?: Member) =>
  Type.Array((member ?? Type.String()) as Member, about);

/** The same parameter, with other words about it. */
export const reworded = <Schema extends Type.TSchema>(parameter: Schema, about: About): Schema => ({
  ...parameter,
  ...about,
});

/** Names which of `fields` to clear. */
export const unsetParameter = <Field extends string>(fields: readonly Field[]) =>
  listParameter(
    { description: "Fields to clear", valueName: "fields" },
    wordParameter(fields, { title: "field to unset" }),
  );

/** An object in which every parameter may be left out. */
export function optional<Properties extends Type.TProperties>(properties: Properties) {
  const entries = Object.entries(properties).map(([name, schema]) => [name, Type.Optional(schema)]);
  return Object.fromEntries(entries) as { [Name in keyof Properties]: Type.TOptional<Properties[Name]> };
}
