export type SyncLib = typeof import("@pi-docket/sync");

/** Nothing of sync is loaded until a remote is named. */
export const loadSync = (): Promise<SyncLib> => import("@pi-docket/sync");
