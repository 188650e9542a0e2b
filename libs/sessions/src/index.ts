export { PlanSession } from "./plan-session";
