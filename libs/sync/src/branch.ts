// Reads commits of the branch, a few files at a time, and refuses those that Docket must not take in.
import { TodoError } from "@pi-docket/domain";
import {
  emptyManifest,
  isTodoFilePath,
  MANIFEST,
  type Manifest,
  MAX_BRANCH_BYTES,
  MAX_FILE_BYTES,
  type TodoFile,
  readManifest,
  readTodoFile,
} from "./format";
import type { Mirror, StoredFile } from "./mirror";

/** One commit, or with none an empty branch. */
export interface Snapshot {
  commit?: string;
  manifest: Manifest;
  /** Those that were asked for. */
  todoFiles: Map<string, TodoFile>;
}

type Listing = Map<string, StoredFile>;

export function assertFits(sizes: Iterable<readonly [path: string, size: number]>): void {
  let total = 0;
  for (const [path, size] of sizes) {
    if (size > MAX_FILE_BYTES) throw new TodoError("LIMIT", `${path} is over the limit of ${MAX_FILE_BYTES >> 20} MB.`);
    total += size;
  }
  if (total > MAX_BRANCH_BYTES) throw new TodoError("LIMIT", `It is over the limit of ${MAX_BRANCH_BYTES >> 20} MB.`);
}

export const sizesOf = (listing: Listing) => new Map([...listing].map(([path, { size }]) => [path, size]));

/** Remembers what it has read, so it should last for one round. */
export class BranchReader {
  private readonly listings = new Map<string, Listing>();
  private readonly texts = new Map<string, string>();
  private readonly todoFiles = new Map<string, TodoFile>();

  constructor(
    private readonly mirror: Mirror,
    private readonly holds: Manifest["holds"],
  ) {}

  /** Docket's own files in the commit. */
  async list(commit: string | undefined): Promise<Listing> {
    if (commit === undefined) return new Map();
    const known = this.listings.get(commit);
    if (known) return known;
    const all = await this.mirror.list(commit, [MANIFEST, "todos/"]);
    const listing = new Map([...all].filter(([path]) => path === MANIFEST || isTodoFilePath(path)));
    if (!listing.has(MANIFEST))
      throw new TodoError("SYNC", `It is not Docket's: it has no ${MANIFEST}. Name another branch with --branch.`);
    assertFits(sizesOf(listing));
    this.listings.set(commit, listing);
    return listing;
  }

  /** The paths of the files of todos in either commit: all of them, or only those that differ. */
  async paths(one: string | undefined, other: string | undefined, all: boolean): Promise<string[]> {
    const first = await this.list(one);
    const second = await this.list(other);
    const paths = [...new Set([...first.keys(), ...second.keys()])].filter(isTodoFilePath);
    return paths.filter((path) => all || first.get(path)?.oid !== second.get(path)?.oid);
  }

  async read(commit: string | undefined, paths: readonly string[] = []): Promise<Snapshot> {
    const listing = await this.list(commit);
    const files = [MANIFEST, ...paths].flatMap((path) => listing.get(path) ?? []);
    const contents = await this.mirror.read(files.filter(({ oid }) => !this.texts.has(oid)));
    for (const [oid, bytes] of contents) this.texts.set(oid, bytes.toString());

    const textOf = (path: string) => this.texts.get(listing.get(path)?.oid ?? "") ?? "";
    const manifest = commit ? readManifest(textOf(MANIFEST), this.holds) : emptyManifest(this.holds);
    const todoFiles = new Map<string, TodoFile>();
    for (const path of paths) {
      const key = `${path} ${listing.get(path)?.oid}`;
      const file = this.todoFiles.get(key) ?? readTodoFile(textOf(path), path, this.holds);
      this.todoFiles.set(key, file);
      todoFiles.set(path, file);
      // A session keeps answering while a large branch is read.
      if (file.lines.size > 100) await new Promise(setImmediate);
    }
    return { commit, manifest, todoFiles };
  }
}
