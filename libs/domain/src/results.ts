// What the use cases return. They are here so that the libs that turn them into text need no store.
import type { Todo } from "./schemas";
import type { Progress } from "./tree";
import type { Status } from "./vocabulary";

/** What cannot be told from the records of some todos alone. */
export interface Annotations {
  /** For each blocked todo, the ids of the blockers that are still open. */
  blocked: Record<string, string[]>;
  /** For each part that waits, the nearest ancestor that is blocked or parked. */
  waiting: Record<string, string>;
  /** For each todo that has parts, how many of them are done. */
  progress: Record<string, Progress>;
  /** For each todo whose claim holds, its holder's name. */
  holders: Record<string, string>;
  /** The ids of those that are in the archive. */
  archived: string[];
}

export interface Page extends Annotations {
  todos: Todo[];
  /** On all pages together. */
  total: number;
  /** How many more match in other repositories. */
  elsewhere: number;
  page: number;
  limit: number;
  /** For each part, how many of its ancestors it is listed under. */
  depths: Record<string, number>;
  /** In a list that can be folded, the ids of those that have parts in it, whether or not these are shown. */
  foldable?: string[];
  /** The place on all pages together of the todo that `around` asked for, or of the folded one that hides it. */
  position?: number;
}

/** Where an agent works. */
export interface Workplace {
  agent?: string;
  branch?: string;
  /** The root of its worktree, or its folder outside a repository. */
  worktree: string;
}

/** Where a todo is or was last worked on, on this machine, and the steps of its plan. */
export interface WorkSoFar extends Workplace {
  steps: { id: string; title: string; status: Status; evidence?: string }[];
  /** Where others worked on it before, the latest first. */
  earlier: Workplace[];
}

export interface Detail extends Annotations {
  todo: Todo;
  /** Its blockers that are still live. */
  blockers: Todo[];
  /** The live todos that wait for it. */
  blocks: Todo[];
  parent?: Todo;
  /** Its live parts. */
  parts: Todo[];
  work?: WorkSoFar;
}

export interface Changed {
  /** The todos that were named. */
  todos: Todo[];
  /** Those, and then the parts and parents that were taken along, before and after. */
  changes: TodoChange[];
  /** The todos that this change made ready. */
  ready: Todo[];
  /** For each todo that was taken out of someone else's hands, their name. */
  takenFrom?: Record<string, string>;
}

export interface Renamed {
  from: string;
  to: string;
  todos: number;
  /** Whether `to` already existed. */
  merged: boolean;
}

export interface TodoChange {
  id: string;
  before?: Todo;
  after?: Todo;
  movedTo?: "archive" | "live";
  /** In the result of an undo: the todo had been added, and is now out of the store rather than cancelled. */
  isTakenOut?: boolean;
}

/** One transaction, as history tells it. */
export interface Activity {
  seq: number;
  at: string;
  actor: string;
  /** A name for the actor that a person can read. */
  by?: string;
  op: string;
  automatic: boolean;
  /** How many todos a hard prune destroyed. */
  destroyed: number;
  todos: TodoChange[];
  /** The names of the registry entries that changed. */
  projects: string[];
}

export interface History {
  /** Newest first. */
  activity: Activity[];
  /** How many of the journal's transactions match, on all pages together. */
  total: number;
  /** How many more match in other repositories. */
  elsewhere: number;
}

/** What the `## Open TODOs` block is made from. */
export interface Digest extends Annotations {
  /** The number of active todos in the scope, parts included. */
  total: number;
  /** Those to show, the most important first. */
  todos: Todo[];
  /** How many more would be shown but for the cap. */
  more: number;
  /** How many active todos other repositories have. */
  elsewhere: number;
}

export interface ArchiveOverview {
  total: number;
  /** Todos with no project are under the empty name. */
  byProject: Record<string, number>;
  /** How many of the total are in other repositories, whose projects are not named. */
  elsewhere: number;
  /** By the local month in which they were closed, newest first. */
  byMonth: Record<string, number>;
  /** How many todos have ever been reaped. */
  reaped: number;
}

/** A todo's entry in a table by id. An id typed by hand may be a name such as `constructor`, which every object has. */
export const entryFor = <Value>(table: Record<string, Value>, { id }: Todo): Value | undefined =>
  Object.hasOwn(table, id) ? table[id] : undefined;

export const blockersIn = ({ blocked }: Annotations, todo: Todo): string[] => entryFor(blocked, todo) ?? [];

/** A file that todos were imported or carried from. */
export interface FilePlace {
  path: string;
  /** Tells the file from every other. It is the same in every clone and worktree of a repository. */
  key: string;
  /** Its path from the root of its repository, if it is in one. */
  inRepository?: string;
}
