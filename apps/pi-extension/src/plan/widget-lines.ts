import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import { remarksOn } from "@pi-docket/commands";
import { oneLine, plural, progressOf, progressText } from "@pi-docket/domain";
import { type GroupRow, hasWorkLeft, outline, type Plan, type PlanProgress, type StepRow } from "@pi-docket/plan";
import { MARKS, stepStanding, type StepStanding } from "@pi-docket/prompt";
import type { PiModules } from "../pi-modules";

const BAR_CELLS = 10;
const MAX_INDENT = 4;
/** The columns of a title that its remarks may not take. */
const MIN_TITLE = 16;

const COLORS: Record<StepStanding, [mark: ThemeColor, title: ThemeColor]> = {
  in_progress: ["accent", "accent"],
  open: ["muted", "text"],
  blocked: ["warning", "muted"],
  done: ["success", "dim"],
  cancelled: ["dim", "dim"],
};

export interface Canvas {
  width: number;
  /** The most lines, at least 3. */
  height: number;
  paint(color: ThemeColor, text: string): string;
  tui: Pick<PiModules["tui"], "truncateToWidth" | "visibleWidth">;
  /** The group that was last clicked, which stays in view. */
  focus?: string;
  hint?: string;
}

export interface WidgetLine {
  text: string;
  /** What a click toggles: a group, or with none the whole widget. */
  toggles?: { group?: string };
}

export interface Subagent extends PlanProgress {
  name: string;
}

const arrow = (isClosed: boolean) => (isClosed ? "▸" : "▾");

/** Cuts the middle first, so that counts and marks survive a long title. */
function fit({ width, tui }: Canvas, start: string, middle: string, end = ""): string {
  const room = Math.max(width - tui.visibleWidth(start + end), MIN_TITLE);
  return tui.truncateToWidth(start + tui.truncateToWidth(middle, room, "…") + end, width, "…");
}

function stepLine({ step, heading }: StepRow, plan: Plan, canvas: Canvas): string {
  const { paint } = canvas;
  const standing = stepStanding(step, plan);
  const [markColor, titleColor] = COLORS[standing];
  const indent = "  ".repeat((heading ? 2 : 1) + Math.min(step.depth ?? 0, MAX_INDENT));
  // Numbers are shown, since blockers and commands name them. A checklist's ids only repeat the title.
  const id = /^\w{1,6}$/.test(step.id) && !step.tick ? paint("dim", `${step.id} `) : "";
  const title = oneLine((standing === "in_progress" && step.activeForm) || step.title, 300);
  const remarks = remarksOn(step, plan)
    .map((remark) => ` · ${remark}`)
    .join("");
  const mark = paint(step.unverified ? "warning" : markColor, MARKS[standing]);
  return fit(
    canvas,
    `${indent}${mark} ${id}`,
    paint(titleColor, title),
    remarks && paint(step.unverified ? "warning" : "dim", remarks),
  );
}

function groupLine({ group, steps, isCollapsed }: GroupRow, canvas: Canvas): string {
  const { paint } = canvas;
  const { done, total } = progressOf(steps);
  const tally = paint(done === total ? "success" : "muted", ` ${progressText(steps)}`);
  return fit(canvas, paint("muted", `  ${arrow(isCollapsed)} `), paint("mdHeading", oneLine(group)), tally);
}

function headLine({ title = "Plan", steps, folded }: Plan, canvas: Canvas): string {
  const { paint, width, tui, hint } = canvas;
  const { done, total } = progressOf(steps);
  const filled = Math.floor((done / Math.max(total, 1)) * BAR_CELLS);
  const bar =
    width < 50 ? "" : ` ${paint("success", "━".repeat(filled))}${paint("dim", "─".repeat(BAR_CELLS - filled))}`;
  const unverified = steps.filter((step) => step.unverified).length;
  const tally =
    paint("muted", ` ${done}/${total}`) + (unverified ? paint("warning", ` · ${unverified} unverified`) : "");
  const line = fit(canvas, paint("muted", `${arrow(folded)} `), paint("accent", oneLine(title)), bar + tally);
  const gap = width - tui.visibleWidth(line + (hint ?? ""));
  return hint && gap >= 2 ? line + " ".repeat(gap) + paint("dim", hint) : line;
}

/** Folded, it shows only a step in progress. */
function planLines(plan: Plan, canvas: Canvas): WidgetLine[] {
  const active = plan.steps.filter(({ status }) => status === "in_progress").slice(0, 1);
  const { rows, more } = plan.folded
    ? { rows: active.map((step) => ({ step })), more: 0 }
    : outline(plan, canvas.height - 1, canvas.focus);
  return [
    { text: headLine(plan, canvas), toggles: {} },
    ...rows.map((row) =>
      "step" in row
        ? { text: stepLine(row, plan, canvas) }
        : { text: groupLine(row, canvas), toggles: { group: row.group } },
    ),
    ...(more > 0 ? [{ text: fit(canvas, "  ", canvas.paint("dim", `+${more} more`)) }] : []),
  ];
}

function subagentLine({ name, done, total, active }: Subagent, canvas: Canvas): string {
  const { paint } = canvas;
  const start = `${paint("muted", "↳ ")}${paint("accent", oneLine(name))}${paint("muted", ` ${done}/${total}`)}`;
  return fit(canvas, start, active ? paint("text", ` ${MARKS.in_progress} ${oneLine(active, 300)}`) : "");
}

function subagentLines(subagents: readonly Subagent[], canvas: Canvas): WidgetLine[] {
  const shown = subagents.length > canvas.height ? subagents.slice(0, canvas.height - 1) : subagents;
  const more = subagents.length - shown.length;
  return [
    ...shown.map((subagent) => ({ text: subagentLine(subagent, canvas) })),
    ...(more > 0 ? [{ text: fit(canvas, "", canvas.paint("dim", `↳ +${plural(more, "subagent")}`)) }] : []),
  ];
}

/** The widget: at most `height` lines, none wider than `width`. Subagents get half of them, or all that the plan leaves. */
export function widgetLines(plan: Plan, canvas: Canvas, subagents: readonly Subagent[] = []): WidgetLine[] {
  if (subagents.length === 0) return planLines(plan, canvas);
  if (!hasWorkLeft(plan)) return subagentLines(subagents, canvas);
  const reserved = Math.min(subagents.length, Math.floor(canvas.height / 2));
  const own = planLines(plan, { ...canvas, height: canvas.height - reserved });
  return [...own, ...subagentLines(subagents, { ...canvas, height: canvas.height - own.length })];
}
