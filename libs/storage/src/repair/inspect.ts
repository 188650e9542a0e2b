import { constants } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { isObject, quoted, TodoError, toUtc } from "@pi-docket/domain";
import type { Collection, Header } from "../collections";
import { decodeDamaged, decodeText, parseJson } from "../decode";
import type { FileContent } from "../files";
import { salvage } from "./salvage";

/** A file that is not whole, and changed this recently, may be one that a program is in the middle of writing. */
const WRITING_MS = 60_000;

/** What a file holds, when someone other than Docket may have written it. */
export interface Inspection<Item> {
  header: Header;
  byKey: Map<string, Item>;
  malformed: unknown[];
  malformedKeys: Set<unknown>;
  /** When the file was written, in milliseconds. */
  modified: number;
  /** Why the file is not a document. The records are then those that could be saved from it. */
  damage?: string;
  isOldVersion: boolean;
}

interface Parsed {
  header: Record<string, unknown>;
  records: unknown[];
  damage?: string;
}

function parseDocument(bytes: Buffer, listKey: string, path: string): Parsed {
  if (bytes.length > constants.MAX_STRING_LENGTH) throw new TodoError("LIMIT", `${path} is too large to read.`);
  const text = decodeDamaged(bytes);
  let document: unknown;
  try {
    document = parseJson(text);
  } catch (error) {
    const { version, fragments } = salvage(text, listKey);
    const records = fragments
      .filter(({ isIntact, start, end }) => isIntact && !text.slice(start, end).includes("\ufffd"))
      .map(({ value }) => value);
    return { header: { version }, records, damage: (error as Error).message };
  }
  // A sound document in another encoding is not damaged, and reading it would garble its letters.
  if (text.includes("\ufffd")) decodeText(bytes, path);
  if (Array.isArray(document)) return { header: {}, records: document };
  const { [listKey]: records, ...header } = isObject(document) ? document : {};
  return Array.isArray(records) ? { header, records } : { header, records: [], damage: `it has no "${listKey}" list` };
}

/** Checks every record. Throws, naming the file, only for a newer version, an unknown encoding or too great a size. */
export function inspect<Item>(collection: Collection<Item>, path: string, file?: FileContent): Inspection<Item> {
  const { header, records, damage }: Parsed = file
    ? parseDocument(file.bytes, collection.listKey, path)
    : { header: {}, records: [] };
  const version = Number(header.version ?? collection.version);
  if (version > collection.version) {
    throw new TodoError(
      "VERSION",
      `${path} is version ${quoted(header.version)}, and this Docket reads up to ${collection.version}. Upgrade Docket.`,
    );
  }

  const modified = (file?.modified ?? new Date(0)).toISOString();
  const byKey = new Map<string, Item>();
  const malformed: unknown[] = [];
  for (const stored of records) {
    let record = collection.read(stored, modified);
    const twin = record && byKey.get(collection.keyOf(record));
    if (record && twin && !isDeepStrictEqual(record, twin)) record = collection.rekey?.(record);
    if (record) byKey.set(collection.keyOf(record), record);
    else malformed.push(stored);
  }
  return {
    header: { ...header, version: collection.version, updatedAt: toUtc(header.updatedAt) ?? modified },
    byKey,
    malformed,
    malformedKeys: new Set(malformed.filter(isObject).map((record) => record[collection.keyField])),
    modified: Date.parse(modified),
    damage,
    isOldVersion: version < collection.version,
  };
}

export const isBeingWritten = ({ damage, modified }: Inspection<unknown>): boolean =>
  damage !== undefined && Math.abs(Date.now() - modified) < WRITING_MS;
