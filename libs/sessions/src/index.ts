export { PlanSession } from "./plan-session";
export { Agent, type AgentOptions } from "./agent";
export type { LiveAgent } from "./agent-files";
export { type AgentAtWork, agentsAtWork, backlogAt, liveAgents, subagentsOf, withPresence } from "./presence";
