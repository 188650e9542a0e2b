// Naming a remote, and giving it up.
import { archivedTodos, type Context, tieProject } from "@pi-docket/backlog";
import { explain, quoted, TodoError, withoutCredentials } from "@pi-docket/domain";
import { isLocalPath, withCap } from "@pi-docket/registry";
import type { Transaction } from "@pi-docket/storage";
import { type Address, addressText, keyOf, readAddress } from "./address";
import { Connection, type SyncOptions, withSyncLock } from "./connection";
import { type Remote, remotesFile } from "./files";
import { transact } from "./receive";
import { countUnsent } from "./round";
import { projectOn } from "./route";
import { knownStatus, type RemoteStatus, statusOf } from "./status";
import { remotesOf, runRounds, type Synced, syncWith } from "./syncing";

export interface RemoteInput {
  /** A git URL, or the path of a repository. */
  url: string;
  /** By default `docket`. */
  branch?: string;
}

export interface SharePreview extends Address {
  project: string;
  /** How many todos the project has, archived ones included. */
  todos: number;
}

export interface Stopped {
  stopped: RemoteStatus;
  /** The remotes that are still in use. */
  remotes: RemoteStatus[];
}

function saveRemotes({ store }: Context, remotes: Remote[]): void {
  if (remotes.length === 0) remotesFile(store).remove();
  else remotesFile(store).update((data) => Object.assign(data, { remotes }));
}

function markShared(tx: Transaction, key: string, project?: string): void {
  for (const { sharedOn, ...entry } of tx.projects.all()) if (sharedOn === key) tx.projects.put(entry);
  if (project === undefined) return;
  const entry = tx.projects.get(project) ?? withCap(undefined, project, null, tx.now);
  tx.projects.put({ ...entry, sharedOn: key });
}

/** A branch holds either the backlog or one project, and each of those is on one branch only. */
function assertFree(context: Context, key: string, project: string | undefined): void {
  const registry = context.store.read((view) => view.projects.all());
  for (const remote of remotesOf(context)) {
    const shared = projectOn(remote, registry);
    const holdsTheSame =
      remote.holds === "backlog" ? project === undefined : project !== undefined && shared === project;
    const hasLostItsProject = remote.holds === "project" && shared === undefined && project !== undefined;
    if (holdsTheSame === (remote.key === key) || hasLostItsProject) continue;
    const subject = remote.holds === "backlog" ? "The backlog" : `The project ${quoted(shared ?? "")}`;
    const text = `${subject} is already kept on ${addressText(remote)}.`;
    if (!holdsTheSame) throw new TodoError("SYNC", `${text} Name another branch with --branch.`);
    throw new TodoError("SYNC", `${text} To move it, stop that first.`, [
      project === undefined ? "sync" : "share",
      "off",
    ]);
  }
}

/** Looks at the branch first, so that a remote that cannot be used leaves nothing behind. */
async function join(context: Context, address: Address, project: string | undefined, options: SyncOptions) {
  const { store } = context;
  const key = keyOf(address);
  assertFree(context, key, project);
  const others = remotesOf(context).filter((remote) => remote.key !== key);
  const named = remotesOf(context).find((remote) => remote.key === key);
  const destroyedBefore = named ? named.destroyedBefore : [...store.read((view) => view.destroyedIds())];
  const holds = project === undefined ? "backlog" : "project";
  const remote: Remote = { ...address, key, holds, author: "", destroyedBefore };
  const connection = new Connection(context, remote, options);
  const { mirror, reader } = connection;
  try {
    if (!isLocalPath(address.url)) options.onProgress?.(`Fetching ${addressText(address)}…`);
    await connection.withMirror(async () => reader.read(await mirror.fetch()));
    remote.author = await mirror.author();
  } catch (error) {
    if (!connection.progress.base) mirror.remove();
    const code = error instanceof TodoError ? error.code : "SYNC";
    throw new TodoError(code, `Cannot use ${addressText(address)}. ${explain(error)} Nothing was changed.`);
  }
  // The person's own remote goes first, so that their machines share the project from the same state.
  const own = others.filter(({ holds }) => holds === "backlog");
  await runRounds(context, own, options);
  if (project !== undefined) await transact(context, { op: "share" }, (tx) => markShared(tx, key, project));
  saveRemotes(context, [...others, remote]);
  // It then tells them that the project is shared.
  return syncWith(context, [remote, ...own], options);
}

/** Keeps the whole backlog on a branch, and merges it with what is there. */
export async function initSync(context: Context, input: RemoteInput, options: SyncOptions = {}): Promise<Synced> {
  const address = readAddress(input.url, input.branch);
  return withSyncLock(context.store, options, () => join(context, address, undefined, options));
}

/** What `share` would send, and where: the current project, to its repository's origin unless `url` is given. */
export function previewShare(context: Context, input: Partial<RemoteInput> = {}): SharePreview {
  const { project, checkout } = context;
  if (!project) throw new TodoError("USAGE", "Run share inside the repository whose project is to be shared.");
  const url = input.url ?? checkout?.origin;
  if (url === undefined) throw new TodoError("USAGE", "This repository has no remote. Name one.", ["share", "URL"]);
  const address = readAddress(url, input.branch);
  assertFree(context, keyOf(address), project);
  const all = context.store.read((view) => [...view.live.all(), ...archivedTodos(view)]);
  return { ...address, project, todos: all.filter((todo) => todo.project === project).length };
}

/** Keeps a project on a branch for its team, and merges it with what is there. */
export async function share(context: Context, preview: SharePreview, options: SyncOptions = {}): Promise<Synced> {
  const address = readAddress(preview.url, preview.branch);
  if (!preview.project) throw new TodoError("USAGE", "Only a project can be shared.");
  await context.store.whenFree(() => tieProject(context), options.signal);
  return withSyncLock(context.store, options, () => join(context, address, preview.project, options));
}

function leave(context: Context, remote: Remote, options: SyncOptions): Promise<Stopped> {
  return withSyncLock(context.store, options, async () => {
    const connection = new Connection(context, remote, options);
    // This records the hard prunes that are unsent, for when the remote is named again.
    if (connection.progress.base) await countUnsent(connection).catch(() => undefined);
    connection.save();
    const stopped = statusOf(context, remote);
    saveRemotes(
      context,
      remotesOf(context).filter(({ key }) => key !== remote.key),
    );
    Object.assign(connection.progress, { news: [], error: undefined });
    connection.forgetBranch();
    await transact(context, { op: "share off" }, (tx) => markShared(tx, remote.key));
    return { stopped, remotes: knownStatus(context) };
  });
}

/** Stops syncing the backlog. Every todo stays here, and the branch stays as it is. */
export async function stopSync(context: Context, options: SyncOptions = {}): Promise<Stopped> {
  const remotes = remotesOf(context);
  const own = remotes.find(({ holds }) => holds === "backlog");
  if (own) return leave(context, own, options);
  if (remotes.length === 0) throw new TodoError("SYNC", "Sync is already off.");
  throw new TodoError("SYNC", "Only shared projects are synced. Stop each in its repository.", ["share", "off"]);
}

/** Stops sharing the current project, or the one with this name or URL. */
export async function stopSharing(context: Context, name?: string, options: SyncOptions = {}): Promise<Stopped> {
  const wanted = name ?? context.project;
  if (!wanted) throw new TodoError("USAGE", "Name the project, or run this in its repository.", ["sync", "status"]);
  const registry = context.store.read((view) => view.projects.all());
  const isWanted = (remote: Remote) => projectOn(remote, registry) === wanted || remote.url === wanted;
  const remote = remotesOf(context).find((remote) => remote.holds === "project" && isWanted(remote));
  if (remote) return leave(context, remote, options);
  // A kill in the middle of `share` can leave the mark alone.
  const mark = registry.find((entry) => entry.name === wanted)?.sharedOn;
  if (mark) await transact(context, { op: "share off" }, (tx) => markShared(tx, mark));
  throw new TodoError("SYNC", `${quoted(withoutCredentials(wanted))} is not shared.`, ["sync", "status"]);
}
