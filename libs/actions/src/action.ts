import type { Backlog } from "@pi-docket/backlog";
import { type Detail, isObject, type Page, type Todo } from "@pi-docket/domain";
import type { Reader } from "@pi-docket/prompt";
import type { Static, TObject } from "@sinclair/typebox";
import { loadSync } from "./sync/load";

/** Where a call is made, and what can be done there. What is absent cannot be done. */
export interface Host {
  /** What the person's commands on the backlog start with: `docket` or `/todo`. */
  program: string;
  cwd: string;
  /** The `source` of new todos. */
  source?: string;
  /** Asks the person, never a model. */
  confirm?(title: string, body: string): Promise<boolean>;
  /** Whether the command comes from a model's shell, whoever it says it acts for. */
  isAgent?: boolean;
  /** Whether a hard prune goes to its question even without `confirm`. */
  asksUnprompted?: boolean;
  /** Stops reading once it has more than `maxBytes`. */
  readInput?(maxBytes?: number): Promise<Buffer>;
  progress?(text: string): void;
  /** Ends a wait for the store's lock. */
  signal?: AbortSignal;
}

/** How results are laid out: as tables for a person, or as lines for a model. */
export interface Format {
  isForPerson: boolean;
  /** The most todos on a page. */
  maxRows: number;
  page(page: Page, reader: Reader): string;
  /** `heading` stands in for the id and title. */
  detail(detail: Detail, reader: Reader, heading?: string): string;
  pairs(rows: readonly (readonly [name: string, value: string])[]): string;
  /** A parameter as this reader writes it. */
  option(name: string, value?: string | number): string;
  /** How this reader asks for every repository's todos. */
  widen: string;
}

export interface Caller {
  /** The backlog, for this actor and in this place. */
  backlog: Backlog;
  host: Host;
  format: Format;
}

export interface Suggestion {
  value: string;
  description?: string;
}

/** Something that can be asked of Docket. The tools, the commands and the panel all run these. */
export interface Action<By extends Caller = Caller, Input extends TObject = TObject, Returned = unknown> {
  /** What the model calls it. */
  name: string;
  /** What a person types, when that is not its name. It may be two words. */
  verb?: string;
  aliases?: readonly string[];
  summary: string;
  /** The parameters that a command takes by position: `<id>` is required, `[id]` is optional, and `...` takes the rest. */
  operands?: string;
  input: Input;
  /** It changes todos that it picks itself, so a parameter that it ignored could widen the change. */
  picksTodos?: boolean;
  /** Whether the call claims the `todos` of its result. Other machines are then asked first. */
  claims?(input: Static<Input>): boolean;
  /** Its text holds notes as they are, since the model may write them back. */
  showsNotes?: boolean;
  /** It may run again after a wait for the lock. If it awaits, it makes its change inside `whenFree`. */
  run(caller: By, input: Static<Input>): Returned;
  text(result: Awaited<Returned>, caller: By, input: Static<Input>): string;
  /** What `--json` prints, when that is not the result itself. */
  json?(result: Awaited<Returned>): unknown;
  /** Whether it ran and found something wrong. A command then exits with 1. */
  failed?(result: Awaited<Returned>): boolean;
  /** Whether it found nothing to act on. A command then prints the text as an error. */
  foundNothing?(result: Awaited<Returned>): boolean;
  /** What the next operand could be, for completion. Ids need no suggestion. */
  suggest?(caller: By, operands: string[]): Suggestion[];
}

/** Gives `run` and `text` their types from the input's schema. */
export const actionsFor =
  <By extends Caller>() =>
  <Input extends TObject, Returned>(action: Action<By, Input, Returned>) =>
    action;

export const defineAction = actionsFor<Caller>();

/** The project `.` is the caller's own. */
export const withProjectResolved = <Input extends Record<string, unknown>>({ backlog }: Caller, input: Input): Input =>
  input.project === "." ? { ...input, project: backlog.context().project ?? "" } : input;

/** Runs an action's use case. A wait for the lock leaves the event loop free, and the host's signal ends it. */
export async function perform<By extends Caller, Input extends TObject, Returned>(
  action: Action<By, Input, Returned>,
  caller: By,
  input: Static<Input>,
): Promise<Awaited<Returned>> {
  const { backlog, host } = caller;
  const resolved = withProjectResolved(caller, input);
  const make = () => action.run(caller, resolved);
  const context = action.claims?.(input) && backlog.context();
  if (!context || !context.store.isSynced()) return await backlog.whenFree(make, host.signal);

  const { claimEverywhere } = await loadSync();
  const claimed = (result: Returned) => (result as { todos: Todo[] }).todos;
  const { result, unconfirmed } = await claimEverywhere(
    context,
    { make, claimed, isRepeatable: action.picksTodos },
    host,
  );
  return { ...(await result), ...(unconfirmed && { unconfirmed }) };
}

/** Says that other machines do not know of a result's claim, if they do not. */
export const claimWarnings = (result: unknown): string[] =>
  isObject(result) && typeof result.unconfirmed === "string" ? [result.unconfirmed] : [];
