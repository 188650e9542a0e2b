export { type Action, type Caller, defineAction, type Format, type Host, perform, type Suggestion } from "./action";
export { type Arguments, parameterNamed, repairArguments } from "./arguments";
export { definePlanAction, PLAN_ACTIONS, type PlanCaller } from "./plan";
export { STEP_EDITS, STEP_FIELDS, stepIds } from "./plan/steps";
export { editNotes, projectNames, TODO_ACTIONS } from "./todos";
export { planTool } from "./tools/plan-tool";
export { todoTool } from "./tools/todo-tool";
export type { Tool, ToolAnswer, ToolCall } from "./tools/tool";
