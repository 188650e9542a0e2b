export { PlanSession } from "./plan-session";
export { Agent, type AgentOptions } from "./agent";
export type { LiveAgent } from "./agent-files";
export { backlogAt, liveAgents, withPresence } from "./presence";
