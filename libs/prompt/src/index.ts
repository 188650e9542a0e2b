export * from "./inline";
