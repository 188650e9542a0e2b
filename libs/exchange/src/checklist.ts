import { isFinished, printable, quoted } from "@pi-docket/domain";
import { parseChecklist } from "@pi-docket/plan/markdown";
import type { Arrival, Batch, Reading } from "./arrival";
import { readOwnTodo } from "./docket-json";
import { exportedRecord } from "./docket-markdown";
import { ForeignRecord } from "./foreign-record";

/** A Markdown checklist, ours or anyone's. An item is known again by its project, checklist, section and words. */
export function readChecklist(text: string, reading: Reading): Batch {
  const { title, items, skipped } = parseChecklist(printable(text));
  const { warnings } = reading;
  const project = reading.project ?? reading.currentProject ?? "";
  const parents: string[] = [];
  const arrivals = items.map((item): Arrival => {
    parents[item.depth] = item.title;
    const exported = exportedRecord(item, title);
    if (exported) {
      const todo = readOwnTodo(exported, reading);
      return { todo: { ...todo, closedAt: isFinished(todo) ? reading.now : null }, idIsProof: true };
    }
    if (item.oddMarker) warnings.add("Open, since the mark's meaning differs between tools", quoted(item.title));
    const place = Object.entries({ checklist: title, section: item.group, "part of": parents[item.depth - 1] });
    return new ForeignRecord("markdown", {}, reading).toArrival({
      key: [project, title, item.id].join("/"),
      text: item.title,
      paragraphs: [item.notes, place.flatMap(([name, value]) => (value ? `${name}: ${value}` : [])).join("\n")],
      project,
      status: item.status,
    });
  });
  if (!arrivals.some(({ idIsProof }) => idIsProof))
    warnings.count("Left out, in code or comments", skipped.inCode, "check mark");
  warnings.count("Left out, with no list bullet or no text", skipped.withoutBullet, "check mark");
  return { arrivals };
}
