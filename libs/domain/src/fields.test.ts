import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "@pi-docket/e2e";
import ts from "typescript";

/** The compiler's errors in the field table, when the schema's source is edited so. */
function errorsAfter(edit) {
  const source = (name) => join(ROOT, "libs/domain/src", name);
  const { config } = ts.readConfigFile(join(ROOT, "tsconfig.base.json"), ts.sys.readFile);
  const options = { ...ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT).options, types: [] };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (path) => (path === source("schemas.ts") ? edit(readFileSync(path, "utf8")) : readFile(path));
  const program = ts.createProgram([source("fields.ts")], options, host);
  const errors = program.getSemanticDiagnostics(program.getSourceFile(source("fields.ts")));
  return errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n")).join("\n");
}

test("a field of Todo that has no row in the table does not compile", () => {
  expect(errorsAfter((text) => text)).toBe("");
  const withEstimate = (text) => text.replace("    evidence:", "    estimate: Type.Optional(Type.String()),\n$&");
  expect(errorsAfter(withEstimate)).toMatch(/'estimate' is missing/);
});
