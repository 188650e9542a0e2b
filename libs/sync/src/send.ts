import { byteLength, groupBy, plural } from "@pi-docket/domain";
import { assertFits, sizesOf } from "./branch";
import type { Connection } from "./connection";
import { isTombstone, type Item, MANIFEST, type TodoFile, todoFileText, pathFor } from "./format";
import type { Outgoing } from "./receive";
import { lineFor } from "./route";
import { hashOf } from "./team-form";

/** From this many todos on, sending takes long enough to be announced. */
const LARGE_COUNT = 3000;
const EMPTY_FILE: TodoFile = { lines: new Map(), rejects: [] };

export const HISTORY_REMAINS =
  "The remote refused a rewritten history. The destroyed todos go from every machine, but their text remains in the branch's earlier commits. Allow force pushes to the branch, and sync again.";

/**
 * The number of a machine's next push. The time keeps it growing when the last one has been forgotten, and the random
 * part keeps two commits apart, even from two clones of one disk.
 */
const numberAfter = (last = 0) => Math.max(last, Date.now() * 1000) + 1 + Math.floor(Math.random() * 999);

function filesOf({ onto, items, route }: Outgoing, machine: string): Map<string, string> {
  const files = new Map<string, string>();
  for (const [path, group] of groupBy(items, ({ id }) => [pathFor(id)])) {
    const file = onto.todoFiles.get(path) ?? EMPTY_FILE;
    const firstHashOf = (item: Item) =>
      route.project === undefined || isTombstone(item)
        ? undefined
        : (file.lines.get(item.id)?.firstHash ?? hashOf(item));
    const lines = new Map(group.map((item) => [item.id, lineFor(item, route, machine, firstHashOf(item))]));
    files.set(path, todoFileText(file, lines));
  }
  return files;
}

/** Commits what the branch lacks, and pushes it. Returns the remote's refusal, if there is one. */
export async function send(connection: Connection, outgoing: Outgoing, isRoot: boolean): Promise<string | undefined> {
  const { mirror, reader, progress, machine, remote, context } = connection;
  const { onto, items } = outgoing;
  if (items.length >= LARGE_COUNT) connection.options.onProgress?.(`Sending ${plural(items.length, "todo")}…`);
  const number = numberAfter(progress.pushes[machine]);
  const pushes = { ...progress.pushes, [machine]: number };
  const files = filesOf(outgoing, machine).set(
    MANIFEST,
    `${JSON.stringify({ ...outgoing.manifest, pushes }, null, 2)}\n`,
  );
  const sizes = sizesOf(await reader.list(onto.commit));
  for (const [path, text] of files) sizes.set(path, byteLength(text));
  assertFits(sizes);

  const message = `Sync ${plural(items.length, "todo")} from ${machine}\n`;
  const { author } = remote;
  const commit = await mirror.commit({ parent: onto.commit, isRoot, author, at: context.clock(), message, files });
  const destroys = items.some(isTombstone);
  const next = {
    base: commit,
    cursor: progress.cursor,
    unsent: [],
    tombstones: [],
    mirrorHasDestroyed: progress.mirrorHasDestroyed || destroys,
    historyHasDestroyed: !isRoot && (progress.historyHasDestroyed || destroys),
  };
  connection.save({ pushes, commits: progress.commits + 1, sending: { number, next } });
  const refusal = await mirror.push(commit, onto.commit);
  if (refusal) return refusal;
  Object.assign(progress, next, { sending: undefined });
  connection.sent += items.length;
  if (destroys && !isRoot) progress.news.push(HISTORY_REMAINS);
  return undefined;
}
