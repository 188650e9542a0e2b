import {
  FIELD_INPUTS,
  flagParameter,
  listParameter,
  listSome,
  oneLine,
  optional,
  plural,
  quoted,
  someLines,
  textParameter,
  TodoError,
  reworded,
} from "@pi-docket/domain";
import type { ExportFormat, Imported, ImportFormat } from "@pi-docket/exchange";
import { resolvePath } from "@pi-docket/storage";
import * as Type from "@sinclair/typebox";
import { defineAction, type Host } from "../action";
import { DryRun, FILTERS, manyJson, StatusFilter } from "./parameters";

const SOURCES: Record<ImportFormat, string> = {
  json: "JSON",
  markdown: "Markdown",
  taskwarrior: "Taskwarrior",
  beads: "Beads",
  "backlog.md": "Backlog.md",
  taskmaster: "Task Master",
  github: "GitHub",
};
const PREVIEWED = 10;

/** The parsers are large, so only these two actions load them. */
const loadExchange = () => import("@pi-docket/exchange");

const pathOf = ({ cwd }: Host, file = "-") => (file === "-" ? undefined : resolvePath(file, cwd));

const formatParameter = <Format>(description: string) =>
  Type.Unsafe<Format>(
    textParameter({ description, valueName: "name", read: (_, value) => String(value).replace(/^md$/i, "markdown") }),
  );

function importedText({ formats, todos, archived, existing, warnings }: Imported, isPreview = false): string {
  const sources = formats.map((format) => SOURCES[format]).join(", ");
  const projects = [...new Set(todos.map(({ project }) => project))].filter(Boolean);
  const summary = [
    `${isPreview ? "Would import" : "Imported"} ${plural(todos.length, "todo")} from ${sources}`,
    archived ? `, ${archived} of them into the archive.` : ".",
    projects.length > 0 ? ` ${projects.length > 1 ? "Projects" : "Project"}: ${listSome(projects, 5, quoted)}.` : "",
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
  summary: "Add todos from our JSON, a checklist, Backlog.md, Task Master, GitHub, Beads or Taskwarrior",
  operands: "[path]...",
  input: Type.Object(
    optional({
      paths: listParameter({ aliases: ["path", "file"] }),
      format: formatParameter<ImportFormat>(`${Object.keys(SOURCES).join(", ")}; by default the content tells`),
      project: reworded(FIELD_INPUTS.project, { description: "The project of the todos that name none" }),
      ordered: flagParameter("Block each item of a checklist by the one before"),
      dryRun: DryRun,
    }),
  ),
  async run({ backlog, host }, { paths = [], ...given }) {
    if (paths.length > 1 && paths.includes("-"))
      throw new TodoError("USAGE", "import takes paths or standard input, not both.");
    const exchange = await loadExchange();
    const options = { ...given, cwd: host.cwd, onProgress: host.progress };
    if (pathOf(host, paths[0]))
      return backlog.whenFree(exchange.prepareImport(backlog.context(), paths, options), host.signal);
    // A person at the keyboard has more likely forgotten the file than means to type one.
    if (!host.readInput || (paths.length === 0 && host.confirm)) throw new TodoError("USAGE", "import needs a file.");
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
  input: Type.Object({
    ...optional({
      file: textParameter(),
      format: formatParameter<ExportFormat>("json or markdown"),
      force: flagParameter("Write over a file that exists"),
      status: StatusFilter,
      archived: flagParameter("Only the archive"),
    }),
    ...FILTERS,
  }),
  async run({ backlog, host }, { file, force, ...options }) {
    const path = pathOf(host, file);
    // With no standard streams, there is nowhere that a printed export could be kept.
    if (!path && !host.readInput) throw new TodoError("USAGE", "export needs a file.");
    const exchange = await loadExchange();
    if (path) return { path, exported: exchange.exportFile(backlog.context(), path, { ...options, force }) };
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
