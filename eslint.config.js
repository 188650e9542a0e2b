import { builtinModules } from "node:module";
import js from "@eslint/js";
import nx from "@nx/eslint-plugin";
import globals from "globals";
import ts from "typescript-eslint";

/** Lowest first. A project may import only from the layers before its own, and the rules from each other. */
const LAYERS = ["domain", "rules", "text", "storage", "use-cases", "features", "actions", "surface", "app", "tool"];
const reach = { rules: ["domain", "rules"], storage: ["domain", "rules"] };
const depConstraints = LAYERS.map((layer, index) => ({
  sourceTag: `layer:${layer}`,
  onlyDependOnLibsWithTags: (reach[layer] ?? LAYERS.slice(0, index)).map((below) => `layer:${below}`),
}));
const boundaries = (allow) => ({
  "@nx/enforce-module-boundaries": [
    "error",
    { depConstraints, allow, checkDynamicDependenciesExceptions: ["@pi-docket/.*"] },
  ],
});

const pi = { group: ["@earendil-works/*"], message: "Only the extension knows pi." };
const node = {
  regex: `^(node:.*|${builtinModules.join("|")})$`,
  message: "A pure lib has no file system, clock or environment.",
};

export default ts.config(
  { ignores: ["**/dist", ".cache", ".nx", "**/fixtures"] },
  js.configs.recommended,
  ts.configs.strict,
  {
    languageOptions: { globals: globals.node },
    rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  { files: ["tools/e2e/**", "**/*.test.ts"], languageOptions: { globals: globals.jest } },
  {
    files: ["{libs,apps}/*/src/**/*.ts"],
    plugins: { "@nx": nx },
    rules: boundaries([]),
  },
  {
    files: ["{libs,apps}/*/src/**/*.ts"],
    ignores: ["**/*.test.ts"],
    rules: {
      "no-multi-assign": "error",
      "no-nested-ternary": "error",
      "no-return-assign": ["error", "always"],
      "no-sequences": ["error", { allowInParentheses: false }],
    },
  },
  { files: ["{libs,apps}/*/src/**/*.test.ts"], rules: boundaries(["@pi-docket/e2e"]) },
  {
    files: ["{libs/*,apps/cli,apps/mcp}/src/**/*.ts"],
    rules: { "no-restricted-imports": ["error", { patterns: [pi] }] },
  },
  {
    files: ["apps/pi-extension/src/**/*.ts"],
    ignores: ["**/*.test.ts"],
    rules: {
      "@typescript-eslint/no-restricted-imports": [
        "error",
        {
          patterns: [
            { ...pi, allowTypeImports: true, message: "pi's modules are handed to the bundle: see docket.ts." },
          ],
        },
      ],
    },
  },
  {
    files: ["libs/{domain,policy,registry,plan,prompt}/src/**/*.ts"],
    ignores: ["**/*.test.ts", "libs/registry/src/checkout.ts"],
    rules: {
      "no-restricted-imports": ["error", { patterns: [pi, node] }],
      "no-restricted-globals": ["error", "process", "Buffer", "crypto", "performance"],
      "no-restricted-properties": [
        "error",
        { object: "Date", property: "now" },
        { object: "Math", property: "random" },
      ],
      "no-restricted-syntax": [
        "error",
        { selector: "NewExpression[callee.name='Date'][arguments.length=0]", message: node.message },
      ],
    },
  },
);
