import { diff3Merge, diffComm } from "node-diff3";

/** A diff costs the square of this. Longer notes keep every line too, but not always in its place. */
const MAX_DIFFED = 2000;

/** The lines, except that a dated note stays in one piece with its indented lines. */
function passagesOf(notes: string): string[] {
  const passages: string[] = [];
  for (const line of notes ? notes.split("\n") : []) {
    const continuesNote = line.startsWith("  ") && /^\[\d{4}-/.test(passages.at(-1)?.slice(0, 6) ?? "");
    passages.push(continuesNote ? `${passages.pop()}\n${line}` : line);
  }
  return passages;
}

function counts(passages: readonly string[]): Map<string, number> {
  const found = new Map<string, number>();
  for (const passage of passages) found.set(passage, (found.get(passage) ?? 0) + 1);
  return found;
}

function interleave(base: string[], local: string[], remote: string[]): string[] {
  if (Math.max(base.length, local.length, remote.length) > MAX_DIFFED) return [...remote, ...local];
  return diff3Merge(remote, base, local).flatMap((region) => {
    if (region.ok) return region.ok;
    const runs = diffComm(region.conflict.a, region.conflict.b);
    return runs.flatMap((run) => run.common ?? [...run.buffer1, ...run.buffer2]);
  });
}

/** Keeps what either side wrote, once, and leaves out what either side removed. */
export function mergeNotes(baseNotes: string, localNotes: string, remoteNotes: string): string {
  const base = passagesOf(baseNotes);
  const local = passagesOf(localNotes);
  const remote = passagesOf(remoteNotes);
  const inBase = counts(base);
  const sides = [counts(local), counts(remote)];
  const kept = new Map<string, number>();

  function isDue(passage: string): boolean {
    // Blank lines and rules shape the text, and may repeat.
    if (!/[\p{L}\p{N}]/u.test(passage)) return true;
    const before = inBase.get(passage) ?? 0;
    const changes = sides.map((side) => (side.get(passage) ?? 0) - before);
    const due = before + Math.max(0, ...changes) + Math.min(0, ...changes);
    kept.set(passage, (kept.get(passage) ?? 0) + 1);
    return (kept.get(passage) ?? 0) <= due;
  }
  return interleave(base, local, remote).filter(isDue).join("\n").trimEnd();
}
