import { type Digest, listSome, plural } from "@pi-docket/domain";
import { withoutClosingTags } from "./inline";
import { label, type Reader, todoRow } from "./todo-rows";

function summary({ total, cap, projectCount, overBudget, todos }: Digest): string[] {
  const over = listSome(overBudget, 10, ({ name, open, maxOpen }) => `${label(name)} ${open}/${maxOpen}`);
  return [
    `## Open TODOs (${total}) — ⚠ over budget (cap ${cap})`,
    `${total} open or in progress across ${plural(projectCount, "project")}`,
    ...(over ? [`over-budget: ${over}`] : []),
    `Use \`todo list\` to see them.${todos.length ? " First in this project:" : ""}`,
  ];
}

/** The `## Open TODOs` block. Empty when nothing is open. */
export function openBlock(digest: Digest, reader: Reader): string {
  if (digest.total === 0) return "";
  const head = digest.total > digest.cap ? summary(digest) : [`## Open TODOs (${digest.total})`];
  return withoutClosingTags(`${[...head, ...digest.todos.map((todo) => todoRow(todo, digest, reader))].join("\n")}\n`);
}
