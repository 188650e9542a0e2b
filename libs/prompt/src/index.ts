export * from "./backlog-update";
export * from "./block";
export * from "./history";
export * from "./inline";
export * from "./reports";
export * from "./todo-results";
export * from "./todo-rows";
export * from "./todo-tool";
