// Our own Markdown: a checklist under one heading for each project. Each item has one line of details, and its notes
// in a code block, where nothing is markup.
import {
  asTree,
  FIELD_NAMES,
  fieldOf,
  findWord,
  groupBy,
  INPUT_NAMES,
  isFinished,
  oneLine,
  printable,
  STATUSES,
  type Todo,
} from "@pi-docket/domain";
import type { ChecklistItem } from "@pi-docket/plan/markdown";
import type { Fields } from "./arrival";

export const EXPORT_TITLE = "Docket";

/** The item, its heading and its code block say these. */
const SHOWN_ELSEWHERE: string[] = ["title", "project", "notes"];
export const EXPORTED_FIELDS = INPUT_NAMES.filter((name) => name !== "source");
const DETAILS = ["id" as const, ...EXPORTED_FIELDS.filter((name) => !SHOWN_ELSEWHERE.includes(name))];
const LISTS: string[] = FIELD_NAMES.filter((name) => fieldOf(name).merge === "set");
/** Markdown parsers give up on deep lists. The details name the parent at any depth. */
const DEEPEST_INDENT = 8;
/** The box says these, or they are the default. */
const UNSAID = ["status: open", "status: done", "priority: med"];

const MARKUP = /[\\`*[\]<>&~|#$]|(?<=<)!|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

const escape = (text: string) => oneLine(text, Infinity).replace(MARKUP, "\\$&");
const unescape = (text: string) => text.replace(/\\([!-/:-@[-`{-~])/g, "$1").trim();

function detailsOf(todo: Todo): string {
  const details = DETAILS.flatMap((name) => {
    const values = [todo[name] ?? []].flat().map((value) => escape(value).replace(/[,;]/g, "\\$&"));
    return values.length ? `${name}: ${values.join(", ")}` : [];
  });
  return details.filter((detail) => !UNSAID.includes(detail)).join("; ");
}

function fenced(notes: string): string[] {
  const longestRun = (notes.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return [fence, ...notes.split("\n"), fence];
}

function itemOf(todo: Todo, depth = 0): string {
  const notes = printable(todo.notes).trim();
  const inside = [`- ${detailsOf(todo)}`, ...(notes ? fenced(notes) : [])];
  const box = `- [${isFinished(todo) ? "x" : " "}] ${escape(todo.title) || "(untitled)"}`;
  const indent = "  ".repeat(Math.min(depth, DEEPEST_INDENT));
  return [indent + box, ...inside.map((line) => line && `${indent}  ${line}`)].join("\n");
}

function listOf(section: readonly Todo[]): string {
  const { todos, depths } = asTree([...section.filter((todo) => !isFinished(todo)), ...section.filter(isFinished)]);
  return todos.map((todo) => itemOf(todo, depths.get(todo.id))).join("\n");
}

export function writeMarkdown(todos: readonly Todo[]): string {
  const sections = groupBy(todos, ({ project }) => [escape(project)]);
  const body = [...sections.keys()].sort().flatMap((name) => [name && `## ${name}`, listOf(sections.get(name) ?? [])]);
  return [`# ${EXPORT_TITLE}`, ...body].filter(Boolean).join("\n\n");
}

/** The record behind an item that `writeMarkdown` wrote, or nothing for any other item. A changed box counts. */
export function exportedRecord(
  { title, group = "", status, notes = "" }: ChecklistItem,
  checklistTitle?: string,
): Fields | undefined {
  const [, line, rest = ""] = /^[-*+]\s+(id: .*)\n?([^]*)/.exec(notes.trimStart()) ?? [];
  if (!line || (checklistTitle !== EXPORT_TITLE && !line.startsWith("id: td-"))) return undefined;
  const details: Fields = Object.fromEntries(
    [...line.matchAll(/(?<=^|;)\s*(\w+): ((?:\\.|[^;])*)/g)].map(([, name = "", value = ""]) => [
      name,
      LISTS.includes(name) ? value.match(/(?:\\.|[^,])+/g)?.map(unescape) : unescape(value),
    ]),
  );
  const stated = findWord(details.status, STATUSES) ?? status;
  return {
    ...details,
    title: unescape(title),
    project: unescape(group),
    status: isFinished({ status: stated }) === (status === "done") ? stated : status,
    notes: /^(`{3,})\n([^]*)\n\1$/.exec(rest)?.[2] ?? rest,
  };
}
