import { type ArchiveSummary, closedTime, hashText, isObject, type Todo } from "@pi-docket/domain";
import type { Edit } from "./collections";
import { tryParse } from "./decode";

type ProjectCount = ArchiveSummary["projects"][number];
const WIDTH = Float64Array.BYTES_PER_ELEMENT;

const isProjectCount = (count: unknown): count is ProjectCount =>
  isObject(count) && typeof count.name === "string" && [count.total, count.done].every(Number.isSafeInteger);

/** How many of the sorted values are below `value`. */
function countBelow(sorted: Float64Array, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Copies the runs between the changes, so that one change does not cost a sort of everything. */
function edited(sorted: Float64Array, removed: number[], added: number[]): Float64Array {
  const next = new Float64Array(sorted.length + added.length - removed.length);
  const leaving = Float64Array.from(removed).sort();
  let read = 0;
  let written = 0;
  let left = 0;
  const copyBelow = (value: number) => {
    const end = countBelow(sorted, value);
    if (end <= read) return;
    next.set(sorted.subarray(read, end), written);
    written += end - read;
    read = end;
  };
  for (const value of [...Float64Array.from(added).sort(), Infinity]) {
    while (left < leaving.length && (leaving[left] as number) <= value) {
      copyBelow(leaving[left] as number);
      left++;
      read++;
    }
    copyBelow(value);
    if (value === Infinity) break;
    next[written] = value;
    written++;
  }
  return next;
}

/** A summary of the archive, 16 bytes a todo, that can always be derived from it again. */
export class ArchiveIndex implements ArchiveSummary {
  private constructor(
    readonly projects: readonly ProjectCount[],
    /** Sorted, in milliseconds. */
    readonly closedTimes: Float64Array,
    private readonly idHashes: Float64Array,
  ) {}

  static of(todos: readonly Todo[]): ArchiveIndex {
    return new ArchiveIndex([], new Float64Array(), new Float64Array()).replacing([], todos);
  }

  /** The saved index, if it is whole and describes the archive that has `stamp`. */
  static decode(bytes: Buffer, stamp: string): ArchiveIndex | undefined {
    const start = bytes.indexOf("\n") + 1;
    const head = tryParse(bytes.toString("utf8", 0, start));
    if (!isObject(head) || head.stamp !== stamp || !Array.isArray(head.projects)) return undefined;
    const projects = head.projects.filter(isProjectCount);
    const total = projects.reduce((sum, count) => sum + count.total, 0);
    if (total !== head.total || bytes.length !== start + 2 * total * WIDTH) return undefined;
    const numbers = new Float64Array(2 * total);
    bytes.copy(new Uint8Array(numbers.buffer), 0, start);
    return new ArchiveIndex(projects, numbers.subarray(0, total), numbers.subarray(total));
  }

  /** A line of JSON, then the two arrays. */
  encode(stamp: string): Buffer {
    const arrays = [this.closedTimes, this.idHashes].map((array) =>
      Buffer.from(array.buffer, array.byteOffset, array.byteLength),
    );
    return Buffer.concat([
      Buffer.from(`${JSON.stringify({ stamp, total: this.total, projects: this.projects })}\n`),
      ...arrays,
    ]);
  }

  get total(): number {
    return this.closedTimes.length;
  }

  closedBefore(time: number): number {
    return countBelow(this.closedTimes, time);
  }

  /** False means that the archive certainly lacks the id. */
  mayHave(id: string): boolean {
    const hash = hashText(id);
    return this.idHashes[countBelow(this.idHashes, hash)] === hash;
  }

  with(edits: readonly Edit<Todo>[]): ArchiveIndex {
    return this.replacing(
      edits.flatMap(({ before }) => before ?? []),
      edits.flatMap(({ after }) => after ?? []),
    );
  }

  private replacing(removed: readonly Todo[], added: readonly Todo[]): ArchiveIndex {
    const projects = new Map(this.projects.map((count) => [count.name, count]));
    const tally = ({ project: name, status }: Todo, step: number) => {
      const { total = 0, done = 0 } = projects.get(name) ?? {};
      projects.set(name, { name, total: total + step, done: done + (status === "done" ? step : 0) });
    };
    for (const todo of removed) tally(todo, -1);
    for (const todo of added) tally(todo, 1);
    const column = (sorted: Float64Array, valueOf: (todo: Todo) => number) =>
      edited(sorted, removed.map(valueOf), added.map(valueOf));
    return new ArchiveIndex(
      [...projects.values()].filter(({ total }) => total > 0).sort((a, b) => (a.name < b.name ? -1 : 1)),
      column(this.closedTimes, (todo) => Date.parse(closedTime(todo)) || 0),
      column(this.idHashes, ({ id }) => hashText(id)),
    );
  }
}
