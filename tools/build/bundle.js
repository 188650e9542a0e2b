// Bundles the installable package into dist/, with everything inlined but the native lock.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "tsup";
import { asCommonJs } from "./as-commonjs.js";
import { collectNotices } from "./notices.js";
import { common, declarationOptions } from "./options.js";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));

const { version } = JSON.parse(readFileSync("package.json", "utf8"));

// pi installs a git package without dev dependencies, and has no use for declarations.
const withTypes = process.argv.includes("--types") && existsSync("node_modules/nx");
if (withTypes) rmSync("dist", { recursive: true, force: true });

const notices = collectNotices();

const bundle = (options) =>
  build({
    ...common,
    tsconfig: "libs/api/tsconfig.json",
    define: { VERSION: JSON.stringify(version) },
    noExternal: [/^(?!node:)/],
    esbuildPlugins: [notices.plugin],
    esbuildOptions(esbuild) {
      esbuild.conditions = ["@pi-docket/source", "module"];
      esbuild.mainFields = ["module", "main"];
    },
    ...options,
  });

await Promise.all([
  bundle({
    entry: { index: "libs/api/src/index.ts" },
    splitting: false,
    dts: withTypes && {
      compilerOptions: {
        ...declarationOptions,
        paths: {
          "@pi-docket/*": ["./libs/*/src/index.ts"],
          "@pi-docket/plan/*": ["./libs/plan/src/*.ts"],
        },
      },
    },
  }),
  bundle({ entry: { extension: "apps/pi-extension/src/index.ts" }, outDir: "dist/pi", clean: true }),
  // CommonJS, because Node starts it sooner. Split, so that it reads the import formats' parsers only when it needs them.
  bundle({
    entry: { cli: "apps/cli/src/main.ts" },
    outDir: "dist/cli",
    clean: true,
    outExtension: () => ({ js: ".cjs" }),
    plugins: [asCommonJs],
  }),
  // The three bundles share this file, as `#chrono`, and read it only when a date needs it.
  bundle({ entry: { chrono: fileURLToPath(import.meta.resolve("chrono-node/en")) }, format: "cjs", minify: true }),
]);

writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.text());
