// A claim from another machine has its time by that machine's clock. The store keeps it by this machine's.
import { HOUR, type Todo, withoutUnused } from "@pi-docket/domain";
import { isTombstone, type Item } from "./format";

interface Arrival {
  /** The todo before the merge, as it is stored and as `withSyncedClaim` gives it. */
  stored?: Todo;
  synced?: Todo;
  /** The last sync before this one. */
  syncedAt?: string;
  now: Date;
}

/** Clocks that differ by less than this are taken to agree. */
const TOLERANCE_MS = HOUR / 4;

/**
 * The stored todo with its claim as the branch would have it. The same claim may have another time here, and in a
 * copy of the claim's own store it names no machine. Neither is an edit.
 */
export function withSyncedClaim(stored: Todo | undefined, synced: Item | undefined): Todo | undefined {
  if (!stored || isTombstone(synced) || !synced?.ownerMachine || !synced.claimedAt) return stored;
  const { owner, ownerMachine, claimedAt } = synced;
  const hasSameTime = stored.claimedAt === claimedAt;
  if (stored.owner === owner) {
    const isSameClaim = stored.ownerMachine ? stored.ownerMachine === ownerMachine : hasSameTime;
    return isSameClaim ? { ...stored, ownerMachine, claimedAt } : stored;
  }
  // An edit by hand that changes the owner leaves the rest of the old claim behind.
  const hasLeftovers = stored.ownerMachine === ownerMachine && (hasSameTime || stored.owner === undefined);
  if (!hasLeftovers) return stored;
  return withoutUnused({ ...stored, ownerMachine: undefined, ownerName: undefined, claimedAt: stored.updatedAt });
}

/** A sign of life that has just arrived was pushed after the last sync, and before now, whatever its clock said. */
function arrivalTime(claimedAt: string, { syncedAt, now }: Arrival): string {
  const time = Date.parse(claimedAt);
  if (time > now.getTime() + TOLERANCE_MS) return now.toISOString();
  return syncedAt && time < Date.parse(syncedAt) - TOLERANCE_MS ? syncedAt : claimedAt;
}

/** The merged todo as it is to be stored. Another machine's claim is timed once, when it arrives or is renewed. */
export function withLocalClaimTime(merged: Item | undefined, arrival: Arrival): Item | undefined {
  if (isTombstone(merged) || !merged?.ownerMachine || !merged.claimedAt) return merged;
  const known = merged.claimedAt === arrival.synced?.claimedAt ? arrival.stored?.claimedAt : undefined;
  return { ...merged, claimedAt: known ?? arrivalTime(merged.claimedAt, arrival) };
}
