export * from "./entries";
export * from "./overview";
export * from "./repositories";
export * from "./scope";
