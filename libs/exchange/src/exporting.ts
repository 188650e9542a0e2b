import { parseWord } from "@pi-docket/domain";
import { resolvePath } from "@pi-docket/storage";
import { archivedTodos, type Context } from "@pi-docket/backlog";
import { writeJson } from "./docket-json";
import { writeMarkdown } from "./docket-markdown";
import { writeExportFile } from "./files";

const EXPORT_FORMATS = ["json", "markdown"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface ExportOptions {
  /** By default Markdown for a file that is named so, and otherwise JSON. */
  format?: ExportFormat;
  /** Replaces a file that exists. */
  force?: boolean;
}

export interface Exported {
  path: string;
  format: ExportFormat;
  total: number;
}

function render({ store }: Context, asked: ExportFormat) {
  const format = parseWord("format", asked, EXPORT_FORMATS);
  const contents = store.read((view) => ({
    live: view.live.all(),
    archived: archivedTodos(view),
    projects: view.projects.all(),
  }));
  const todos = [...contents.live, ...contents.archived];
  return { format, total: todos.length, text: `${format === "json" ? writeJson(contents) : writeMarkdown(todos)}\n` };
}

/** The live and archived todos as text. JSON is lossless, and has the projects' caps too. */
export const exportTodos = (context: Context, { format = "json" }: Pick<ExportOptions, "format"> = {}): string =>
  render(context, format).text;

/** Writes an export that only its owner can read, whole or not at all. */
export function exportFile(context: Context, file: string, { format, force = false }: ExportOptions = {}): Exported {
  const path = resolvePath(file);
  const { text, ...exported } = render(context, format ?? (/\.(md|markdown)$/i.test(path) ? "markdown" : "json"));
  writeExportFile(path, text, { storeDir: context.store.dir, force });
  return { path, ...exported };
}
