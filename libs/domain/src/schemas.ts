import * as Type from "@sinclair/typebox";
import { TypeCompiler } from "@sinclair/typebox/compiler";
import { Check } from "@sinclair/typebox/value";
import { PRIORITIES, STATUSES } from "./vocabulary";

export const oneOf = <Word extends string>(words: readonly Word[], options?: Type.SchemaOptions) =>
  Type.Union(
    words.map((word) => Type.Literal(word)),
    options,
  );
const time = () => Type.String({ pattern: "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z$" });

/** A record of store version 3. The optional fields are absent when unused, and unknown keys are kept. */
const todoSchema = () =>
  Type.Object({
    id: Type.String({ minLength: 1 }),
    title: Type.String(),
    notes: Type.String(),
    project: Type.String(),
    tags: Type.Array(Type.String()),
    priority: oneOf(PRIORITIES),
    status: oneOf(STATUSES),
    source: Type.String(),
    createdAt: time(),
    updatedAt: time(),
    closedAt: Type.Union([time(), Type.Null()]),
    blockedBy: Type.Optional(Type.Array(Type.String())),
    parent: Type.Optional(Type.String()),
    owner: Type.Optional(Type.String()),
    /** The readable name of an owner that is an agent. Such a claim ends when the agent does. */
    ownerName: Type.Optional(Type.String()),
    /** The machine that the owner is on, when that is not this one. */
    ownerMachine: Type.Optional(Type.String()),
    /** When the owner last touched the todo. */
    claimedAt: Type.Optional(time()),
    due: Type.Optional(time()),
    until: Type.Optional(time()),
    evidence: Type.Optional(Type.String()),
  });

const projectSchema = () =>
  Type.Object({
    name: Type.String(),
    maxOpen: Type.Union([Type.Number({ minimum: 0 }), Type.Null()]),
    createdAt: Type.String(),
    updatedAt: Type.String(),
    /** What the project's repository is known by: its remotes, and its folders on each machine. */
    repositories: Type.Optional(Type.Array(Type.String())),
    /** The key of the remote on which the project is shared. */
    sharedOn: Type.Optional(Type.String()),
  });

export type Todo = Type.Static<ReturnType<typeof todoSchema>>;
export type Project = Type.Static<ReturnType<typeof projectSchema>>;

/** Compiling a schema costs more than this many checks without it, and most commands check only a record or two. */
const CHECKS_BEFORE_COMPILING = 50;

/** A type guard that is built at its first use, so that a process pays only for what it checks. */
export function guardFor<Schema extends Type.TSchema>(buildSchema: () => Schema) {
  let schema: Schema | undefined;
  let compiled: { Check(value: unknown): boolean } | undefined;
  let checks = 0;
  return (value: unknown): value is Type.Static<Schema> => {
    schema ??= buildSchema();
    checks++;
    if (checks <= CHECKS_BEFORE_COMPILING) return Check(schema, value);
    compiled ??= TypeCompiler.Compile(schema);
    return compiled.Check(value);
  };
}

export const isTodo = guardFor(todoSchema);
export const isProject = guardFor(projectSchema);
