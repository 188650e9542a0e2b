import { fold, listSome, quoted, TodoError } from "@pi-docket/domain";
import type { Plan } from "./plan";

export const groupsOf = ({ steps }: Plan): string[] => [...new Set(steps.flatMap(({ group }) => group ?? []))];

/** The group with that name, or the only one whose name holds it. */
export function findGroup(plan: Plan, name: string): string {
  const groups = groupsOf(plan);
  const exact = groups.find((group) => group === name) ?? groups.find((group) => fold(group) === fold(name));
  const [match, ...others] = exact ? [exact] : groups.filter((group) => fold(group).includes(fold(name)));
  if (match && others.length === 0) return match;
  if (match) throw new TodoError("AMBIGUOUS", `${quoted(name)} matches ${listSome([match, ...others], 8, quoted)}.`);
  throw new TodoError("NOT_FOUND", `The plan has no group ${quoted(name)}.`);
}

/** Closes or opens one group, or all. Opening also unfolds the widget. */
export function setCollapsed(plan: Plan, isCollapsed: boolean, group?: string): Plan {
  const groups = groupsOf(plan);
  const collapsed = groups.filter((name) =>
    group === undefined || name === group ? isCollapsed : plan.collapsed.includes(name),
  );
  return { ...plan, collapsed, folded: isCollapsed && (plan.folded || groups.length === 0) };
}

/** Flips one group, or else folds or unfolds the whole widget. */
export const toggle = (plan: Plan, group?: string): Plan =>
  group === undefined ? { ...plan, folded: !plan.folded } : setCollapsed(plan, !plan.collapsed.includes(group), group);

/** Closes every group, or opens them all when none is open. */
export function toggleGroups(plan: Plan): Plan {
  const groups = groupsOf(plan);
  const showsSteps = groups.length === 0 || groups.some((name) => !plan.collapsed.includes(name));
  return setCollapsed(plan, !plan.folded && showsSteps);
}
