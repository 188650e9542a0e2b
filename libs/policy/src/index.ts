export * from "./caps";
export * from "./hard-prune";
export * from "./health";
export type { Finding, HealthFlag } from "./health-flags";
export * from "./lifecycle";
