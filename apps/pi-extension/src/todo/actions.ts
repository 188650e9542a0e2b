import type { Backlog } from "@pi-docket/backlog";
import {
  type AddInput,
  type Changed,
  listSome,
  type Status,
  type Todo,
  TodoError,
  type UpdateInput,
} from "@pi-docket/domain";
import {
  addedText,
  archiveText,
  changedText,
  detailText,
  HARD_PRUNE_DECLINED,
  hardPrunedText,
  hardPrunePreviewText,
  hardPruneQuestion,
  healthText,
  historyText,
  pageText,
  projectsText,
  renamedText,
  undoneText,
  withoutClosingTags,
} from "@pi-docket/prompt";
import type { Parameters } from "./parameters";

export interface Request {
  backlog: Backlog;
  args: Parameters;
  /** What the person's commands start with. */
  program: string;
  /** Absent when there is nobody to ask. */
  confirm?(title: string, body: string): Promise<boolean>;
}

export interface Answer {
  text: string;
  /** For scripts. */
  data: object;
  /** The todos whose state the text tells the model. Absent when nothing was changed. */
  changed?: Todo[];
}

const MAX_PAGE = 200;
const FIELDS = [
  "title",
  "notes",
  "project",
  "tags",
  "priority",
  "status",
  "blockedBy",
  "addBlockedBy",
  "removeBlockedBy",
  "evidence",
  "due",
  "until",
  "source",
];
const FILTERS = ["status", "project", "tags", "priority", "text", "since", "before", "month", "limit", "page"];
const SELECTORS = "id ids title text project tags priority source since before month ageDays olderThan".split(" ");

const pick = (args: object, keys: string[]) =>
  Object.fromEntries(Object.entries(args).filter(([key]) => keys.includes(key)));
const answer = (text: string, data: object, changed?: Todo[]): Answer => ({
  text: withoutClosingTags(text),
  data,
  changed,
});

const notesIn = ({ notes, text }: Partial<Parameters>) => [notes, text].filter(Boolean).join("\n") || undefined;

function required<Value>({ args }: Request, name: string, value: Value | undefined): Value {
  if (value === undefined) throw new TodoError("INVALID", `${args.action} needs ${name}.`);
  return value;
}

function idsOf(request: Request): string[] {
  const { id, ids = [] } = request.args;
  const all = id === undefined ? ids : [id, ...ids];
  required(request, "id", all[0]);
  return all;
}

/** For an action that picks its own todos: with a filter ignored, it would change ones that nobody meant. */
function refuseFilters({ args }: Request, ...taken: string[]): void {
  const filter = SELECTORS.find((name) => name in args && !taken.includes(name));
  if (filter) throw new TodoError("INVALID", `${args.action} picks its own todos, and does not take ${filter}.`);
}

const changed = (
  verb: string,
  { todos, ready }: Omit<Changed, "changes">,
  text = changedText(verb, { todos, ready }),
) => answer(text, { todo: todos[0], todos, ready }, [...todos, ...ready]);

const withNotes = (result: Answer, text: string): Answer => ({ ...result, text: `${result.text}\n${text}` });

function list({ backlog, args }: Request): Answer {
  const filter = pick(args, FILTERS);
  if (args.archived && Object.keys(filter).length === 0) {
    const overview = backlog.archiveOverview();
    return answer(archiveText(overview), overview);
  }
  const query = { ...filter, archived: args.archived, limit: args.limit && Math.min(args.limit, MAX_PAGE) };
  const isEverywhere = args.all ?? args.status === "all";
  const page =
    isEverywhere && args.text
      ? backlog.search(args.text, query)
      : isEverywhere && args.status === "done"
        ? backlog.finished(query)
        : backlog.list({ ...(args.all && { status: "all" }), ...query });
  return answer(pageText(page, backlog.reader()), page);
}

function get(request: Request): Answer {
  const { backlog, args } = request;
  const history =
    args.all && backlog.history({ ids: args.id ? [args.id] : [], limit: Math.min(args.limit ?? 10, MAX_PAGE) });
  if (history && !args.id) return answer(historyText(history), history);
  const detail = backlog.detail(required(request, "id", args.id));
  const result = { text: detailText(detail, backlog.reader().now), data: { ...detail, ...history } };
  return history ? withNotes(result, withoutClosingTags(`history:\n${historyText(history)}`)) : result;
}

/** A new todo's fields, with any `text` in its notes. */
const fieldsOf = (given: Partial<Parameters>): UpdateInput => ({
  ...pick(given, FIELDS),
  ...(notesIn(given) && { notes: notesIn(given) }),
});

function add(request: Request): Answer {
  const { backlog, args } = request;
  // Alone, `text` is the title, as it was in armory-todo's first versions.
  const { title, ...shared } = fieldsOf(
    args.title || args.items ? args : { ...args, title: args.text, text: undefined },
  );
  const items = [...(title === undefined ? [] : [{ title }]), ...(args.items ?? [])];
  required(request, "title or items", items[0]);
  const todos = backlog.addMany(items.map((item) => ({ ...shared, ...fieldsOf(item) }) as AddInput));
  return changed("Added", { todos, ready: [] }, addedText(todos, backlog.twinsOf(todos)));
}

function update(request: Request): Answer {
  const { backlog, args } = request;
  const patch = {
    ...(args.unset && { unset: args.unset }),
    ...pick(args, FIELDS),
    ...(args.text && { note: args.text }),
  };
  const names = Object.keys(patch);
  required(request, `a field to change: ${FIELDS.join(", ")} or unset`, names[0]);
  const result = backlog.updateMany(idsOf(request), { ...patch, force: args.force });
  return changed(
    `Updated ${listSome(names, FIELDS.length, (name) => (name === "status" ? `status to ${args.status}` : name))} of`,
    result,
  );
}

/** Only the fields that belong to the change, since models fill the others with defaults. */
const setStatus = (verb: string, status: Status, fields: string[]) => (request: Request) => {
  const { backlog, args } = request;
  return changed(verb, backlog.updateMany(idsOf(request), { ...pick(args, fields), status, note: notesIn(args) }));
};

function park(request: Request): Answer {
  if (request.args.due) required(request, "until, not due, for the day on which it reopens", request.args.until);
  return setStatus("Parked", "parked", ["until"])(request);
}

function next(request: Request): Answer {
  refuseFilters(request, "project");
  const { backlog, args } = request;
  const scope = { project: args.project, all: args.all };
  backlog.wake();
  const todo = backlog.next(scope);
  if (!todo) return answer(backlog.nothingReady(scope), { todo: null });
  const text = `Started ${detailText(backlog.detail(todo.id), backlog.reader().now)}`;
  return { ...changed("Started", { todos: [todo], ready: [] }), text };
}

async function hardPrune({ backlog, args, program, confirm }: Request): Promise<Answer> {
  const { action, hard, confirm: isConfirmed, ...scope } = args;
  const preview = backlog.previewHardPrune(scope);
  const spared = { total: preview.todos.length, destroyed: false };
  if (!isConfirmed || !confirm || preview.todos.length === 0)
    return answer(hardPrunePreviewText(preview, program), spared);
  const { title, body } = hardPruneQuestion(preview);
  if (!(await confirm(title, body))) return answer(HARD_PRUNE_DECLINED, spared);
  const done = backlog.hardPrune(preview);
  return answer(hardPrunedText(done), { total: done.todos.length, destroyed: true, unclean: done.unclean }, []);
}

const archived = (todos: Todo[]) =>
  answer(changedText("Archived", { todos, ready: [] }), { total: todos.length, ids: todos.map(({ id }) => id) }, []);

function prune(request: Request): Answer | Promise<Answer> {
  if (request.args.hard) return hardPrune(request);
  refuseFilters(request, "ageDays");
  return archived(request.backlog.prune(pick(request.args, ["ageDays", "all"])));
}

const reporting = <Data extends object>(data: Data, text: (data: Data) => string) => answer(text(data), data);

export const ACTIONS: Record<Parameters["action"], (request: Request) => Answer | Promise<Answer>> = {
  list,
  get,
  add,
  update,
  complete: setStatus("Completed", "done", ["evidence"]),
  park,
  delete: setStatus("Cancelled", "cancelled", []),
  next,
  note: (request) =>
    changed("Noted on", request.backlog.noteMany(idsOf(request), required(request, "text", notesIn(request.args)))),
  restore: (request) => changed("Restored", request.backlog.restoreMany(idsOf(request))),
  undo(request) {
    refuseFilters(request);
    return reporting(request.backlog.undo(), undoneText);
  },
  prune,
  clear(request) {
    refuseFilters(request);
    return archived(request.backlog.clear(request.args.status as Status | undefined));
  },
  health: ({ backlog, program }) => reporting(backlog.health(), (report) => healthText(report, program)),
  projects: ({ backlog }) => reporting(backlog.projects(), projectsText),
  project_rename: (request) =>
    reporting(
      request.backlog.renameProject(
        required(request, "oldName", request.args.oldName),
        required(request, "newName", request.args.newName),
      ),
      renamedText,
    ),
};
