import { explain, isBlank, isObject, quoted, TodoError } from "@pi-docket/domain";
import { parseJson } from "@pi-docket/storage";
import type { Batch, Fields, Reading } from "./arrival";
import { isBead, readBeads } from "./beads";
import { readChecklist } from "./checklist";
import { isDocketTodo, readJson } from "./docket-json";
import { EXPORT_TITLE } from "./docket-markdown";
import { isTask, readTaskwarrior } from "./taskwarrior";

export const IMPORT_FORMATS = ["json", "markdown", "taskwarrior", "beads"] as const;
export type ImportFormat = (typeof IMPORT_FORMATS)[number];

const MAX_DEPTH = 100;

const READERS = { json: readJson, taskwarrior: readTaskwarrior, beads: readBeads };

/** A checklist can start with a bracket too, but not with one of these. */
const JSON_START = /^\s*(?:\{|\/[/*]|\[\s*(?:[{"]|\/[/*]|\]\s*$|$))/;
/** A whole object on the first line that is no comment, and more after it. */
const JSON_LINES_START = /^\s*(?:\/\/.*[\r\n]\s*)*\{[^\r\n]*\}[ \t,]*[\r\n]\s*\S/;
/** As a file comes when it is copied from a chat. */
const JSON_IN_A_FENCE = /^\s*```\w*\s+(?=\{|\[\s*\{)([^]*)\n```\s*$/;

function parse(text: string, name: string, line?: number): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    const cause = line ? `${explain(error).replace(/ on line 1$/, "")} on line ${line}` : explain(error);
    throw new TodoError("INVALID", `${name} is not valid JSON: ${cause}.`);
  }
}

/** Taskwarrior before 2.5 ends each line with a comma. */
const parseLines = (text: string, name: string) =>
  text.split(/\r\n?|\n/).flatMap((line, index) => {
    const json = line.trim().replace(/,$/, "");
    return json && !json.startsWith("//") ? [parse(json, name, index + 1)] : [];
  });

const isDeeperThan = (value: unknown, levels: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1)));

function recordsIn(text: string, name: string): { records: Fields[]; header?: Fields } {
  const value = JSON_LINES_START.test(text) ? parseLines(text, name) : parse(text, name);
  if (isDeeperThan(value, MAX_DEPTH))
    throw new TodoError("LIMIT", `${name} is nested more than ${MAX_DEPTH} levels deep.`);
  const header = isObject(value) && "todos" in value ? value : undefined;
  const records = [header ? header.todos : value].flat().filter((record) => !isBlank(record));
  if (records.every(isObject)) return { records, header };
  const index = records.findIndex((record) => !isObject(record));
  throw new TodoError("INVALID", `Record ${index + 1} of ${name} is not a todo: ${quoted(records[index])}.`);
}

function formatOf(records: Fields[]): keyof typeof READERS {
  if (records.some(isDocketTodo)) return "json";
  return records.some(isTask) ? "taskwarrior" : records.some(isBead) ? "beads" : "json";
}

/** Refusing the whole file is safer than filling the backlog with records that were misread. */
function assertTitled(records: Fields[], format: keyof typeof READERS, name: string): void {
  const keys = { json: ["title", "text"], taskwarrior: ["description"], beads: ["title", "_type"] }[format];
  const index = records.findIndex((record) => !keys.some((key) => key in record));
  if (index >= 0)
    throw new TodoError("INVALID", `Record ${index + 1} of ${name} has no "${keys[0]}": ${quoted(records[index])}.`);
}

/** Reads any format, which its content tells unless `asked` does. */
export function readBatch(
  input: string,
  name: string,
  asked: ImportFormat | undefined,
  reading: Reading,
): Batch & { format: ImportFormat } {
  const fenced = JSON_IN_A_FENCE.exec(input)?.[1];
  const text = fenced && !fenced.includes("\n```") ? fenced : input;
  if (!text.trim()) throw new TodoError("INVALID", `${name} is empty.`);
  if (asked === "markdown" || (!asked && !JSON_START.test(text))) {
    const batch = readChecklist(text, reading);
    if (batch.arrivals.length || text.trim() === `# ${EXPORT_TITLE}`) return { ...batch, format: "markdown" };
    throw new TodoError("INVALID", `${name} is not JSON, and has no checklist items such as "- [ ] Title".`);
  }
  const { records, header } = recordsIn(text, name);
  const format = asked ?? (header ? "json" : formatOf(records));
  assertTitled(records, format, name);
  return { ...READERS[format](records, reading, header ?? {}), format };
}
