import type { Project } from "@pi-docket/domain";

/** The registry entry with a new cap; `null` means none. */
export function withCap(entry: Project | undefined, name: string, maxOpen: number | null, now: Date): Project {
  const at = now.toISOString();
  return { ...(entry ?? { name, maxOpen, createdAt: at }), maxOpen, updatedAt: at };
}

/** The entry that stands for `name` after a rename. In a merge the target keeps its cap, or inherits one if it has none. */
export function renamedEntry(from: Project, into: Project | undefined, name: string, now: Date): Project {
  return withCap({ ...from, ...into, name }, name, into?.maxOpen ?? from.maxOpen, now);
}
