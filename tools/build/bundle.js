// Bundles the installable package into dist/, with everything inlined but the native lock.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "tsup";
import { asCommonJs } from "./as-commonjs.js";
import { moveInto } from "./move-into.js";
import { collectNotices } from "./notices.js";
import { common, declarationOptions } from "./options.js";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));

const manifestIn = (dir) => JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
const { version } = manifestIn(".");

/** The source of every export of every lib, as TypeScript's `paths`. With these, tsup inlines the libs' types. */
function libPaths() {
  const paths = {};
  for (const lib of readdirSync("libs").filter((lib) => existsSync(`libs/${lib}/package.json`))) {
    const { name, exports } = manifestIn(`libs/${lib}`);
    for (const [subpath, conditions] of Object.entries(exports)) {
      paths[posix.join(name, subpath)] = [`./${posix.join("libs", lib, conditions["@pi-docket/source"])}`];
    }
  }
  return paths;
}

// pi installs a git package without dev dependencies, and has no use for declarations.
const withTypes = process.argv.includes("--types") && existsSync("node_modules/nx");

mkdirSync(".cache", { recursive: true });
const built = mkdtempSync(".cache/build-");
process.on("exit", () => rmSync(built, { recursive: true, force: true }));

const notices = collectNotices();

const bundle = (options) =>
  build({
    ...common,
    outDir: built,
    tsconfig: "libs/api/tsconfig.json",
    define: { VERSION: JSON.stringify(version) },
    noExternal: [/^(?!node:)/],
    esbuildPlugins: [notices.plugin],
    esbuildOptions(esbuild) {
      esbuild.absWorkingDir = process.cwd();
      esbuild.conditions = ["@pi-docket/source", "module"];
      esbuild.mainFields = ["module", "main"];
    },
    ...options,
  });

/** CommonJS, because Node starts it sooner. Split, so that it reads the parsers and sync only when it needs them. */
const program = (name) =>
  bundle({
    entry: { [name]: `apps/${name}/src/main.ts` },
    outDir: join(built, name),
    outExtension: () => ({ js: ".cjs" }),
    plugins: [asCommonJs],
  });

await Promise.all([
  bundle({
    entry: { index: "libs/api/src/index.ts" },
    splitting: false,
    dts: withTypes && { compilerOptions: { ...declarationOptions, paths: libPaths() } },
  }),
  bundle({ entry: { extension: "apps/pi-extension/src/index.ts" }, outDir: join(built, "pi") }),
  program("cli"),
  program("mcp"),
  // The other bundles share this file, as `#chrono`, and read it only when a date needs it.
  bundle({ entry: { chrono: fileURLToPath(import.meta.resolve("chrono-node/en")) }, format: "cjs", minify: true }),
]);

writeFileSync(join(built, "THIRD-PARTY-NOTICES.txt"), notices.text());
// docket.ts takes this file as the sign of a complete build.
moveInto("dist", built, join("pi", "extension.js"));
