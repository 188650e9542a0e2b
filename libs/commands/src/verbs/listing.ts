import type { ListFilter } from "@pi-docket/backlog";
import { asCount, fold, nearest, type Page, quoted } from "@pi-docket/domain";
import { archiveText, historyText } from "@pi-docket/prompt";
import { detailCard, pageTable } from "../table";
import { type Call, manyJson, type Output, todosJson, usageError, type Verb } from "../verb";
import { tagsOf } from "./fields";

const FILTERS = ["project", "priority", "tag", "tags", "text", "since", "before", "month", "limit", "page"] as const;

const limitOf = ({ flags: { limit } }: Call) =>
  limit === undefined ? undefined : limit === "all" ? Number.MAX_SAFE_INTEGER : asCount("limit", limit, 1);

function filterOf(call: Call): ListFilter {
  const { project, priority, text, since, before, month, page, archived, all, status } = call.flags;
  const filter = {
    ...{ project, priority, text, since, before, month, page, archived },
    status: status ?? (all ? "all" : undefined),
    tags: tagsOf(call.flags),
    limit: limitOf(call),
  };
  return Object.fromEntries(Object.entries(filter).filter(([, value]) => value !== undefined));
}

/** Why a list is empty, when the cause is a project that does not exist. */
function unknownProject({ backlog, flags: { project } }: Call): string | undefined {
  if (!project) return undefined;
  const names = backlog.projects().rows.map(({ name }) => name);
  if (names.includes(project.trim())) return undefined;
  const guess = nearest(project, names) ?? names.find((name) => fold(name).includes(fold(project)));
  return guess && `No todos match. Did you mean the project ${quoted(guess)}?`;
}

const paged = (call: Call, page: Page): Output => ({
  get text() {
    return (page.total === 0 && unknownProject(call)) || pageTable(page, call.backlog.reader(), call.terminal);
  },
  json: manyJson(page.todos, page.total),
});

/** armory-todo's spelling: `project:harbor text:invoice`. */
function filterInWords({ operands }: Call): ListFilter {
  const pairs = operands.map((word) => /^(project|text|tag|month):(.*)$/s.exec(word)?.slice(1) ?? ["text", word]);
  const text = pairs
    .filter(([key]) => key === "text")
    .map(([, value]) => value)
    .join(" ");
  return { ...Object.fromEntries(pairs), ...(text && { text }) } as ListFilter;
}

function archive(call: Call): Output {
  const filter = { ...filterInWords(call), ...filterOf(call) };
  if (Object.keys(filter).some((key) => key !== "archived"))
    return paged(call, call.backlog.list({ ...filter, archived: true }));
  const overview = call.backlog.archiveOverview();
  const hint = overview.total
    ? `\nList some with ${call.terminal.program} archive --project, --month, --text or --all.`
    : "";
  return { text: archiveText(overview) + hint, json: overview };
}

const view = (name: string, summary: string, run: Verb["run"], flags: Verb["flags"] = FILTERS): Verb => ({
  name,
  summary,
  flags,
  run,
});

const VIEWS: Verb[] = [
  view(
    "all",
    "List live todos of every status",
    (call) => paged(call, call.backlog.list({ status: "all", ...filterOf(call) })),
    [...FILTERS, "status"],
  ),
  view("ready", "List open todos that nothing blocks, best first", (call) =>
    paged(call, call.backlog.list({ ...filterOf(call), status: "ready" })),
  ),
  view("parked", "List the todos that are set aside", (call) =>
    paged(call, call.backlog.list({ ...filterOf(call), status: "parked" })),
  ),
  view("finished", "List done todos, live and archived, newest first", (call) =>
    paged(call, call.backlog.finished(filterOf(call))),
  ),
  {
    ...view("archive", "Summarise the archive, or list a part of it", archive, [...FILTERS, "status", "all"]),
    operands: "[filter]...",
  },
];

function active(call: Call): Output {
  const filter = filterOf(call);
  const page = call.backlog.list(filter);
  if (page.total > 0 || Object.keys(filter).length > 0) return paged(call, page);
  return { text: `Nothing is open. Add a todo with: ${call.terminal.program} add <title>`, json: manyJson([]) };
}

function list(call: Call): Output | Promise<Output> {
  const [name, ...operands] = call.operands;
  if (name === undefined) return call.flags.archived ? archive(call) : active(call);
  const verb = VIEWS.find((candidate) => candidate.name === name);
  if (verb) return verb.run({ ...call, operands });
  throw usageError(`There is no list ${quoted(name)}. To look for words, use search.`, "list");
}

export const LISTING: Verb[] = [
  {
    name: "list",
    aliases: ["ls"],
    operands: "[all|ready|parked|finished|archive]",
    summary: "List open and in-progress todos",
    flags: [...FILTERS, "status", "all", "archived"],
    suggest: (_, operands) => (operands.length ? [] : VIEWS.map(({ name }) => name)),
    run: list,
  },
  ...VIEWS,
  {
    name: "search",
    operands: "[words]...",
    summary: "Find todos, live or archived, that have every word",
    flags: [...FILTERS, "status", "archived"],
    run(call) {
      const words = [...call.operands, call.flags.text ?? ""].join(" ").trim();
      if (!words) throw usageError("search needs a word.", "search");
      return paged(call, call.backlog.search(words, filterOf(call)));
    },
  },
  {
    name: "show",
    aliases: ["get"],
    operands: "<id>...",
    summary: "Show todos with their notes",
    run({ backlog, operands, terminal }) {
      const details = operands.map((id) => backlog.detail(id));
      return {
        text: details.map((detail) => detailCard(detail, backlog.reader().now, terminal)).join("\n\n"),
        json: todosJson(details.map(({ todo }) => todo)),
      };
    },
  },
  {
    name: "history",
    operands: "[id]...",
    summary: "Show who changed what, newest first",
    flags: ["limit"],
    run(call) {
      const history = call.backlog.history({ ids: call.operands, limit: limitOf(call) });
      return { text: historyText(history), json: history };
    },
  },
];
