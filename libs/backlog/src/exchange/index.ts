// Apart from the main entry, so that a program that never imports or exports never loads the parsers.
import type { BacklogOptions } from "../context";
import { type Backlog as Everyday, bind, type BoundAll, openBacklog as openEveryday } from "../open-backlog";
import { exportFile, exportTodos } from "./exporting";
import { importFile, importTodos } from "./importing";

export type { Exported, ExportFormat, ExportOptions } from "./exporting";
export { MAX_IMPORT_BYTES } from "./files";
export type { ImportFormat } from "./formats";
export type { Imported, ImportOptions } from "./importing";

const EXCHANGE = { exportTodos, exportFile, importTodos, importFile };

/** Every use case, with import and export. */
export type Backlog = Everyday & BoundAll<typeof EXCHANGE>;

export const openBacklog = (options: BacklogOptions = {}): Backlog => ({
  ...openEveryday(options),
  ...bind(EXCHANGE, options),
});
