import { STATUS_FILTERS } from "@pi-docket/backlog";
import {
  asBoolean,
  asCount,
  asDays,
  asObjects,
  asText,
  asWords,
  isBlank,
  isObject,
  parseWord,
  PRIORITIES,
  TodoError,
  CLEARABLE,
  unwrapJson,
} from "@pi-docket/domain";
import { BOXES } from "@pi-docket/policy";
import { notAChecklistText } from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";

const ACTIONS = [
  "list",
  "get",
  "add",
  "update",
  "complete",
  "park",
  "delete",
  "next",
  "note",
  "restore",
  "undo",
  "prune",
  "clear",
  "health",
  "projects",
  "project_rename",
] as const;

/** A plain `enum`, which every provider takes and which costs fewer characters than a union. */
const stringEnum = <Word extends string>(words: readonly Word[]) => Type.Unsafe<Word>({ type: "string", enum: words });

const [text, number, flag, words] = [Type.String(), Type.Number(), Type.Boolean(), Type.Array(Type.String())];

const optional = Type.Partial(
  Type.Object({
    id: text,
    title: text,
    notes: text,
    project: text,
    tags: words,
    priority: stringEnum(PRIORITIES),
    status: stringEnum(STATUS_FILTERS),
    blockedBy: words,
    evidence: text,
    due: text,
    until: text,
    source: text,
    force: flag,
    unset: words,
    items: Type.Array(Type.Object({ title: text })),
    text,
    since: text,
    before: text,
    limit: number,
    page: number,
    archived: flag,
    ageDays: number,
    all: flag,
    hard: flag,
    confirm: flag,
    box: stringEnum(BOXES),
    olderThan: number,
    oldName: text,
    newName: text,
  }),
);

export const parameters = Type.Object({ action: stringEnum(ACTIONS), ...optional.properties });

/** Undeclared keys pass validation, and reach the action. */
export type Parameters = Type.Static<typeof parameters> & {
  addBlockedBy?: string[];
  removeBlockedBy?: string[];
  ids?: string[];
};
type Loose = Record<string, unknown>;

const NAMES = [...Object.keys(parameters.properties), "addBlockedBy", "removeBlockedBy", "ids", "month"];

/** What armory-todo and other tools call our parameters, in lower case and without separators. */
const RENAMED = new Map(
  Object.entries({
    ...Object.fromEntries(NAMES.map((name) => [name.toLowerCase(), name])),
    statusfilter: "status",
    projectfilter: "project",
    tagfilter: "tags",
    tag: "tags",
    labels: "tags",
    subject: "title",
    content: "title",
    description: "notes",
    details: "notes",
    todos: "items",
    tasks: "items",
    query: "text",
    note: "text",
    todoid: "id",
    taskid: "id",
    dependson: "blockedBy",
    dependencies: "blockedBy",
    duedate: "due",
    deadline: "due",
  }),
);

/** The arguments, its items' too, that mean nothing to the tool. */
export const unknownNames = (args: Parameters): string[] =>
  [...new Set([args, ...(args.items ?? [])].flatMap(Object.keys))].filter((name) => !NAMES.includes(name));

const ACTION_ALIASES = new Map<unknown, Loose>(
  Object.entries({
    create: { action: "add" },
    createMany: { action: "add" },
    show: { action: "get" },
    edit: { action: "update" },
    done: { action: "complete" },
    cancel: { action: "delete" },
    remove: { action: "delete" },
    start: { action: "update", status: "in_progress" },
    search: { action: "list", all: true },
    finished: { action: "list", status: "done", all: true },
    history: { action: "get", all: true },
  }),
);

const ITEMS_SHAPE = '[{"title":"…"}]';
const withoutBrackets = (id: string) => id.trim().replace(/^\[(.*)\]$/, "$1");

function repairItems(value: unknown): Loose[] {
  const list = unwrapJson(value);
  const items = Array.isArray(list)
    ? list.map((item) => (typeof unwrapJson(item) === "string" ? { title: item } : item))
    : list;
  const repaired = asObjects("items", items, ITEMS_SHAPE)
    .map(repairFields)
    .filter((item) => !isBlank(item));
  if (repaired.every(({ title }) => title !== undefined)) return repaired;
  throw new TodoError("INVALID", `Each of the items needs a title: ${ITEMS_SHAPE}.`);
}

function repairValue(name: string, value: unknown): unknown {
  if (name === "items") return repairItems(value);
  if (name === "id") return withoutBrackets(asText(name, value));
  if (name === "ageDays" || name === "olderThan") return asDays(name, value);
  if (name === "ids" || name.endsWith("BlockedBy")) return asWords(name, value);
  const schema: Type.TSchema | undefined = Object.entries(parameters.properties).find(([key]) => key === name)?.[1];
  if (schema?.enum) return parseWord(name, value, schema.enum as string[]);
  if (schema?.type === "array") return asWords(name, value);
  if (schema?.type === "boolean") return asBoolean(name, value);
  if (schema?.type === "number") return asCount(name, value, 1);
  return schema ? asText(name, value) : value;
}

/** Another name for a parameter never overrides our own. */
const renamed = (args: Loose) =>
  Object.entries(args).map(([key, value]) => {
    const name = RENAMED.get(key.toLowerCase().replace(/[_-]/g, ""));
    return [name && isBlank(args[name]) ? name : key, value] as const;
  });
const isUnused = (name: string, value: unknown) =>
  name === "id" && value === 0 ? false : value === false || isBlank(unwrapJson(value));

function repairFields(args: Loose): Loose {
  const used = renamed(args).filter(([name, value]) => !isUnused(name, value));
  return Object.fromEntries(used.map(([name, value]) => [name, repairValue(name, value)]));
}

/** Other extensions give this tool's name to their checklist, and models have learnt their calls. */
const isForPlan = ({ action, operation, steps, todos }: Loose) =>
  !isBlank(steps) || (action ?? operation) === "write" || (isBlank(action) && !isBlank(todos));

/** Arguments as models really send them, in the declared shape. Throws, with the right shape, what cannot be repaired. */
export function repairArguments(input: unknown, planTool: string): Parameters {
  const given = unwrapJson(input);
  if (isObject(given) && isForPlan(given)) throw new TodoError("INVALID", notAChecklistText(planTool));
  if (!isObject(given) || isBlank(given.action))
    throw new TodoError("INVALID", `action is required. Use one of: ${ACTIONS.join(", ")}.`);
  const alias = ACTION_ALIASES.get(given.action);
  const args = { ...repairFields({ ...given, action: alias?.action ?? given.action }), ...alias };

  // A blank is only filler, unless it is all that an update says.
  const [only, ...others] = renamed(given).filter(([name]) => !["action", "id", "force"].includes(name));
  const cleared = CLEARABLE.find((name) => name === only?.[0] && isUnused(name, only[1]));
  return (
    args.action === "update" && cleared && others.length === 0 ? { ...args, unset: [cleared] } : args
  ) as Parameters;
}
