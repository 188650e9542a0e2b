import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import type { Annotations, Priority, Todo } from "@pi-docket/domain";
import { MARKS, type Standing, todoStanding } from "@pi-docket/prompt";
import type { Look } from "./look";

const MARK_COLORS: Record<Standing, ThemeColor> = {
  open: "muted",
  in_progress: "accent",
  blocked: "warning",
  parked: "dim",
  done: "success",
  cancelled: "dim",
};

/** Cyan in pi's themes, as in the CLI's lists. */
export const PROJECT_COLOR: ThemeColor = "syntaxVariable";

export const PRIORITY_COLORS: Record<Priority, ThemeColor> = {
  critical: "error",
  high: "warning",
  med: "muted",
  low: "dim",
};

export const markFor = (look: Look, standing: Standing): string => look.paint(MARK_COLORS[standing], MARKS[standing]);

export const markOf = (look: Look, todo: Todo, annotations: Annotations): string =>
  markFor(look, todoStanding(todo, annotations));
