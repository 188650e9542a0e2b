import type { Project } from "@pi-docket/domain";

/** The registry entry with a new cap; `null` means none. */
export function withCap(entry: Project | undefined, name: string, maxOpen: number | null, now: Date): Project {
  const at = now.toISOString();
  return { ...(entry ?? { name, maxOpen, createdAt: at }), maxOpen, updatedAt: at };
}

/** The entry that stands for `name` after a rename. A merge has the repositories of both, and the target's cap if it has one. */
export function renamedEntry(from: Project, into: Project | undefined, name: string, now: Date): Project {
  const repositories = [...(into?.repositories ?? []), ...(from.repositories ?? [])];
  const merged = { ...from, ...into, name, ...(repositories.length > 0 && { repositories }) };
  return withCap(merged, name, into?.maxOpen ?? from.maxOpen, now);
}
