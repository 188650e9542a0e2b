import type { ListFilter } from "@pi-docket/backlog";
import { ANY_PROJECT, label } from "@pi-docket/domain";
import { NO_PROJECT } from "@pi-docket/prompt";
import { ListScreen } from "./list-screen";
import { type Listing, pageOfRows, type Row } from "./listing";
import { clamp } from "./look";
import { onConfirm, type Shell } from "./shell";
import { todoListing } from "./todo-listing";

const KIND_WIDTH = 9;
const EMPTY = "The archive is empty. Finished todos move here after some days.";

interface Bucket {
  /** Named on the first bucket of each kind. */
  kind: string;
  name: string;
  count: number;
  filter: ListFilter;
}

function bucketRow(shell: Shell, { kind, name, count, filter }: Bucket, largest: number): Row {
  const { look } = shell;
  const open = () =>
    shell.open(new ListScreen(shell, todoListing(shell, { title: name, filter, empty: "Nothing is left here." })));
  return {
    key: JSON.stringify(filter),
    draw(width) {
      const number = String(count).padStart(String(largest).length);
      const room = width - KIND_WIDTH - number.length - 4;
      const nameWidth = Math.min(room, 28);
      const bar = "━".repeat(Math.ceil((clamp(room - nameWidth, 0, 48) * count) / largest));
      return `${look.paint("dim", kind.padEnd(KIND_WIDTH))}${look.fit(name, nameWidth)}  ${number}  ${look.paint("accent", bar)}`;
    },
    offers: () => [onConfirm(shell, "Open", open)],
  };
}

/** The archive's counts, which cost no read of the archive. Typing searches all of it. */
export function archiveListing(shell: Shell): Listing {
  const everything = todoListing(shell, { filter: { archived: true }, empty: EMPTY });
  return {
    ...everything,
    load(request) {
      if (request.text.trim()) return everything.load(request);
      const { total, byProject, byMonth, elsewhere, reaped } = shell.backlog.archiveOverview(shell.reach);
      const cancelled = shell.backlog.list({ status: "cancelled", ...shell.reach, limit: 1 }).total;
      const by = (field: "project" | "month", counts: Record<string, number>) =>
        Object.entries(counts).map(([name, count], index) => ({
          kind: index ? "" : field,
          name: label(name) || NO_PROJECT,
          count,
          // A month is counted over every repository.
          filter: { archived: true, [field]: name, ...(field === "month" && { project: ANY_PROJECT }) },
        }));
      const buckets: Bucket[] = [
        { kind: "", name: "Everything archived", count: total - elsewhere, filter: { archived: true } },
        { kind: "", name: "Cancelled, not yet archived", count: cancelled, filter: { status: "cancelled" } },
        ...by("project", byProject),
        ...by("month", byMonth),
      ];
      const rows = buckets
        .filter(({ count }) => count > 0)
        .map((bucket) => bucketRow(shell, bucket, Math.max(total, cancelled)));
      return { ...pageOfRows(rows, request), elsewhere, summary: `${total - elsewhere} archived · ${reaped} reaped` };
    },
  };
}
