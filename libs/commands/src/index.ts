export { complete, type Completion } from "./completion";
export { splitLine, type Word } from "./grammar";
export { backlogAt } from "@pi-docket/sessions";
export { type Outcome, runCommand } from "./run";
export { startNotice } from "./start-notice";
export { type Terminal, usageError, type Verb } from "./verb";
export { verbTable } from "./verbs";
