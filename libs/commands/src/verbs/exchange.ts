import type { ExportFormat, Imported, ImportFormat } from "@pi-docket/exchange";
import { oneLine, plural, someLines } from "@pi-docket/domain";
import { resolvePath } from "@pi-docket/storage";
import { type Call, manyJson, type Output, usageError, type Verb } from "../verb";

const SOURCES = { json: "JSON", markdown: "Markdown", taskwarrior: "Taskwarrior", beads: "Beads" };
const PREVIEWED = 10;

/** The parsers are large, so only these two verbs load them. */
const load = () => import("@pi-docket/exchange");

const fileOf = ({ operands: [file = "-"], terminal }: Call) =>
  file === "-" ? undefined : resolvePath(file, terminal.cwd);

const formatOf = ({ flags }: Call) => flags.format?.replace(/^md$/i, "markdown");

async function runExport(call: Call): Promise<Output> {
  const { flags, terminal } = call;
  const [file, format] = [fileOf(call), formatOf(call) as ExportFormat | undefined];
  // With no standard streams, there is nowhere that a printed export could be kept.
  if (!file && !terminal.readInput) throw usageError("export needs a file.", "export");
  const { exportFile, exportTodos } = await load();
  if (file) {
    const exported = exportFile(call.backlog.context(), file, { format, force: flags.force });
    return { text: `Exported ${plural(exported.total, "todo")} to ${oneLine(file, Infinity)}.`, json: exported };
  }
  const text = exportTodos(call.backlog.context(), { format }).trimEnd();
  return { text, json: flags.json && (text.startsWith("{") ? JSON.parse(text) : { markdown: text }) };
}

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

async function runImport(call: Call): Promise<Output> {
  const { flags, terminal, operands } = call;
  const { importFile, importTodos, MAX_IMPORT_BYTES } = await load();
  const file = fileOf(call);
  const options = {
    format: formatOf(call) as ImportFormat | undefined,
    project: flags.project,
    dryRun: flags["dry-run"],
    onProgress: terminal.progress,
  };
  const fromInput = async () => {
    // A person at the keyboard has more likely forgotten the file than means to type one.
    if (!terminal.readInput || (operands.length === 0 && terminal.confirm))
      throw usageError("import needs a file.", "import");
    return importTodos(call.backlog.context(), await terminal.readInput(MAX_IMPORT_BYTES), {
      ...options,
      name: "Standard input",
    });
  };
  const imported = file ? importFile(call.backlog.context(), file, options) : await fromInput();
  return { text: importedText(imported, options.dryRun), json: { ...imported, ...manyJson(imported.todos) } };
}

export const EXCHANGE: Verb[] = [
  {
    name: "import",
    operands: "[file]",
    summary: "Add todos from our JSON, a Markdown checklist, Taskwarrior or Beads",
    flags: ["format", "project", "dry-run"],
    run: runImport,
  },
  {
    name: "export",
    operands: "[file]",
    summary: "Write the live and archived todos as JSON or Markdown",
    flags: ["format", "force"],
    run: runExport,
  },
];
