import { parseWord } from "@pi-docket/domain";
import { resolvePath } from "@pi-docket/storage";
import { archivedTodos, type Context, filterFor, type ListFilter, read } from "@pi-docket/backlog";
import { type Contents, writeJson } from "./docket-json";
import { writeMarkdown } from "./docket-markdown";
import { writeExportFile } from "./export-file";

const EXPORT_FORMATS = ["json", "markdown"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** With no filter, an export is the whole store. */
export type ExportFilter = Omit<ListFilter, "limit" | "page" | "around">;

export interface ExportOptions extends ExportFilter {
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

/** A part of the store takes along only its own projects' entries. */
function contentsOf(context: Context, filter: ExportFilter): Contents {
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  if (!isFiltered) {
    return context.store.read((view) => ({
      live: view.live.all(),
      archived: archivedTodos(view),
      projects: view.projects.all(),
    }));
  }
  return read(context, (view, now) => {
    const matching = filterFor(view, filter, now);
    const live = filter.archived ? [] : matching(view.live.all());
    const archived = matching(archivedTodos(view));
    const names = new Set([filter.project, ...[...live, ...archived].map(({ project }) => project)]);
    return { live, archived, projects: view.projects.all().filter(({ name }) => names.has(name)) };
  });
}

function render(context: Context, asked: ExportFormat, filter: ExportFilter) {
  const format = parseWord("format", asked, EXPORT_FORMATS);
  const contents = contentsOf(context, filter);
  const todos = [...contents.live, ...contents.archived];
  return { format, total: todos.length, text: `${format === "json" ? writeJson(contents) : writeMarkdown(todos)}\n` };
}

/** The live and archived todos as text. JSON is lossless, and has the projects' caps too. */
export const exportTodos = (
  context: Context,
  { format = "json", ...filter }: Omit<ExportOptions, "force"> = {},
): string => render(context, format, filter).text;

/** Writes an export that only its owner can read, whole or not at all. */
export function exportFile(context: Context, file: string, options: ExportOptions = {}): Exported {
  const { format, force = false, ...filter } = options;
  const path = resolvePath(file);
  const { text, ...exported } = render(
    context,
    format ?? (/\.(md|markdown)$/i.test(path) ? "markdown" : "json"),
    filter,
  );
  writeExportFile(path, text, { storeDir: context.store.dir, force });
  return { path, ...exported };
}
