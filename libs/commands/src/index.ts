export { complete } from "./completion";
export { splitLine } from "./grammar";
export { planName, remarksOn } from "./tasks/plan-listing";
export { callerAt, type CommandResult, runCommand } from "./run";
export { startNotice } from "./start-notice";
export { taskVerbs } from "./tasks";
export { todoVerbs } from "./todo-verbs";
export type { Terminal, Verb, VerbTable, Word } from "./verb";
