import type { ListFilter } from "@pi-docket/backlog";
import {
  ageInDays,
  ANY_PROJECT,
  closedTime,
  dayOf,
  type Detail,
  isFinished,
  isOverdue,
  localDay,
  oneLine,
  type Page,
  shortAge,
  type Todo,
} from "@pi-docket/domain";
import { orphanTest } from "@pi-docket/policy";
import { label, remarks } from "@pi-docket/prompt";
import { DetailScreen } from "./detail-screen";
import { type Listing, PAGE_SIZE, type Row } from "./listing";
import type { Look } from "./look";
import { menu } from "./popups";
import { type Offer, onConfirm, type Shell } from "./shell";
import { addAction, todoActions, undoAction } from "./todo-actions";
import { fieldLines, markdownLines, titleLine } from "./todo-card";
import { markOf, PRIORITY_COLORS, PROJECT_COLOR } from "./todo-style";

const MAX_PROJECT_WIDTH = 14;
/** A row drops its project, then its priority, then its date, to leave the title this much. */
const MIN_TITLE_WIDTH = 30;
/** More of the notes than a preview has room for. */
const PREVIEW_CHARACTERS = 3000;

/** Where a finished todo is kept, or else the date that matters most. */
function whenOf(look: Look, todo: Todo, page: Page, now: Date): string {
  const day = (date: string) => dayOf(date).replace(`${now.getFullYear()}-`, "");
  if (page.archived.includes(todo.id)) return look.paint("dim", `[archived ${localDay(closedTime(todo))}]`);
  if (isFinished(todo)) return look.paint("muted", `[live ${Math.max(0, ageInDays(closedTime(todo), now))}d]`);
  if (isOverdue(todo, now)) return look.paint("error", "overdue");
  if (todo.until) return look.paint("muted", `until ${day(todo.until)}`);
  return todo.due ? look.paint("warning", `due ${day(todo.due)}`) : look.paint("dim", shortAge(todo.createdAt, now));
}

function actionsOn(shell: Shell, todo: Todo): Offer[] {
  const view = () => shell.open(new DetailScreen(shell, todo.id));
  const choices = (): Offer[] => [{ keys: ["v"], label: "View detail", run: view }, ...todoActions(shell, todo)];
  return [
    onConfirm(shell, "actions", () => shell.ask(menu(shell, oneLine(todo.title), choices()))),
    { keys: ["right"], label: "detail", run: view },
  ];
}

function previewOf({ backlog, look, explain }: Shell, id: string): (width: number) => string[] {
  let detail: Detail | undefined;
  return (width) => {
    try {
      detail ??= backlog.detail(id);
    } catch (error) {
      return look.wrap(look.paint("error", explain(error)), width);
    }
    return [
      ...look.wrap(titleLine(look, detail), width),
      "",
      ...fieldLines(look, detail, backlog.reader().now, width),
      "",
      ...markdownLines(look, detail.todo.notes.slice(0, PREVIEW_CHARACTERS), width),
    ];
  };
}

function todoRows(shell: Shell, page: Page): Row[] {
  const { backlog, look } = shell;
  const reader = backlog.reader();
  const isOrphan = orphanTest(backlog.config(), reader.now);
  const whens = page.todos.map((todo) => whenOf(look, todo, page, reader.now));
  const whenWidth = look.widest(whens);
  const priorityWidth = look.widest(page.todos.map((todo) => (isFinished(todo) ? "" : todo.priority)));
  const projectWidth = Math.min(MAX_PROJECT_WIDTH, look.widest(page.todos.map(({ project }) => label(project))));

  function draw(todo: Todo, when: string, width: number): string {
    let room = width - 2;
    const column = (text: string, size: number) => {
      if (size === 0 || room - size - 2 < MIN_TITLE_WIDTH) return "";
      room -= size + 2;
      return `  ${look.fit(text, size)}`;
    };
    const date = column(look.alignRight(when, whenWidth), whenWidth);
    const priority = column(look.paint(PRIORITY_COLORS[todo.priority], todo.priority), priorityWidth);
    const project = column(look.paint(PROJECT_COLOR, label(todo.project)), projectWidth);
    const signs = (todo.notes && look.paint("dim", " •")) + (isOrphan(todo) ? " ⌛" : "");
    const title = look.paint(isFinished(todo) ? "muted" : "text", oneLine(todo.title));
    const name = look.cut(todo.status === "in_progress" ? look.theme.bold(title) : title, room - look.width(signs));
    return `${markOf(look, todo, page)} ${look.fit(name + signs, room)}${project}${priority}${date}`;
  }

  function caption(todo: Todo): string {
    const untouched = isOrphan(todo) ? [`⌛ untouched for ${shortAge(todo.updatedAt, reader.now)}`] : [];
    const alerts = [...remarks(todo, page, reader), ...untouched].map((text) => look.paint("warning", text));
    const tags = look.paint("muted", todo.tags.map((tag) => `#${label(tag)}`).join(" "));
    return [look.paint("muted", label(todo.id)), ...alerts, tags].filter(Boolean).join(look.paint("dim", " · "));
  }

  return page.todos.map((todo, index) => ({
    key: todo.id,
    draw: (width) => draw(todo, whens[index] ?? "", width),
    caption: () => caption(todo),
    actions: () => actionsOn(shell, todo),
    preview: previewOf(shell, todo.id),
  }));
}

interface TodoList extends Pick<Listing, "scope" | "empty"> {
  filter?: ListFilter;
  query?: "list" | "finished";
}

export const todoListing = (shell: Shell, { filter, query = "list", ...rest }: TodoList): Listing => ({
  ...rest,
  actions: [addAction(shell, filter?.project === ANY_PROJECT ? undefined : filter?.project), undoAction(shell)],
  load(request) {
    const page = shell.backlog[query]({ ...filter, ...shell.reach, ...request, limit: PAGE_SIZE });
    return { rows: todoRows(shell, page), page: page.page, total: page.total, elsewhere: page.elsewhere };
  },
});
