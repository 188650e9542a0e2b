import {
  FIELD_INPUTS,
  flagParameter,
  oneLine,
  optional,
  plural,
  someLines,
  textParameter,
  TodoError,
} from "@pi-docket/domain";
import type { ExportFormat, Imported, ImportFormat } from "@pi-docket/exchange";
import { resolvePath } from "@pi-docket/storage";
import * as Type from "@sinclair/typebox";
import { defineAction, type Host } from "../action";
import { DryRun, manyJson } from "./parameters";

const SOURCES = { json: "JSON", markdown: "Markdown", taskwarrior: "Taskwarrior", beads: "Beads" };
const PREVIEWED = 10;

/** The parsers are large, so only these two actions load them. */
const loadExchange = () => import("@pi-docket/exchange");

const pathOf = ({ cwd }: Host, file = "-") => (file === "-" ? undefined : resolvePath(file, cwd));

const formatParameter = <Format>(description: string) =>
  Type.Unsafe<Format>(
    textParameter({ description, valueName: "name", read: (_, value) => String(value).replace(/^md$/i, "markdown") }),
  );

function importedText({ format, todos, archived, existing, warnings }: Imported, isPreview = false): string {
  const summary = [
    `${isPreview ? "Would import" : "Imported"} ${plural(todos.length, "todo")} from ${SOURCES[format]}`,
    archived ? `, ${archived} of them into the archive.` : ".",
    existing ? ` Already here: ${existing}.` : "",
  ];
  const rows = someLines(
    isPreview ? todos : [],
    PREVIEWED,
    ({ status, title, project }) => `${status.padEnd(11)} ${oneLine(title)}${project && ` (${oneLine(project)})`}`,
  ).map((row) => `  ${row}`);
  return [summary.join(""), ...rows, ...warnings].join("\n");
}

export const importTodos = defineAction({
  name: "import",
  summary: "Add todos from our JSON, a Markdown checklist, Taskwarrior or Beads",
  operands: "[file]",
  input: Type.Object(
    optional({
      file: textParameter(),
      format: formatParameter<ImportFormat>("json, markdown, taskwarrior or beads; by default the content tells"),
      project: { ...FIELD_INPUTS.project, description: "The project of the todos that name none" },
      dryRun: DryRun,
    }),
  ),
  async run({ backlog, host }, { file, ...given }) {
    const exchange = await loadExchange();
    const path = pathOf(host, file);
    const options = { ...given, onProgress: host.progress };
    if (path) return backlog.whenFree(() => exchange.importFile(backlog.context(), path, options), host.signal);
    // A person at the keyboard has more likely forgotten the file than means to type one.
    if (!host.readInput || (file === undefined && host.confirm)) throw new TodoError("USAGE", "import needs a file.");
    const bytes = await host.readInput(exchange.MAX_IMPORT_BYTES);
    return exchange.importTodos(backlog.context(), bytes, { ...options, name: "Standard input" });
  },
  text: (imported, _, { dryRun }) => importedText(imported, dryRun),
  json: (imported) => ({ ...imported, ...manyJson(imported.todos) }),
});

export const exportTodos = defineAction({
  name: "export",
  summary: "Write the live and archived todos as JSON or Markdown",
  operands: "[file]",
  input: Type.Object(
    optional({
      file: textParameter(),
      format: formatParameter<ExportFormat>("json or markdown"),
      force: flagParameter("Write over a file that exists"),
    }),
  ),
  async run({ backlog, host }, { file, ...options }) {
    const path = pathOf(host, file);
    // With no standard streams, there is nowhere that a printed export could be kept.
    if (!path && !host.readInput) throw new TodoError("USAGE", "export needs a file.");
    const exchange = await loadExchange();
    if (path) return { path, exported: exchange.exportFile(backlog.context(), path, options) };
    return exchange.exportTodos(backlog.context(), options).trimEnd();
  },
  text: (result) =>
    typeof result === "string"
      ? result
      : `Exported ${plural(result.exported.total, "todo")} to ${oneLine(result.path, Infinity)}.`,
  json(result) {
    if (typeof result !== "string") return result.exported;
    return result.startsWith("{") ? JSON.parse(result) : { markdown: result };
  },
});
