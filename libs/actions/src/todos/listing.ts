import type { ListFilter } from "@pi-docket/backlog";
import {
  ANY_PROJECT,
  type ArchiveOverview,
  flagParameter,
  fold,
  listParameter,
  nearest,
  optional,
  type Page,
  quoted,
  TodoError,
} from "@pi-docket/domain";
import { archiveText, elsewhereLine } from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";
import { type Caller, defineAction } from "../action";
import { FILTERS, limited, manyJson, Owner, PAGING, StatusFilter } from "./parameters";

const LIST = { ...FILTERS, ...PAGING };
const STATUS = optional({ status: StatusFilter });
/** Only for lists that have work in progress. Elsewhere `--owner` says who acts. */
const OWNER = optional({ owner: Owner });
const ALL = optional({ all: flagParameter("Every status", { short: "a" }) });
const ARCHIVED = optional({ archived: flagParameter("Look in the archive") });

/** The project that a person may have meant, when theirs does not exist. */
function projectGuess({ backlog }: Caller, project: string): string | undefined {
  const names = backlog.projects({ project: project.trim() }).rows.map(({ name }) => name);
  if (names.includes(project.trim())) return undefined;
  return nearest(project, names) ?? names.find((name) => fold(name).includes(fold(project)));
}

function listText(page: Page, caller: Caller, { project }: ListFilter): string {
  const mayBeMistyped = page.total === 0 && project !== ANY_PROJECT && caller.format.isForPerson;
  const guess = mayBeMistyped && project && projectGuess(caller, project);
  if (guess) return `No todos match. Did you mean the project ${quoted(guess)}?`;
  return caller.format.page(page, caller.backlog.reader());
}

const PAGED = {
  text: listText,
  json: ({ todos, total, elsewhere }: Page) => ({ ...manyJson(todos, total), ...(elsewhere > 0 && { elsewhere }) }),
};

/** With no filter, the archive is summarised. */
function inArchive(caller: Caller, { all, ...filter }: ListFilter & { all?: boolean }): Page | ArchiveOverview {
  const onlyWidens = ([name, value]: [string, unknown]) =>
    name === "global" || (name === "project" && value === ANY_PROJECT);
  if (!all && Object.entries(filter).every(onlyWidens)) return caller.backlog.archiveOverview(filter);
  return caller.backlog.list({ ...limited(caller, filter), archived: true });
}

const PAGED_OR_SUMMARISED = {
  text(result: Page | ArchiveOverview, caller: Caller, filter: ListFilter) {
    return "todos" in result ? listText(result, caller, filter) : archiveText(result, caller.format.option);
  },
  json: (result: Page | ArchiveOverview) => ("todos" in result ? PAGED.json(result) : result),
};

export const list = defineAction({
  name: "list",
  aliases: ["ls"],
  summary: "List open and in-progress todos",
  input: Type.Object({ ...LIST, ...OWNER, ...STATUS, ...ALL, ...ARCHIVED }),
  run(caller, { archived, all, ...given }) {
    if (archived) return inArchive(caller, { ...given, all });
    const { backlog } = caller;
    const filter = limited(caller, given);
    const isEveryStatus = all ?? filter.status === "all";
    if (isEveryStatus && filter.text) return backlog.search(filter.text, { global: false, ...filter });
    if (isEveryStatus && filter.status === "done") return backlog.finished(filter);
    return backlog.list(all ? { status: "all", ...filter } : filter);
  },
  text(result, caller, filter) {
    const isEmpty = result.total === 0 && Object.keys(filter).length === 0;
    if (isEmpty && caller.format.isForPerson) {
      const nothing = `Nothing is open${result.elsewhere ? " here" : ""}. Add a todo with: ${caller.host.program} add <title>`;
      return [nothing, ...elsewhereLine(result, caller.format.widen)].join("\n");
    }
    return PAGED_OR_SUMMARISED.text(result, caller, filter);
  },
  json: PAGED_OR_SUMMARISED.json,
});

export const all = defineAction({
  name: "all",
  aliases: ["list all"],
  summary: "List live todos of every status",
  input: Type.Object({ ...LIST, ...OWNER, ...STATUS }),
  run: ({ backlog }, filter) => backlog.list({ status: "all", ...filter }),
  ...PAGED,
});

export const ready = defineAction({
  name: "ready",
  aliases: ["list ready"],
  summary: "List the todos that can be started, best first",
  input: Type.Object(LIST),
  run: ({ backlog }, filter) => backlog.list({ ...filter, status: "ready" }),
  ...PAGED,
});

export const parked = defineAction({
  name: "parked",
  aliases: ["list parked"],
  summary: "List the todos that are set aside",
  input: Type.Object(LIST),
  run: ({ backlog }, filter) => backlog.list({ ...filter, status: "parked" }),
  ...PAGED,
});

export const finished = defineAction({
  name: "finished",
  aliases: ["list finished"],
  summary: "List done todos, live and archived, newest first",
  input: Type.Object(LIST),
  run: (caller, filter) => caller.backlog.finished(limited(caller, filter)),
  ...PAGED,
});

/** armory-todo's spelling: `project:harbor text:invoice`. */
function filterInWords(words: readonly string[]): ListFilter {
  const filter: Record<string, string> = {};
  for (const word of words) {
    const [, name = "text", value = word] = /^(project|text|tag|month):(.*)$/s.exec(word) ?? [];
    filter[name] = name === "text" && filter.text ? `${filter.text} ${value}` : value;
  }
  return filter;
}

export const archive = defineAction({
  name: "archive",
  aliases: ["list archive"],
  summary: "Summarise the archive, or list a part of it",
  operands: "[filter]...",
  input: Type.Object({ ...LIST, ...STATUS, ...ALL, ...optional({ filter: listParameter() }) }),
  run: (caller, { filter: words = [], ...filter }) => inArchive(caller, { ...filterInWords(words), ...filter }),
  ...PAGED_OR_SUMMARISED,
});

export const search = defineAction({
  name: "search",
  summary: "Find todos, live or archived, that have every word",
  operands: "[words]...",
  input: Type.Object({ ...LIST, ...OWNER, ...STATUS, ...ARCHIVED, ...optional({ words: listParameter() }) }),
  run(caller, { words = [], text = "", ...filter }) {
    const wanted = [...words, text].join(" ").trim();
    if (!wanted) throw new TodoError("USAGE", "search needs a word.");
    return caller.backlog.search(wanted, limited(caller, filter));
  },
  ...PAGED,
});
