export { type Exported, exportFile, type ExportFormat, type ExportOptions, exportTodos } from "./exporting";
export { MAX_IMPORT_BYTES } from "./import-text";
export type { ImportFormat } from "./formats";
export { type Imported, importFile, type ImportOptions, importTodos, prepareImport } from "./importing";
