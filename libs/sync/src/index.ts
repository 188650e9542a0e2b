export { addressText, readAddress } from "./address";
export { isSyncWaiting, SessionSync, syncInBackground } from "./automatic";
export { type Claim, type Claimed, claimEverywhere } from "./claims";
export type { SyncOptions } from "./connection";
export { HISTORY_REMAINS } from "./round";
export { initSync, previewShare, type RemoteInput, share, type SharePreview, type Stopped } from "./setup";
export { stopSharing, stopSync } from "./setup";
export { knownStatus, type RemoteStatus, takeNews } from "./status";
export { type RemoteSynced, sync, type Synced, type SyncStatus, syncStatus } from "./syncing";
