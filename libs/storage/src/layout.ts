// Docket writes two-space JSON with the list last. A line break never occurs inside a JSON string, so in such a
// file the indentation alone tells where a record starts and ends, and a write can reuse all the other bytes.
import type { Collection, Edit, Header } from "./collections";
import type { Needle } from "./rows";

type Shape = Pick<Collection<unknown>, "listKey" | "keyField">;

const RECORD_START = "\n    {";
const RECORD_END = "\n    }";
const FULL_TAIL = Buffer.from("\n  ]\n}\n");
const EMPTY_TAIL = Buffer.from("]\n}\n");
const COMMA = Buffer.from(",");

export const serialize = ({ listKey }: Shape, header: Partial<Header>, records: readonly unknown[]): Buffer =>
  Buffer.from(`${JSON.stringify({ ...header, [listKey]: records }, null, 2)}\n`);

const recordBytes = (records: unknown[]) =>
  Buffer.from(JSON.stringify([records], null, 2).slice("[\n  [".length, -"\n  ]\n]".length));

function listStart({ listKey }: Shape, bytes: Buffer): number {
  const opening = `\n  "${listKey}": [`;
  return bytes.indexOf(opening) + opening.length;
}

function spanOf(shape: Shape, bytes: Buffer, key: string) {
  const at = bytes.indexOf(`\n      "${shape.keyField}": ${JSON.stringify(key)}`, listStart(shape, bytes));
  if (at < 0) return undefined;
  return { start: bytes.lastIndexOf(RECORD_START, at), end: bytes.indexOf(RECORD_END, at) + RECORD_END.length };
}

/** The JSON of the document with an empty list. */
export const headerText = (shape: Shape, bytes: Buffer): string =>
  `${bytes.toString("utf8", 0, listStart(shape, bytes))}]}`;

export function recordText(shape: Shape, bytes: Buffer, key: string): string | undefined {
  const span = spanOf(shape, bytes, key);
  return span && bytes.toString("utf8", span.start, span.end);
}

/** A function that gives where `text` next occurs, or -1. */
function finderOf(bytes: Buffer, text: Needle): (from: number) => number {
  if (typeof text === "string") {
    const needle = JSON.stringify(text).slice(1, -1);
    return (from) => bytes.indexOf(needle, from);
  }
  const latin1 = bytes.toString("latin1");
  return (from) => {
    text.lastIndex = from;
    return text.exec(latin1)?.index ?? -1;
  };
}

/** The JSON of each record in which `text` occurs, or nothing if it occurs in more than `max` places. */
export function recordTextsWith(shape: Shape, bytes: Buffer, text: Needle, max: number): string[] | undefined {
  const find = finderOf(bytes, text);
  const found: string[] = [];
  for (let at = find(listStart(shape, bytes)), hits = 1; at >= 0; hits++) {
    if (hits > max) return undefined;
    const start = bytes.lastIndexOf(RECORD_START, at);
    const end = bytes.indexOf(RECORD_END, start) + RECORD_END.length;
    if (start >= listStart(shape, bytes) && at < end) found.push(bytes.toString("utf8", start, end));
    at = find(Math.max(at + 1, end));
  }
  return found;
}

/** The bytes that `serialize` would give after the edits, or nothing if an edited record cannot be found. */
export function splice(
  shape: Shape,
  bytes: Buffer,
  header: Header,
  edits: readonly Edit<unknown>[],
): Buffer | undefined {
  const spans = edits
    .filter(({ before }) => before)
    .map(({ key, after }) => ({ start: -1, end: -1, ...spanOf(shape, bytes, key), after }));
  if (spans.some(({ start }) => start < 0)) return undefined;

  const runs: Buffer[] = [];
  let cursor = listStart(shape, bytes);
  function keepUpTo(end: number): void {
    if (end > cursor) runs.push(bytes.subarray(cursor, end));
  }
  for (const { start, end, after } of spans.sort((a, b) => a.start - b.start)) {
    keepUpTo(start - COMMA.length);
    if (after) runs.push(recordBytes([after]));
    cursor = end + COMMA.length;
  }
  keepUpTo(bytes.length - FULL_TAIL.length);
  const added = edits.filter(({ before }) => !before).map(({ after }) => after);
  if (added.length) runs.push(recordBytes(added));

  const head = serialize(shape, header, []).subarray(0, -EMPTY_TAIL.length);
  return Buffer.concat([head, ...runs.flatMap((run) => [COMMA, run]).slice(1), runs.length ? FULL_TAIL : EMPTY_TAIL]);
}
