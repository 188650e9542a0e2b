import type { AddInput, Status, Todo, UpdateInput } from "@pi-docket/domain";
import { klona } from "klona/json";
import { addTodos } from "./adding";
import { block, newsFor, opening, toldByOwnChanges } from "./briefing";
import { claimNext, nothingReady, releaseClaims } from "./claims";
import { type BacklogOptions, type Context, contextFor } from "./context";
import { editNotes, noteTodos, restoreTodos, stopTodos, updateTodos } from "./editing";
import { history } from "./history-query";
import { health, projects, renameProject, setProjectCap } from "./projects";
import { clear, type ClearOptions, hardPrune, previewHardPrune, prune, type PruneOptions } from "./pruning";
import { archiveOverview, detail, finished, get, list, redacted, search, twinsOf } from "./queries";
import { startUp, wake } from "./start-up";
import { undo } from "./undo";
import { config, configure, doctor, notices, setting, settings } from "./upkeep";
import { loadStore, saveStore } from "./whole-store";

const only = ([todo]: Todo[]) => todo as Todo;
const update = (context: Context, id: string, patch: UpdateInput): Todo =>
  only(updateTodos(context, [id], patch).todos);

const USE_CASES = {
  add: (context: Context, input: AddInput): Todo => only(addTodos(context, [{ ...input, id: undefined }])),
  update,
  start: (context: Context, id: string, { force = false } = {}): Todo =>
    update(context, id, { status: "in_progress", force }),
  complete: (context: Context, id: string, evidence?: string): Todo =>
    update(context, id, { status: "done", evidence }),
  park: (context: Context, id: string, until?: string): Todo => update(context, id, { status: "parked", until }),
  cancel: (context: Context, id: string): Todo => update(context, id, { status: "cancelled" }),
  note: (context: Context, id: string, text: string): Todo => only(noteTodos(context, [id], text).todos),
  restore: (context: Context, id: string): Todo => only(restoreTodos(context, [id]).todos),
  addMany: addTodos,
  updateMany: updateTodos,
  noteMany: noteTodos,
  stopMany: stopTodos,
  restoreMany: restoreTodos,
  editNotes,
  next: claimNext,
  nothingReady,
  release: releaseClaims,
  get,
  detail,
  list,
  finished,
  search,
  twinsOf,
  redacted,
  archiveOverview,
  history,
  undo,
  prune: (context: Context, options?: PruneOptions): Todo[] => redacted(context, prune(context, options)),
  clear: (context: Context, status?: Status, options?: ClearOptions): Todo[] =>
    redacted(context, clear(context, status, options)),
  previewHardPrune,
  hardPrune,
  startUp,
  wake,
  health,
  projects,
  renameProject,
  setProjectCap,
  block,
  opening,
  newsFor,
  toldByOwnChanges,
  config,
  settings,
  setting,
  configure,
  notices,
  doctor,
  /** The path of `todo.json`. */
  path: ({ store }: Context): string => store.path,
  /** A value that changes whenever the store may have. */
  revision: ({ store }: Context): string => store.revision(),
  /** Who this backlog acts for, and the time by its clock. */
  reader: ({ actor, clock }: Context) => ({ actor, now: clock() }),
};

type Bound<UseCase> = UseCase extends (context: Context, ...args: infer Args) => infer Result
  ? (...args: Args) => Result
  : never;
export type BoundAll<Table> = { [Name in keyof Table]: Bound<Table[Name]> };
type UseCases = typeof USE_CASES & { loadStore: typeof loadStore; saveStore: typeof saveStore };

/** Every use case, on one store and for one actor. Each is synchronous, and its result is the caller's own copy. */
export type Backlog = BoundAll<UseCases> & {
  /** For the use cases of other libs. */
  context(): Context;
  /** Runs synchronous calls of this backlog without blocking the event loop on the store's lock. `work` may run twice. */
  whenFree<Result>(work: () => Result, signal?: AbortSignal): Promise<Result>;
};

export function bind<Table extends object>(useCases: Table, options: BacklogOptions): BoundAll<Table> {
  const bound = Object.entries(useCases).map(([name, useCase]) => [
    name,
    (...args: unknown[]) => klona((useCase as (...all: unknown[]) => unknown)(contextFor(options), ...args)),
  ]);
  return Object.fromEntries(bound) as BoundAll<Table>;
}

export function openBacklog(options: BacklogOptions = {}): Backlog {
  return {
    ...bind(USE_CASES, options),
    context: () => contextFor(options),
    whenFree: (work, signal) => contextFor(options).store.whenFree(work, signal),
    loadStore: () => loadStore(contextFor(options)),
    saveStore: (copy, saveOptions) => saveStore(contextFor(options), copy, saveOptions),
  };
}
