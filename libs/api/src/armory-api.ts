// armory-todo's functions, with its names and signatures, on the store in `TODO_DIR`.
import { armoryBlock, type ListFilter, openBacklog, type SaveStoreOptions, type Store } from "@pi-docket/backlog";
import { type AddInput, LIBRARY, type Project, type Status, type Todo, type UpdateInput } from "@pi-docket/domain";
import { withPresence } from "@pi-docket/sessions";

const backlog = /* @__PURE__ */ openBacklog(/* @__PURE__ */ withPresence({ actor: LIBRARY }));

export const addTodo = (input: AddInput): Todo => backlog.add(input);
/** One page, of 20 by default. */
export const listTodos = (filter?: ListFilter): Todo[] => backlog.list(filter).todos;
/** Finds archived todos too. Throws when there is none. */
export const getTodo = (id: string): Todo => backlog.get(id);
export const updateTodo = (id: string, patch: UpdateInput): Todo => backlog.update(id, patch);
export const completeTodo = (id: string): Todo => backlog.complete(id);
export const parkTodo = (id: string): Todo => backlog.park(id);
/** Cancels the todo. */
export const deleteTodo = (id: string): Todo => backlog.cancel(id);
/** Archives every todo with the status, `done` by default, and returns how many. */
export const clearTodos = (status?: Status): number => backlog.clear(status).length;
export const loadStore = (): Store => backlog.loadStore();
/** Throws, rather than erase another writer's work, when the copy is stale. */
export const saveStore = (store: Store, options?: SaveStoreOptions): void => backlog.saveStore(store, options);
/** Above `max` active todos, by default `health.activeMaxOpen`, the block is a summary. */
export const renderOpenBlock = (max?: number): string => armoryBlock(backlog.context(), max);
export const getStorePath = (): string => backlog.path();
/** `null` lifts the cap. */
export const setProjectMaxOpen = (project: string, maxOpen: number | null): Project =>
  backlog.setProjectCap(project, maxOpen);
