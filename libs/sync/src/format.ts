// What the branch holds: docket.json, and one line for each todo in up to 256 files.
import * as Type from "@sinclair/typebox";
import { Check } from "@sinclair/typebox/value";
import { byteLength, isObject, quoted, readTodo, type Todo, TodoError } from "@pi-docket/domain";
import { tryParse } from "@pi-docket/storage";

export const MANIFEST = "docket.json";
export const MAX_FILE_BYTES = 16 << 20;
export const MAX_BRANCH_BYTES = 256 << 20;
const MAX_LINE_BYTES = 1 << 20;
const MAX_DEPTH = 20;
const VERSION = 1;
const NO_TIME = new Date(0).toISOString();

const manifestSchema = () =>
  Type.Object({
    docket: Type.Literal(VERSION),
    holds: Type.Union([Type.Literal("backlog"), Type.Literal("project")]),
    /** For each machine, a number that grows with each of its pushes. */
    pushes: Type.Record(Type.String(), Type.Integer({ minimum: 0, maximum: 2 ** 52 })),
    /** For each repository, the name of its project. */
    projects: Type.Optional(Type.Record(Type.String(), Type.String())),
    /** For each machine, the projects that it sends through a shared remote instead. */
    shared: Type.Optional(Type.Record(Type.String(), Type.Array(Type.String()))),
  });

export type Manifest = Type.Static<ReturnType<typeof manifestSchema>>;

/** All that is left of a todo after a hard prune. The time tells it from a later todo with the same id. */
export interface Tombstone {
  id: string;
  createdAt: string;
  destroyed: true;
}

export type Item = Todo | Tombstone;

export const isTombstone = (item: Item | undefined): item is Tombstone => item !== undefined && !("title" in item);

export const tombstoneOf = ({ id, createdAt }: Item): Tombstone => ({ id, createdAt, destroyed: true });

export const isTodoFilePath = (path: string): boolean => /^todos\/[0-9a-f]{2}\.jsonl$/.test(path);

export function pathFor(id: string): string {
  const lowByte = process.getBuiltinModule("node:zlib").crc32(id) % 256;
  return `todos/${lowByte.toString(16).padStart(2, "0")}.jsonl`;
}

export const emptyManifest = (holds: Manifest["holds"]): Manifest => ({ docket: VERSION, holds, pushes: {} });

export function readManifest(text: string, holds: Manifest["holds"]): Manifest {
  const manifest = tryParse(text.trim());
  if (isObject(manifest) && Number(manifest.docket) > VERSION)
    throw new TodoError(
      "VERSION",
      `It has format ${quoted(manifest.docket)}, from a newer Docket. Update Docket here.`,
    );
  if (!Check(manifestSchema(), manifest)) throw new TodoError("SYNC", `Its ${MANIFEST} is not one that Docket wrote.`);
  if (manifest.holds === holds) return manifest;
  throw new TodoError(
    "SYNC",
    holds === "backlog"
      ? "It holds a team's project, and would show them your whole backlog. Join it with share, in its repository."
      : "It holds someone's whole backlog, not one project. Name another branch with --branch.",
  );
}

const hasEveryPush = (one: Manifest, other: Manifest) =>
  Object.entries(other.pushes).every(([machine, number]) => (one.pushes[machine] ?? 0) >= number);

/**
 * Whether the branch has gone on from `previous`, was set back, or has gone another way.
 * Git's history cannot tell, since a hard prune rewrites it.
 */
export function standingOf(now: Manifest, previous: Manifest): "ahead" | "behind" | "apart" {
  if (hasEveryPush(now, previous)) return "ahead";
  return hasEveryPush(previous, now) ? "behind" : "apart";
}

interface Line {
  item: Item;
  text: string;
  /** On a shared branch, the hash of the todo as it was first sent. */
  firstHash?: string;
}

/** One file of todos. */
export interface TodoFile {
  lines: Map<string, Line>;
  /** The lines that are not taken in. They stay in the file as they are. */
  rejects: { text: string; number: number; reason: string }[];
}

const isDeeperThan = (depth: number, value: unknown): boolean =>
  typeof value === "object" &&
  value !== null &&
  (depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner)));

export const isOversized = (line: string, value: unknown): boolean =>
  byteLength(line) > MAX_LINE_BYTES || isDeeperThan(MAX_DEPTH, value);

/** The line, or why it cannot be taken in. */
function readLine(text: string, path: string, holds: Manifest["holds"]): Line | string {
  const parsed = tryParse(text);
  if (!isObject(parsed) || typeof parsed.id !== "string") return "it is not a todo";
  const { id, createdAt } = parsed;
  const { firstHash, ...record } = parsed;
  if (isOversized(text, record)) return `${quoted(id)} is too large`;
  if (pathFor(id) !== path) return `${quoted(id)} belongs in ${pathFor(id)}`;
  if (record.destroyed === true && !("title" in record) && typeof createdAt === "string")
    return { item: { id, createdAt, destroyed: true }, text };
  if (holds === "project" && record.project) return `${quoted(id)} names a project of its own`;
  const todo = readTodo(holds === "project" ? { ...record, project: "" } : record, NO_TIME);
  if (todo?.id !== id) return `${quoted(id)} has a field that cannot be read`;
  return { item: todo, text, firstHash: typeof firstHash === "string" ? firstHash : undefined };
}

export function readTodoFile(content: string, path: string, holds: Manifest["holds"]): TodoFile {
  const file: TodoFile = { lines: new Map(), rejects: [] };
  content.split("\n").forEach((written, index) => {
    const text = written.trim();
    if (!text) return;
    const line = readLine(text, path, holds);
    const reject = (reason: string) => file.rejects.push({ text, number: index + 1, reason });
    if (typeof line === "string") reject(line);
    else if (file.lines.has(line.item.id)) reject(`${quoted(line.item.id)} is there twice`);
    else file.lines.set(line.item.id, line);
  });
  return file;
}

/** The file with new lines for some ids. A rejected line with one of those ids goes, since it may hold destroyed text. */
export function todoFileText({ lines, rejects }: TodoFile, written: ReadonlyMap<string, string>): string {
  const ids = [...new Set([...lines.keys(), ...written.keys()])].sort();
  const isReplaced = (text: string) => written.has(String(tryParse(/"id"\s*:\s*("[^"]*")/.exec(text)?.[1] ?? "")));
  const kept = rejects.map(({ text }) => text).filter((text) => !isReplaced(text));
  return `${[...ids.map((id) => written.get(id) ?? lines.get(id)?.text), ...kept].join("\n")}\n`;
}
