import { explain, isBlank, isObject, quoted, TodoError } from "@pi-docket/domain";
import { parseJson } from "@pi-docket/storage";
import type { Batch, Fields, Reading } from "./arrival";
import { isDocketTodo, readJson } from "./docket-json";
import { EXPORT_TITLE } from "./docket-markdown";
import { readBacklogMd } from "./readers/backlog-md";
import { isTaskFile, parseTaskFile } from "./readers/backlog-md-files";
import { isBead, readBeads } from "./readers/beads";
import { readChecklist } from "./readers/checklist";
import { isGithubIssue, readGithub } from "./readers/github";
import { isTaskMasterFile, readTaskMaster } from "./readers/task-master";
import { isTask, readTaskwarrior } from "./readers/taskwarrior";

export const IMPORT_FORMATS = [
  "json",
  "markdown",
  "taskwarrior",
  "beads",
  "backlog.md",
  "taskmaster",
  "github",
] as const;
export type ImportFormat = (typeof IMPORT_FORMATS)[number];

export interface ReadBatch extends Batch {
  format: ImportFormat;
}

interface JsonFormat {
  /** Whether a record shows that the file is of this format. */
  claims(record: Fields): boolean;
  /** Every record has one of these. */
  titleKeys?: string[];
  read(records: Fields[], reading: Reading, header: Fields): Batch;
}

/** In the order in which they are tried. */
const JSON_FORMATS = {
  taskmaster: { claims: isTaskMasterFile, read: readTaskMaster },
  github: { claims: isGithubIssue, titleKeys: ["title"], read: readGithub },
  json: { claims: isDocketTodo, titleKeys: ["title", "text"], read: readJson },
  taskwarrior: { claims: isTask, titleKeys: ["description"], read: readTaskwarrior },
  beads: { claims: isBead, titleKeys: ["title", "_type"], read: readBeads },
} satisfies Partial<Record<ImportFormat, JsonFormat>>;

const MAX_DEPTH = 100;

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

function formatOf(records: Fields[]): keyof typeof JSON_FORMATS {
  const names = Object.keys(JSON_FORMATS) as (keyof typeof JSON_FORMATS)[];
  return names.find((name) => records.some(JSON_FORMATS[name].claims)) ?? "json";
}

/** Refusing the whole file is safer than filling the backlog with records that were misread. */
function assertUnderstood(records: Fields[], { titleKeys, claims }: JsonFormat, name: string): void {
  const index = records.findIndex((record) => !(titleKeys?.some((key) => key in record) ?? claims(record)));
  if (index < 0) return;
  const missing = titleKeys?.[0] ?? "tasks";
  throw new TodoError("INVALID", `Record ${index + 1} of ${name} has no "${missing}": ${quoted(records[index])}.`);
}

/** A task that is away from its folder is known by its id and its day, whatever its file is called. */
function readLoneTask(text: string, reading: Reading): ReadBatch {
  const task = { ...parseTaskFile(text, reading.name), folder: "tasks" as const, isWanted: true };
  return { ...readBacklogMd([task], undefined, { ...reading, file: undefined }), format: "backlog.md" };
}

function readMarkdown(text: string, reading: Reading): ReadBatch {
  const batch = readChecklist(text, reading);
  if (batch.arrivals.length > 0 || text.trim() === `# ${EXPORT_TITLE}`) return { ...batch, format: "markdown" };
  throw new TodoError("INVALID", `${reading.name} is not JSON, and has no checklist items such as "- [ ] Title".`);
}

/** Reads any format, which its content tells unless `asked` does. */
export function readBatch(input: string, asked: ImportFormat | undefined, reading: Reading): ReadBatch {
  const { name } = reading;
  const fenced = JSON_IN_A_FENCE.exec(input)?.[1];
  const text = fenced && !fenced.includes("\n```") ? fenced : input;
  if (!text.trim()) throw new TodoError("INVALID", `${name} is empty.`);
  if (asked === "backlog.md" || (!asked && isTaskFile(text))) return readLoneTask(text, reading);
  if (asked === "markdown" || (!asked && !JSON_START.test(text))) return readMarkdown(text, reading);
  const { records, header } = recordsIn(text, name);
  const format = asked ?? (header ? "json" : formatOf(records));
  assertUnderstood(records, JSON_FORMATS[format], name);
  return { ...JSON_FORMATS[format].read(records, reading, header ?? {}), format };
}
