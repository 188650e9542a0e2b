import { type FieldName, type FilePlace, listSome, plural, type Project, type Todo } from "@pi-docket/domain";

export type Fields = Record<string, unknown>;

/** A todo on its way in. Its `id`, and the ids that it refers to, hold unless other todos have them. */
export interface Arrival {
  todo: Todo & { origin?: string };
  /** Other ids under which it may already be stored. */
  formerIds?: string[];
  /** Whether a stored todo with this id is this todo, though its title and age may differ. */
  idIsProof?: boolean;
  /** Whether its origin starts with its project's name, because its key at the source counts only there. */
  isKnownByProject?: boolean;
  /** The file that tells it from others of its origin. Without one, it is any stored todo of that origin. */
  file?: FilePlace;
  /** The fields that the file speaks of. By default all. */
  stated?: readonly FieldName[];
  /** The blockers that hold it back at its source, whether or not they come along. */
  heldBy?: string[];
  /** Left out when the file does not say. */
  isArchived?: boolean;
  /** A checklist's own todo, which is added only together with a part. */
  isWrapper?: boolean;
}

/** What a file holds, in any format. */
export interface Batch {
  arrivals: Arrival[];
  projects?: Project[];
}

/** What every reader is given. */
export interface Reading {
  now: string;
  /** What messages call the input. */
  name: string;
  /** With the name that people know it by. */
  file?: FilePlace & { name: string };
  /** The project that was asked for, for todos that name none. */
  project?: string;
  /** The current project, for formats whose files belong to one repository. */
  currentProject?: string;
  /** Whether each item of a checklist waits for the one before. */
  ordered?: boolean;
  warnings: Warnings;
}

/** The project of a file that belongs to one repository. */
export const projectOfFile = ({ project, currentProject }: Reading): string => project ?? currentProject ?? "";

/** What did not carry over as it was: one line for each kind, however many records it concerns. */
export class Warnings {
  private readonly subjects = new Map<string, Set<string>>();
  private readonly counts = new Map<string, { count: number; noun: string }>();

  add(kind: string, subject: string): void {
    this.subjects.set(kind, (this.subjects.get(kind) ?? new Set<string>()).add(subject));
  }

  count(kind: string, count: number, noun: string): void {
    if (count > 0) this.counts.set(kind, { count: count + (this.counts.get(kind)?.count ?? 0), noun });
  }

  lines(): string[] {
    return [
      ...[...this.subjects].map(([kind, subjects]) => `${kind}: ${listSome([...subjects], 10)}.`),
      ...[...this.counts].map(([kind, { count, noun }]) => `${kind}: ${plural(count, noun)}.`),
    ];
  }
}
