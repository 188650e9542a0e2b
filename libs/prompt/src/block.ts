import { type Digest, label, listSome, plural, WEEKDAYS } from "@pi-docket/domain";
import { withoutClosingTags } from "./inline";
import { type Reader, todoRow } from "./todo-rows";

const asBlock = (lines: readonly string[]) => withoutClosingTags(`${lines.join("\n")}\n`);

export const elsewhereText = (count: number): string => `${count} elsewhere, in other repositories`;

/** What a scope left out, or nothing. `widen` is how the reader asks for it. */
export const elsewhereLine = ({ elsewhere }: { elsewhere: number }, widen: string): string[] =>
  elsewhere > 0 ? [`${elsewhereText(elsewhere)}: ${widen}`] : [];

/** The `## Open TODOs` block. Empty when nothing is open anywhere. `tool` is what its reader lists todos with. */
export function openBlock(digest: Digest, reader: Reader, tool = "todo"): string {
  const { total, todos, more, elsewhere } = digest;
  if (total + elsewhere === 0) return "";
  return asBlock([
    `## Open TODOs (${total})`,
    ...todos.map((todo) => todoRow(todo, digest, reader)),
    ...(more > 0 ? [`${more} more: \`${tool} list\` shows them.`] : []),
    ...(elsewhere > 0 ? [`${elsewhereText(elsewhere)}.`] : []),
  ]);
}

/** Follows the block for an agent that has only a shell. Without a name of its own it would act as the person. */
export const commandsLine = (program: string): string =>
  `In the shell: \`${program} add|show|next|note|done\`, each with \`--owner <your name>\`. \`${program} help\` has the rest.`;

interface Counts {
  total: number;
  cap: number;
  projectCount: number;
  overBudget: { name: string; open: number; maxOpen: number }[];
}

/** What armory-todo's `renderOpenBlock` gives over the cap. */
export function overBudgetBlock({ total, cap, projectCount, overBudget }: Counts): string {
  const over = listSome(overBudget, 10, ({ name, open, maxOpen }) => `${label(name)} ${open}/${maxOpen}`);
  return asBlock([
    `## Open TODOs (${total}) — ⚠ over budget (cap ${cap})`,
    `${total} open or in progress across ${plural(projectCount, "project")}`,
    ...(over ? [`over-budget: ${over}`] : []),
    "Use `todo list` to see them.",
  ]);
}

export interface Today {
  /** As YYYY-MM-DD. */
  day: string;
  project?: string;
}

export function todayLine({ day, project }: Today): string {
  const date = `Today is ${WEEKDAYS[new Date(day).getUTCDay()]} ${day}.`;
  return project ? withoutClosingTags(`${date} Todo project: ${label(project)}.`) : date;
}
