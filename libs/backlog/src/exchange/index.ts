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

/** What only Docket's own tool and commands need, and what may change with them. */
type ForAdapters = "newsFor" | "toldAbout" | "nothingReady" | "reader";

/** Every use case, with import and export. */
export type Backlog = Omit<Everyday, ForAdapters> & BoundAll<typeof EXCHANGE>;

export function openBacklog(options: BacklogOptions = {}): Backlog {
  const { newsFor, toldAbout, nothingReady, reader, ...everyday } = openEveryday(options);
  return { ...everyday, ...bind(EXCHANGE, options) };
}
