export { PlanSession } from "./plan-session";
export { Agent, type AgentOptions } from "./agent";
export type { LiveAgent } from "./agent-files";
export { type AgentAtWork, agentsAtWork, agentsInScope, liveAgents, subagentsOf } from "./live-agents";
export { backlogAt, withPresence } from "./presence";
