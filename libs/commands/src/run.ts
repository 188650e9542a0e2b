import { type Action, type Arguments, type Caller, claimWarnings, perform, repairArguments } from "@pi-docket/actions";
import { adviceLine, cleanLabel, explain, printable, printableJson, TodoError } from "@pi-docket/domain";
import { backlogAt } from "@pi-docket/sessions";
import { type Parsed, parseWords, readArguments, valuesOf } from "./grammar";
import { terminalFormat } from "./table";
import { todoVerbs } from "./todo-verbs";
import { findVerb, type Ran, type Terminal, usageError, type Verb, type VerbTable, type Word } from "./verb";

export interface CommandResult {
  /** 0 for success, 1 for a refusal or failure, 2 for wrong usage. */
  code: 0 | 1 | 2;
  output: string;
  /** Anything that the person should know about the store, and then the error. */
  messages: string[];
  /** Under `--json`, a failure's messages as JSON. */
  errorJson?: string;
}

export const callerAt = (terminal: Terminal, actor = terminal.actor): Caller => ({
  backlog: backlogAt(terminal.cwd, actor),
  host: terminal,
  format: terminalFormat(terminal),
});

function actorNamed(owner: unknown): string {
  const name = cleanLabel("owner", owner);
  if (name === "") throw usageError("--owner needs a name.");
  return name;
}

/** `--help` after a verb is that verb's help. */
function requestOf(parsed: Parsed, { verbs }: VerbTable): { verb: Verb; args: Arguments; actor?: string } {
  const { verb, name, options } = parsed;
  if (options.some((option) => option.name === "help") && verb.name !== "help")
    return { verb: findVerb(["help"], verbs).verb, args: name.length > 0 ? { verb: name } : {} };
  const { json, help, ...args } = readArguments(parsed);
  if (args.owner === undefined || verb.input.properties.owner) return { verb, args };
  const { owner, ...rest } = args;
  return { verb, args: rest, actor: actorNamed(owner) };
}

async function runAction(action: Action, caller: Caller, args: Arguments): Promise<Ran> {
  const { input } = repairArguments(action, args);
  const result = await perform(action, caller, input);
  const text = () => action.text(result, caller, input);
  if (action.foundNothing?.(result)) throw new TodoError("NOT_FOUND", text());
  return {
    text,
    json: () => (action.json ? action.json(result) : result),
    failed: action.failed?.(result) ?? false,
    warnings: claimWarnings(result),
  };
}

function failure(error: unknown, verb: Verb | undefined, terminal: Terminal, table: VerbTable) {
  if (!(error instanceof TodoError)) return { code: "IO", message: explain(error) };
  if (error.code !== "USAGE") return { code: error.code, message: explain(error, terminal.program) };
  const withHelp = error.advice.command ? error : usageError(error.advice.text, verb);
  return { code: error.code, message: explain(withHelp, table.program) };
}

/** Runs one command. It never throws. */
export async function runCommand(
  words: readonly Word[],
  terminal: Terminal,
  table = todoVerbs(terminal.program),
): Promise<CommandResult> {
  let parsed: Parsed | undefined;
  let caller: Caller | undefined;
  const wantsJson = () => parsed?.options.some(({ name }) => name === "json") ?? valuesOf(words).includes("--json");
  const notices = () =>
    caller?.backlog.notices().map((notice) => printable(adviceLine(notice, terminal.program))) ?? [];
  try {
    parsed = parseWords(words, table.verbs);
    const { verb, args, actor } = requestOf(parsed, table);
    const by = callerAt(terminal, actor);
    caller = by;
    const run = (action: Action, given: Arguments) => runAction(action, by, given);
    const ran = await (verb.call ? verb.call(args, { caller, terminal, run }) : run(verb, args));
    const output = wantsJson() ? printableJson(ran.json()) : ran.text();
    return { code: ran.failed ? 1 : 0, output, messages: [...notices(), ...ran.warnings] };
  } catch (thrown) {
    const { code, message: raw } = failure(thrown, parsed?.verb, terminal, table);
    const message = printable(raw);
    const others = notices().filter((notice) => notice !== message);
    const json = { error: { code, message }, ...(others.length > 0 && { notices: others }) };
    return {
      code: code === "USAGE" ? 2 : 1,
      output: "",
      messages: [...others, message],
      errorJson: wantsJson() ? printableJson(json) : undefined,
    };
  }
}
