// How a todo looks in a list.
import {
  ageInDays,
  closedTime,
  dayOf,
  entryFor,
  isFinished,
  isOverdue,
  isOwnedBy,
  label,
  localDay,
  oneLine,
  type Page,
  shortAge,
  type Todo,
} from "@pi-docket/domain";
import { orphanTest } from "@pi-docket/policy";
import { remarks } from "@pi-docket/prompt";
import type { Folds } from "./folds";
import type { Look } from "./look";
import type { Shell } from "./shell";
import { markOf, PRIORITY_COLORS, PROJECT_COLOR } from "./todo-style";

const MAX_PROJECT_WIDTH = 14;
const MAX_HOLDER_WIDTH = 20;
/** A row drops its project, then its priority, then its date, to leave the title this much. */
const MIN_TITLE_WIDTH = 30;
/** Deeper parts show their depth as a number. */
const MAX_INDENT = 5;

/** Where a finished todo is kept, or else the date that matters most. */
function whenOf(look: Look, todo: Todo, page: Page, now: Date): string {
  const day = (date: string) => dayOf(date).replace(`${now.getFullYear()}-`, "");
  if (page.archived.includes(todo.id)) return look.paint("dim", `[archived ${localDay(closedTime(todo))}]`);
  if (isFinished(todo)) return look.paint("muted", `[live ${Math.max(0, ageInDays(closedTime(todo), now))}d]`);
  if (isOverdue(todo, now)) return look.paint("error", "overdue");
  if (todo.until) return look.paint("muted", `until ${day(todo.until)}`);
  return todo.due ? look.paint("warning", `due ${day(todo.due)}`) : look.paint("dim", shortAge(todo.createdAt, now));
}

function indent(look: Look, depth: number): string {
  if (depth <= MAX_INDENT) return "  ".repeat(depth);
  return look.alignRight(look.paint("dim", `${depth} `), 2 * (MAX_INDENT + 1));
}

/** Draws the todos of one page, in columns that they share. */
export function todoPainter({ backlog, look }: Shell, page: Page, folds: Folds) {
  const reader = backlog.reader();
  const isOrphan = orphanTest(backlog.config(), reader.now);
  const whens = new Map(page.todos.map((todo) => [todo, whenOf(look, todo, page, reader.now)]));
  const whenWidth = look.widest([...whens.values()]);
  const priorityWidth = look.widest(page.todos.map((todo) => (isFinished(todo) ? "" : todo.priority)));
  const here = backlog.context().project;
  const projects = page.todos.map(({ project }) => project);
  const areAllHere = projects.every((project) => project === here);
  const projectWidth = areAllHere ? 0 : Math.min(MAX_PROJECT_WIDTH, look.widest(projects.map(label)));

  /** What follows the title, and is kept when that is cut. */
  function signsOf(todo: Todo): string {
    const parts = entryFor(page.progress, todo);
    const arrow = folds.has(todo.id) ? "▸" : "▾";
    const signs = [
      todo.notes && look.paint("dim", "•"),
      page.foldable?.includes(todo.id) && look.paint("accent", arrow),
      parts?.total && look.paint(parts.done === parts.total ? "success" : "accent", `${parts.done}/${parts.total}`),
      isOrphan(todo) && "⌛",
    ];
    return signs.map((sign) => (sign ? ` ${sign}` : "")).join("");
  }

  function titleCell(todo: Todo, width: number): string {
    const lead = `${indent(look, entryFor(page.depths, todo) ?? 0)}${markOf(look, todo, page)} `;
    const signs = signsOf(todo);
    const isMuted = isFinished(todo) || entryFor(page.waiting, todo) !== undefined;
    const title = look.paint(isMuted ? "muted" : "text", oneLine(todo.title));
    const styled = todo.status === "in_progress" ? look.theme.bold(title) : title;
    const name = lead + look.cut(styled, width - look.width(lead + signs)) + signs;
    const holder = isOwnedBy(todo, reader.actor) ? undefined : entryFor(page.holders, todo);
    const held = holder ? `  ${look.paint("muted", look.cut(label(holder), MAX_HOLDER_WIDTH))}` : "";
    return look.fit(look.width(name + held) <= width ? name + held : name, width);
  }

  function draw(todo: Todo, width: number): string {
    let room = width;
    function column(text: string, size: number): string {
      if (size === 0 || room - size - 4 < MIN_TITLE_WIDTH) return "";
      room -= size + 2;
      return `  ${look.fit(text, size)}`;
    }
    const date = column(look.alignRight(whens.get(todo) ?? "", whenWidth), whenWidth);
    const priority = column(look.paint(PRIORITY_COLORS[todo.priority], todo.priority), priorityWidth);
    const project = column(look.paint(PROJECT_COLOR, label(todo.project)), projectWidth);
    return titleCell(todo, room) + project + priority + date;
  }

  function caption(todo: Todo): string {
    const untouched = isOrphan(todo) ? [`⌛ untouched for ${shortAge(todo.updatedAt, reader.now)}`] : [];
    const alerts = [...remarks(todo, page, reader), ...untouched].map((text) => look.paint("warning", text));
    const tags = look.paint("muted", todo.tags.map((tag) => `#${label(tag)}`).join(" "));
    return look.dotted([look.paint("muted", label(todo.id)), ...alerts, tags]);
  }

  return { draw, caption };
}
