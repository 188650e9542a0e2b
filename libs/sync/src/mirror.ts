// Docket's own bare repository for one remote. It holds the branch's latest commits, and can always be fetched again.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { oneLine, TodoError, withoutCredentials } from "@pi-docket/domain";
import { attempt, createFolder } from "@pi-docket/storage";
import type { Address } from "./address";
import { type GitOptions, type GitResult, runGit } from "./git";

const FETCHED = "refs/docket/fetched";
const WRITTEN = "refs/docket/written";
const LOCKS = [FETCHED, WRITTEN, "shallow", "packed-refs", "config", "HEAD"].map((name) => `${name}.lock`);

const PROGRESS = /^(remote: )?(\w+ (objects|deltas):|Total \d|Delta compression|To |From |hint:|error: failed to push)/;
const STOCK_ADVICE = /^(Please make sure you have|and the repository exists)/;
const WANTS_SIGN_IN = /could not read (Username|Password)|Authentication failed|Permission denied \(/;
const UNKNOWN_HOST = /Host key verification failed/;
const OTHER_HASH = /mismatched algorithms|does not support this repository's hash algorithm/;

/** The mirror itself cannot be used. */
export class MirrorError extends TodoError {}

export interface StoredFile {
  oid: string;
  size: number;
}

export interface NewCommit {
  parent?: string;
  /** Whether the commit has its parent's files, but no history. */
  isRoot: boolean;
  /** `Name <email>` */
  author: string;
  at: Date;
  message: string;
  files: ReadonlyMap<string, string>;
}

/** Git's own words, on one line and without its progress. */
function causeOf({ stderr }: GitResult): string {
  const lines = stderr
    .split(/[\r\n]+/)
    .filter((line) => line.trim() && !PROGRESS.test(line) && !STOCK_ADVICE.test(line));
  const words = lines.slice(0, 3).map((line) => line.trim().replace(/^(?:fatal|error): (.*?)\.?$/, "$1."));
  const cause = oneLine(withoutCredentials(words.join(" ")), 400).replace(/\.?$/, ".");
  if (UNKNOWN_HOST.test(stderr)) return `${cause} Run git ls-remote on the URL once, to check the host's key.`;
  if (!WANTS_SIGN_IN.test(stderr)) return cause;
  return `${cause} Docket never asks for a password, and stores none: set up a credential helper or an ssh agent, until git ls-remote works without asking.`;
}

const dataOf = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;

export class Mirror {
  /** Set once the remote has turned out to use another hash than the mirror does. */
  private objectFormat?: string;

  constructor(
    private readonly dir: string,
    private readonly address: Address,
    private readonly options: GitOptions,
  ) {}

  /** Creates it, or clears the lock files of a git that was killed. The caller must hold the sync lock. */
  async open(): Promise<void> {
    for (const name of LOCKS) this.remove(name);
    if (existsSync(join(this.dir, "objects", "info"))) return;
    createFolder(this.dir);
    const format = this.objectFormat ? [`--object-format=${this.objectFormat}`] : [];
    await this.local(["init", "--bare", "--quiet", "--template=", ...format]);
  }

  remove(name = ""): void {
    attempt("remove", this.dir, () => rmSync(join(this.dir, name), { recursive: true, force: true }));
  }

  /** The branch's latest commit, or nothing when the remote has no such branch. */
  async fetch(): Promise<string | undefined> {
    const { url, branch } = this.address;
    const flags = ["--depth=1", "--progress", "--no-tags", "--no-recurse-submodules"];
    const result = await this.remote(["fetch", ...flags, "--", url, `+refs/heads/${branch}:${FETCHED}`]);
    if (result.ok) return /^\w+/.exec(readFileSync(join(this.dir, "FETCH_HEAD"), "utf8"))?.[0];
    if (/couldn't find remote ref/i.test(result.stderr)) return undefined;
    const isDamaged = /is corrupt|object file .* is empty|bad object|unresolved deltas/.test(result.stderr);
    throw new (isDamaged ? MirrorError : TodoError)("SYNC", causeOf(result));
  }

  /** Moves the branch to `commit`, but only from `expected`. Returns why the remote would not, if it would not. */
  async push(commit: string, expected = ""): Promise<string | undefined> {
    const ref = `refs/heads/${this.address.branch}`;
    const flags = ["--porcelain", "--progress", "--no-signed", "--no-follow-tags", "--recurse-submodules=no"];
    const lease = `--force-with-lease=${ref}:${expected}`;
    const result = await this.remote(["push", ...flags, lease, "--", this.address.url, `${commit}:${ref}`]);
    if (result.ok) return undefined;
    const verdict = /^!\t.*\t(.*)$/m.exec(result.stdout.toString())?.[1] ?? "";
    return causeOf({ ...result, stderr: `${verdict}\n${result.stderr}` });
  }

  /** The commit's plain files at `places`, by path. It descends no further, so nested trees cost nothing. */
  async list(commit: string, places: readonly string[]): Promise<Map<string, StoredFile>> {
    const listing = await this.local(["ls-tree", "-l", "-z", commit, "--", ...places]);
    const rows = listing.toString().matchAll(/(?<=^|\0)100\d+ blob (\w+) +(\w+)\t([^\0]*)/g);
    return new Map([...rows].map(([, oid = "", size, path = ""]) => [path, { oid, size: Number(size) }]));
  }

  /** The content of each file, by its object id. */
  async read(files: readonly StoredFile[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    if (files.length === 0) return contents;
    const output = await this.local(["cat-file", "--batch"], files.map(({ oid }) => `${oid}\n`).join(""));
    let position = 0;
    for (const { oid, size } of files) {
      const header = `${oid} blob ${size}\n`;
      const start = position + header.length;
      if (output.toString("latin1", position, start) !== header) throw this.damaged(`${oid} is missing.`);
      contents.set(oid, output.subarray(start, start + size));
      position = start + size + 1;
    }
    return contents;
  }

  async commit({ parent, isRoot, author, at, message, files }: NewCommit): Promise<string> {
    const seconds = Math.floor(at.getTime() / 1000);
    const stream = [`commit ${WRITTEN}\nmark :1\ncommitter ${author} ${seconds} +0000\n${dataOf(message)}`];
    if (parent && isRoot) stream.push(`M 040000 ${await this.line(["rev-parse", `${parent}^{tree}`])} ""\n`);
    else if (parent) stream.push(`from ${parent}\n`);
    for (const [path, text] of files) stream.push(`M 100644 inline ${path}\n${dataOf(text)}`);
    stream.push("\nget-mark :1\ndone\n");
    return this.line(["fast-import", "--quiet", "--force", "--done"], stream.join(""));
  }

  /** Removes every object that `commit` does not hold itself, and with them all earlier text. */
  async keepOnly(commit: string): Promise<void> {
    attempt("write", this.dir, () => writeFileSync(join(this.dir, "shallow"), `${commit}\n`));
    await this.local(["update-ref", "--stdin"], `update ${FETCHED} ${commit}\ndelete ${WRITTEN}\n`);
    this.remove("logs");
    // A git that was killed can leave these, and no repack then removes their packs.
    const packs = join("objects", "pack");
    for (const name of readdirSync(join(this.dir, packs))) if (name.endsWith(".keep")) this.remove(join(packs, name));
    await this.local(["repack", "-a", "-d", "-q", "-n", "--no-write-bitmap-index"]);
    await this.local(["prune", "--expire=now"]);
  }

  /** Who the person is to git. */
  async author(): Promise<string> {
    const { stdout } = await runGit(this.dir, ["-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"]);
    return /^.*>/.exec(stdout.toString())?.[0] ?? "Docket <docket@localhost>";
  }

  private async remote(args: string[]): Promise<GitResult> {
    const result = await runGit(this.dir, args, { ...this.options, isRemote: true });
    if (result.ok || !OTHER_HASH.test(result.stderr)) return result;
    const present = await this.line(["rev-parse", "--show-object-format"]);
    this.objectFormat = present === "sha1" ? "sha256" : "sha1";
    throw this.damaged(causeOf(result));
  }

  private async local(args: string[], input?: string): Promise<Buffer> {
    const result = await runGit(this.dir, args, { input });
    if (!result.ok) throw this.damaged(causeOf(result));
    return result.stdout;
  }

  private async line(args: string[], input?: string): Promise<string> {
    return (await this.local(args, input)).toString().trim();
  }

  private damaged(cause: string): MirrorError {
    return new MirrorError("SYNC", `Git could not use ${this.dir}: ${cause}`);
  }
}
