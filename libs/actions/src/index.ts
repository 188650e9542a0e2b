export {
  type Action,
  type Caller,
  claimWarnings,
  defineAction,
  type Format,
  type Host,
  perform,
  type Suggestion,
  withProjectResolved,
} from "./action";
export { type Arguments, parameterNamed, repairArguments } from "./arguments";
export { HostedAgent, type HostedAgentOptions, type Reply } from "./hosting/hosted-agent";
export { definePlanAction, PLAN_ACTIONS, type PlanCaller } from "./plan";
export { STEP_EDITS, STEP_FIELDS, stepIds } from "./plan/steps";
export { backgroundSync, keepSynced, syncAfterCommand, syncRemark } from "./sync/automatic";
export { TODO_ACTIONS } from "./todos";
export { editNotes } from "./todos/changing";
export { projectNames } from "./todos/projects";
export { followBacklog } from "./tools/following";
export { planTool } from "./tools/plan-tool";
export { todoTool } from "./tools/todo-tool";
export type { Tool, ToolAnswer, ToolCall } from "./tools/tool";
