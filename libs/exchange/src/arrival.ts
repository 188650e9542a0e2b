import { listSome, plural, type Project, type Todo } from "@pi-docket/domain";

export type Fields = Record<string, unknown>;

/** A todo on its way in. Its `id` is the one that it gets unless another todo holds it. */
export interface Arrival {
  todo: Todo & { origin?: string };
  /** Stands for `blockedBy` in another tool's record. */
  blockerOrigins?: string[];
  /** Left out when the file does not say. */
  isArchived?: boolean;
  /** Whether a stored todo with this id is this todo, though its title and age may differ. */
  idIsProof?: boolean;
}

/** What a file holds, in any format. */
export interface Batch {
  arrivals: Arrival[];
  projects?: Project[];
}

/** What every reader is given. */
export interface Reading {
  now: string;
  /** The project that was asked for, for todos that name none. */
  project?: string;
  /** The current project, for formats whose files belong to one repository. */
  currentProject?: string;
  warnings: Warnings;
}

/** What did not carry over as it was: one line for each kind, however many records it concerns. */
export class Warnings {
  private readonly kinds = new Map<string, Set<string>>();

  add(kind: string, subject: string): void {
    this.kinds.set(kind, (this.kinds.get(kind) ?? new Set<string>()).add(subject));
  }

  count(kind: string, count: number, noun: string): void {
    if (count > 0) this.add(kind, plural(count, noun));
  }

  lines(): string[] {
    return [...this.kinds].map(([kind, subjects]) => `${kind}: ${listSome([...subjects], 10)}.`);
  }
}
