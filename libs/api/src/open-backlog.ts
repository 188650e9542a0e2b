import {
  type Backlog as Core,
  type BacklogOptions,
  bind,
  type BoundAll,
  openBacklog as openCore,
} from "@pi-docket/backlog";
import { exportFile, exportTodos, importFile, importTodos } from "@pi-docket/exchange";
import { agentsAtWork, withPresence } from "@pi-docket/sessions";
import { syncOperations } from "./sync";

const FEATURES = { exportTodos, exportFile, importTodos, importFile, agents: agentsAtWork };

/** What only Docket's own tools and commands need, and what may change with them. */
type Internal = "opening" | "newsFor" | "toldByOwnChanges" | "redacted" | "nothingReady" | "reader" | "context";

/** Every use case, on one store and for one actor. */
export type Backlog = Omit<Core, Internal> & BoundAll<typeof FEATURES> & ReturnType<typeof syncOperations>;

export function openBacklog(options: BacklogOptions = {}): Backlog {
  const full = withPresence(options);
  const { opening, newsFor, toldByOwnChanges, redacted, nothingReady, reader, context, ...stable } = openCore(full);
  return { ...stable, ...bind(FEATURES, full), ...syncOperations(stable, context) };
}
