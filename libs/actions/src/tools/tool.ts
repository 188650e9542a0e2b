import { isObject, quoted, TodoError, unwrapJson } from "@pi-docket/domain";
import { detailText, ignoredLine, pageText, withoutClosingTags } from "@pi-docket/prompt";
import { type Action, type Caller, claimWarnings, type Format, perform } from "../action";
import { type Arguments, repairArguments, spelling } from "../arguments";
import type { ToolSchema } from "./declaring";

/** A call whose arguments are repaired, and so fit the declared schema. */
export interface ToolCall extends Arguments {
  action: string;
  /** The arguments that the action does not take. */
  ignored?: string[];
}

export interface ToolAnswer {
  text: string;
  /** For scripts. */
  data: object;
  /** What the text has told the model, for a host that keeps it current. */
  told?: unknown;
  /** More for a host to store with the result. */
  details?: object;
}

/** One of the model's tools, for any host. */
export interface Tool {
  name: string;
  description: string;
  promptSnippet?: string;
  promptGuidelines: string[];
  parameters: ToolSchema;
  /** Throws what cannot be repaired, before anything is changed. */
  read(args: unknown): ToolCall;
  run(caller: Pick<Caller, "backlog" | "host">, call: ToolCall): Promise<ToolAnswer>;
}

const WIDEN = 'project:"*"';

export const MODEL_FORMAT: Format = {
  isForPerson: false,
  maxRows: 200,
  page: (page, reader) => pageText(page, reader, WIDEN),
  detail: detailText,
  pairs: (rows) => rows.map(([name, value]) => `${name}: ${value}`).join("\n"),
  option: (name, value) => `${name}:${value ?? true}`,
  widen: WIDEN,
};

export function argumentsOf(args: unknown): Arguments {
  const given = unwrapJson(args);
  return isObject(given) ? given : {};
}

export function findAction<By extends Caller>(actions: readonly Action<By>[], written: unknown): Action<By> {
  const wanted = typeof written === "string" ? spelling(written) : "";
  const action = actions.find(({ name, verb = name, aliases = [] }) =>
    [name, verb, ...aliases].some((word) => spelling(word) === wanted),
  );
  if (action) return action;
  const problem = written ? `Unknown action ${quoted(written)}` : "action is required";
  throw new TodoError("INVALID", `${problem}. Use one of: ${actions.map(({ name }) => name).join(", ")}.`);
}

export function readCall<By extends Caller>(action: Action<By>, given: Arguments): ToolCall {
  const { input, ignored } = repairArguments(action, given, { dropsBlanks: true });
  const [first] = ignored;
  if (first !== undefined && action.picksTodos)
    throw new TodoError("INVALID", `${action.name} picks its own todos, and does not take ${quoted(first)}.`);
  // Going ahead would make the very change that was to be previewed.
  if (ignored.some((name) => spelling(name) === "dryrun"))
    throw new TodoError("INVALID", `${action.name} does not take dryRun. Nothing was changed.`);
  return { action: action.name, ...input, ...(first !== undefined && { ignored }) };
}

export async function runCall<By extends Caller>(
  actions: readonly Action<By>[],
  caller: By,
  { action: name, ignored = [], ...input }: ToolCall,
): Promise<{ text: string; result: unknown }> {
  const action = findAction(actions, name);
  const result = await perform(action, caller, input);
  const text = [action.text(result, caller, input), ...claimWarnings(result)].join("\n");
  return { text: (action.showsNotes ? text : withoutClosingTags(text)) + ignoredLine(name, ignored), result };
}
