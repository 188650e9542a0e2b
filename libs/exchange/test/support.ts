import { bind, openBacklog as openCore } from "@pi-docket/backlog";
import { exportFile, exportTodos, importFile, importTodos } from "../src";

/** A backlog that also imports and exports, as the library's does. */
export const openBacklog = (options) => ({
  ...openCore(options),
  ...bind({ exportFile, exportTodos, importFile, importTodos }, options),
});
