export { addressText, readAddress } from "./address";
export { SessionSync, startInBackground, syncInBackground } from "./automatic";
export { claimEverywhere } from "./claims";
export type { SyncOptions } from "./connection";
export { initSync, previewShare, share, stopSharing, stopSync } from "./setup";
export type { RemoteInput, SharePreview, Stopped } from "./setup";
export { type RemoteStatus, takeNews } from "./status";
export { sync, type Synced, type SyncStatus, syncStatus } from "./syncing";
export { remarkFor, statusText, stoppedText, syncedText } from "./text";
