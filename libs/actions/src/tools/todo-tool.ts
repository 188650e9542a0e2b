import { FIELD_INPUTS, isBlank, isObject, TodoError, unwrapJson } from "@pi-docket/domain";
import { detailText, notAChecklistText, notATodoText, todoToolText } from "@pi-docket/prompt";
import type { PlanSession } from "@pi-docket/sessions";
import * as Type from "@sinclair/typebox";
import type { Action, Format } from "../action";
import type { Arguments } from "../arguments";
import { TODO_ACTIONS } from "../todos";
import { declared, declaredProperties, toolSchema } from "./declaring";
import { followBacklog } from "./following";
import { argumentsOf, findAction, MODEL_FORMAT, readCall, runCall, type Tool, type ToolCall } from "./tool";

/** The actions that the model has. */
const OFFERED = [
  "list",
  "get",
  "add",
  "update",
  "start",
  "stop",
  "complete",
  "park",
  "cancel",
  "next",
  "note",
  "restore",
  "undo",
  "search",
  "finished",
  "history",
  "prune",
  "clear",
  "health",
  "projects",
  "renameProject",
] as const;

/** The parameters that are worth their characters in every request. The actions' others are accepted too. */
const DECLARED = `ids title notes project tags addTags removeTags priority status parent blockedBy addBlockedBy
  removeBlockedBy evidence due until unset force ordered text since overdue by seq limit page all archived dryRun hard confirm olderThan
  oldName newName`;

/** The tool's own `priority` already lists the words. */
const itemsSchema = () => Type.Array(Type.Object({ ...FIELD_INPUTS, priority: Type.String() }));
const DECLARED_IN_ITEMS = ["title", "notes", "priority", "due", "tags"];

/** Other extensions give this tool's name to their checklist, and models have learnt their calls. */
function isForPlan({ action, operation, steps, todos, tasks, subject, activeForm }: Arguments): boolean {
  if (!isBlank(steps) || !isBlank(activeForm) || action === "write") return true;
  if (isBlank(action)) return !isBlank(operation) || !isBlank(todos);
  const hasSubject = (item: unknown) => isObject(item) && !isBlank(item.subject);
  return /^create/i.test(String(action)) && [{ subject }, unwrapJson(tasks)].flat().some(hasSubject);
}

/** A missing id that looks like a step's: `2`, `T012`, `2.1` or `group:item`. */
function withPlanHint(error: unknown, { ids = [] }: ToolCall, planTool: string): unknown {
  const step = (ids as string[]).find((id) => /^[#T]?[\d.]{1,4}$|^\S+:\S+$/.test(id));
  const isMissing = error instanceof TodoError && error.code === "NOT_FOUND";
  return isMissing && step ? new TodoError(error.code, notATodoText(step, planTool)) : error;
}

export interface TodoToolOptions {
  /** What this tool is registered under. */
  name?: string;
  /** What the `plan` tool is registered under. */
  planTool?: string;
  /** The agent's plan. A todo that is started then brings the plan that was left with it. */
  session?: PlanSession;
}

/** For `next`, whose hand-over tells of the work so far. */
const withoutWork: Format["detail"] = (detail, ...rest) => detailText({ ...detail, work: undefined }, ...rest);

/** The `todo` tool. An answer's `told` is about the plan. */
export function todoTool({ name = "todo", planTool = "plan", session }: TodoToolOptions = {}): Tool {
  const actions: Action[] = OFFERED.map((key) => TODO_ACTIONS[key]);
  const inputs = actions.map(({ input }) => input);
  return {
    name,
    ...todoToolText(name),
    parameters: toolSchema(actions, {
      id: { type: "string" },
      ...declaredProperties(inputs, DECLARED.split(/\s+/)),
      items: declared(itemsSchema(), DECLARED_IN_ITEMS),
    }),
    read(args) {
      const given = argumentsOf(args);
      if (isForPlan(given)) throw new TodoError("INVALID", notAChecklistText(planTool));
      const { action, ...rest } = given;
      return readCall(findAction(actions, action), rest);
    },
    async run(caller, call) {
      try {
        const format = session && call.action === "next" ? { ...MODEL_FORMAT, detail: withoutWork } : MODEL_FORMAT;
        const { text, result } = await runCall(actions, { ...caller, format }, call);
        const followed = followBacklog(session);
        return {
          text: [text, followed.text].filter(Boolean).join("\n\n"),
          data: result as object,
          told: followed.told,
        };
      } catch (error) {
        throw withPlanHint(error, call, planTool);
      }
    },
  };
}
