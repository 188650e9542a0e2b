/** One configuration for every project: jest runs the tests under the folder it is started in. */
export default {
  roots: [process.cwd()],
  testMatch: ["**/*.test.ts"],
  modulePathIgnorePatterns: ["<rootDir>/\\.cache/", "<rootDir>/\\.nx/"],
  testEnvironmentOptions: { customExportConditions: ["@pi-docket/source", "node"] },
  testTimeout: 120_000,
  transform: { "\\.m?[jt]s$": ["@swc/jest", { jsc: { target: "es2022" } }] },
  // These ship only as ES modules.
  transformIgnorePatterns: [
    "/node_modules/(?!lowdb|node-diff3|@exodus|fast-string-|@earendil-works/pi-tui|get-east-asian-width)",
  ],
};
