// Our own Markdown: a checklist under one heading for each project. Each item has one line of details, and its notes
// in a code block, where nothing is markup.
import { findWord, isFinished, oneLine, printable, STATUSES, type Todo } from "@pi-docket/domain";
import type { ChecklistItem } from "@pi-docket/plan/markdown";
import type { Fields } from "./arrival";

export const EXPORT_TITLE = "Docket";

const DETAILS = ["id", "status", "priority", "tags", "due", "until", "blockedBy", "evidence"] as const;
const LISTS: string[] = ["tags", "blockedBy"];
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

function itemOf(todo: Todo): string {
  const notes = printable(todo.notes).trim();
  const inside = [`- ${detailsOf(todo)}`, ...(notes ? fenced(notes) : [])];
  const box = `- [${isFinished(todo) ? "x" : " "}] ${escape(todo.title) || "(untitled)"}`;
  return [box, ...inside.map((line) => line && `  ${line}`)].join("\n");
}

export function writeMarkdown(todos: readonly Todo[]): string {
  const sections = new Map<string, string[]>();
  for (const todo of [...todos.filter((todo) => !isFinished(todo)), ...todos.filter(isFinished)]) {
    const heading = escape(todo.project);
    sections
      .set(heading, sections.get(heading) ?? [])
      .get(heading)
      ?.push(itemOf(todo));
  }
  const body = [...sections.keys()].sort().flatMap((name) => [name && `## ${name}`, sections.get(name)?.join("\n")]);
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
