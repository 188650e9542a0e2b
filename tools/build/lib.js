// Builds the lib in the working directory for publishing: one output for each of its exports, and the licence.
import { copyFileSync, readFileSync } from "node:fs";
import { build } from "tsup";
import { common, declarationOptions } from "./options.js";

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));

await build({
  ...common,
  entry: Object.values(exports).map((conditions) => conditions["@pi-docket/source"]),
  clean: true,
  dts: { compilerOptions: declarationOptions },
});

copyFileSync(new URL("../../LICENSE", import.meta.url), "LICENSE");
