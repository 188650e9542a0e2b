export * from "./entries";
export * from "./overview";
