export * from "./entries";
export * from "./overview";
export * from "./remote";
export * from "./repositories";
export * from "./scope";
