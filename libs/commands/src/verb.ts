import type { Backlog } from "@pi-docket/backlog";
import { type Todo, TodoError } from "@pi-docket/domain";
import type { FlagName, Flags } from "./flags";

/** Where a command was typed, and what can be done there. What is absent cannot be done. */
export interface Terminal {
  /** What a command starts with: `docket` or `/todo`. */
  program: string;
  cwd: string;
  /** Who acts when `--owner` is not given. By default the person. */
  actor?: string;
  /** The `source` of new todos. */
  source?: string;
  /** The width that rows must fit. */
  columns?: number;
  colors?: boolean;
  /** Asks the person, never a model. */
  confirm?(title: string, body: string): Promise<boolean>;
  /** Whether a hard prune goes to its question even without `--confirm`. */
  asksUnprompted?: boolean;
  /** Resolves to nothing when the person gives up. */
  edit?(title: string, text: string): Promise<string | undefined>;
  /** Stops reading once it has more than `maxBytes`. */
  readInput?(maxBytes?: number): Promise<Buffer>;
  progress?(text: string): void;
}

export interface Call {
  backlog: Backlog;
  terminal: Terminal;
  operands: string[];
  flags: Flags;
  /** The operands from `start` on, as free text. */
  textFrom(start: number): string;
}

export interface Output {
  text: string;
  json: unknown;
  /** It ran, and found something wrong. */
  failed?: boolean;
}

/** One row of the verb table. Parsing, help and completion all follow from it. */
export interface Verb {
  name: string;
  aliases?: readonly string[];
  /** As help shows them: `<id>` is required, `[id]` is optional, and `...` means several. */
  operands?: string;
  summary: string;
  flags?: readonly FlagName[];
  /** What can come next, for completion. Operands that start with an id need none. */
  suggest?(backlog: Backlog, operands: string[]): string[];
  run(call: Call): Output | Promise<Output>;
}

export const usageError = (text: string, verb?: string): TodoError =>
  new TodoError("USAGE", text, verb ? ["help", verb] : ["help"]);

export const manyJson = (todos: readonly Todo[], total = todos.length) => ({ total, todos });

/** A verb on one todo prints that record. */
export const todosJson = (todos: readonly Todo[]): unknown => (todos.length === 1 ? todos[0] : manyJson(todos));
