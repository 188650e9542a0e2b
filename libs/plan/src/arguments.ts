import {
  asCount,
  asObjects,
  asText,
  asWords,
  isBlank,
  isObject,
  parseWord,
  quoted,
  TodoError,
  unwrapJson,
} from "@pi-docket/domain";
import { assertStepCount, STEP_STATUSES } from "./plan";
import { CLEARABLE, type StepPatch } from "./step-patch";

export const PLAN_ACTIONS = ["write", "update", "read", "load", "carry", "clear"] as const;
export type PlanAction = (typeof PLAN_ACTIONS)[number];

export interface PlanRequest {
  action: PlanAction;
  /** For `read` and `carry`, only their ids count. */
  steps?: StepPatch[];
  path?: string;
  markdown?: string;
  page?: number;
}

type Fields = Record<string, unknown>;

const EXAMPLE = '[{"title":"Add a test"},{"id":"1","status":"in_progress"}]';

/** Each of our names, with what other checklist tools call it. */
const ACTION_NAMES = { update: "add create createmany edit", read: "list get show", write: "set replace" };
const REQUEST_NAMES = {
  action: "operation",
  steps: "todos tasks items todolist",
  path: "file",
  markdown: "",
  page: "",
};
const STEP_NAMES = {
  id: "taskid stepid",
  title: "subject content text name step task",
  status: "state",
  evidence: "",
  notes: "description note details",
  group: "",
  owner: "",
  activeForm: "",
  metadata: "",
  blockedBy: "dependson dependencies",
  addBlockedBy: "",
  removeBlockedBy: "",
  unset: "",
};

function ourName(written: string, names: Record<string, string>): string | undefined {
  const key = written.toLowerCase().replace(/[\s_-]/g, "");
  return Object.keys(names).find(
    (name) => name.toLowerCase() === key || (key && names[name]?.split(" ").includes(key)),
  );
}

/** The known fields under our names. A blank never hides a value given under another name. */
function renamed(fields: Fields, names: Record<string, string>): Fields {
  const known: Fields = {};
  for (const [written, value] of Object.entries(fields)) {
    const name = ourName(written, names);
    if (name && (isBlank(known[name]) || (name === written && !isBlank(value)))) known[name] = value;
  }
  return known;
}

/** An id that may be written like `#2`. */
export const asId = (id: string): string => id.trim().replace(/^#(?=\d+$)/, "");

function readField(name: string, value: unknown): unknown {
  if (name === "status") return parseWord(name, value, STEP_STATUSES);
  if (name === "unset") return asWords(name, value).map((word) => parseWord("field to unset", word, CLEARABLE));
  if (/blockedBy/i.test(name)) return asWords(name, value).map(asId);
  if (name !== "metadata") return asText(name, value).trim();
  const metadata = unwrapJson(value);
  if (isObject(metadata)) return metadata;
  throw new TodoError("INVALID", `metadata must be an object, not ${quoted(value)}.`);
}

function readStep(written: Fields, action: PlanAction): StepPatch {
  const { id, ...fields } = renamed(written, STEP_NAMES);
  const given = Object.entries(fields).filter(([, value]) => !isBlank(unwrapJson(value)));
  const patch: StepPatch = Object.fromEntries(given.map(([name, value]) => [name, readField(name, value)]));
  if (id === 0 || !isBlank(id)) patch.id = asId(asText("id", id));
  if (patch.id === undefined && !patch.title)
    throw new TodoError("INVALID", `A step needs a title or an id, as in ${EXAMPLE}, not ${quoted(written)}.`);
  if (action !== "update" || given.length > 0) return patch;
  const unset = CLEARABLE.filter((name) => name in fields);
  if (unset.length === 1 && Object.keys(fields).length === 1) return { ...patch, unset };
  throw new TodoError("INVALID", `The update of step ${quoted(patch.id)} names nothing to change. Example: ${EXAMPLE}`);
}

function readSteps(value: unknown, action: PlanAction): StepPatch[] {
  const list = unwrapJson(value);
  const field = action === "write" || action === "update" ? "title" : "id";
  if (Array.isArray(list)) assertStepCount(list.length);
  const asStep = (item: unknown) =>
    typeof item === "object" || /^\s*\{/.test(String(item)) ? item : { [field]: item };
  const items = Array.isArray(list) ? list.filter((item) => item !== null).map(asStep) : list;
  return asObjects("steps", items, EXAMPLE)
    .filter((step) => !Object.values(step).every(isBlank) || step.id === 0)
    .map((step) => readStep(step, action));
}

/** A tool call's arguments in our shape and spelling, which reading them again leaves as they are. */
export function readPlanRequest(args: unknown): PlanRequest {
  const written = unwrapJson(args);
  const all = isObject(written) ? written : {};
  const { action: word = "", steps: list, path, markdown, page } = renamed(all, REQUEST_NAMES);
  const action = parseWord("action", ourName(String(word), ACTION_NAMES) ?? word, PLAN_ACTIONS);
  if (action === "load") {
    if (isBlank(path) === isBlank(markdown)) throw new TodoError("INVALID", "load takes either path or markdown.");
    return isBlank(path) ? { action, markdown: asText("markdown", markdown) } : { action, path: asText("path", path) };
  }

  // One step's fields may stand beside the action.
  const lone = renamed(all, STEP_NAMES);
  const steps = readSteps(!isBlank(list) ? list : Object.values(lone).every(isBlank) ? [] : lone, action);
  if (steps.length === 0 && (action === "write" || action === "update"))
    throw new TodoError("INVALID", `${action} needs steps, an array like ${EXAMPLE}. To empty the plan, use clear.`);
  if (action === "carry" && steps.some(({ id }) => id === undefined))
    throw new TodoError("INVALID", 'carry takes steps by id, as in [{"id":"2"}], or none for every unfinished one.');
  if (steps.length > 0 && action === "clear")
    throw new TodoError("INVALID", "clear empties the whole plan. To drop one step, update its status to cancelled.");
  return { action, ...(steps.length > 0 && { steps }), ...(!isBlank(page) && { page: asCount("page", page, 1) }) };
}
