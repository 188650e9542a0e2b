import { isFinished } from "@pi-docket/domain";
import { type Plan, sections, type Step } from "./plan";

export interface GroupRow {
  group: string;
  steps: Step[];
  isCollapsed: boolean;
}

export interface StepRow {
  step: Step;
  heading?: GroupRow;
}

export type Row = GroupRow | StepRow;

const isUnderWay = (row: Row): row is StepRow => "step" in row && row.step.status === "in_progress";
const holdsWork = (row: Row) =>
  "step" in row ? !isFinished(row.step) : row.isCollapsed && !row.steps.every(isFinished);

/** Every heading, and the steps of the open groups. A step in progress shows even in a closed one. */
function allRows({ steps, collapsed }: Plan): Row[] {
  const closed = new Set(collapsed);
  return sections(steps).flatMap(({ group, steps: members }): Row[] => {
    const heading = group === undefined ? undefined : { group, steps: members, isCollapsed: closed.has(group) };
    const rows = members.map((step) => ({ step, heading })).filter((row) => !heading?.isCollapsed || isUnderWay(row));
    return heading ? [heading, ...rows] : rows;
  });
}

/**
 * The rows that matter most, in at most `height` lines, of which one is left for `more` when that is not 0. They are
 * the steps in progress, then the rows from the `focus` group or the work in hand onwards, then those before.
 */
export function outline(plan: Plan, height: number, focus?: string): { rows: Row[]; more: number } {
  const all = allRows(plan);
  if (all.length <= height) return { rows: all, more: 0 };
  const anchors = [(row: Row) => "group" in row && row.group === focus, isUnderWay, holdsWork];
  const start = anchors.map((isAnchor) => all.findIndex(isAnchor)).find((index) => index >= 0) ?? 0;
  const justClosed = all.slice(Math.max(start - 1, 0), start).filter((row) => "step" in row && focus === undefined);
  const wanted = [...all.slice(start, start + 3), ...justClosed, ...all.slice(start), ...all.slice(0, start).reverse()];
  const active = all.filter(isUnderWay);

  const chosen = new Set<Row>(active.slice(0, height - 1));
  for (const row of [...active, ...wanted]) {
    const withHeading = "step" in row && row.heading ? [row.heading, row] : [row];
    for (const each of withHeading) if (chosen.size < height - 1) chosen.add(each);
  }
  const rows = all.filter((row) => chosen.has(row));
  return { rows, more: plan.steps.length - rows.filter((row) => "step" in row).length };
}
