import { TODO_ACTIONS } from "@pi-docket/actions";
import type { Backlog } from "@pi-docket/backlog";
import { label, localDay } from "@pi-docket/domain";
import { NO_PROJECT, projectMarks } from "@pi-docket/prompt";
import { type Listing, pageOfRows, type Row } from "./listing";
import { menu, question } from "./popups";
import { act, type Offer, onConfirm, onKey, type Shell } from "./shell";
import { undoOffer } from "./todo-offers";
import { PROJECT_COLOR } from "./todo-style";

type ProjectRow = ReturnType<Backlog["projects"]>["rows"][number];

function projectOffers(shell: Shell, { name, maxOpen }: ProjectRow): Offer[] {
  const rename = {
    title: `Rename ${label(name)}`,
    value: label(name),
    help: "The name of another project merges the two.",
    save(newName: string) {
      const { text, result } = act(shell, TODO_ACTIONS.renameProject, { oldName: name, newName });
      return { text, goTo: result.to };
    },
  };
  const cap = {
    title: `Most open todos in ${label(name)}`,
    value: String(maxOpen ?? ""),
    help: "Leave it empty for no cap.",
    save: (count: string) => act(shell, TODO_ACTIONS.capProject, { name, count }),
  };
  return [
    onKey("f", "Filter Active to this project", () => shell.showActive(name)),
    onKey("r", "Rename or merge", () => shell.ask(question(shell, rename))),
    onKey("c", "Set the cap (maxOpen)", () => shell.ask(question(shell, cap))),
  ];
}

const countsOf = ({ open, maxOpen, in_progress, parked, done }: ProjectRow): string[] => [
  `${open}${maxOpen === null ? "" : `/${maxOpen}`} open`,
  `${in_progress} in progress`,
  `${parked} parked`,
  `${done} done`,
];

function projectRows(shell: Shell): Row[] {
  const { look } = shell;
  const { rows, noProject } = shell.backlog.projects();
  const table = rows.map(countsOf);
  const widths = (table[0] ?? []).map((_, column) => look.widest(table.map((counts) => counts[column] ?? "")));
  const nameWidth = look.widest([NO_PROJECT, ...rows.map((row) => `${label(row.name)} ${projectMarks(row)}`)]);
  const line = (name: string, counts: string[], width: number) => {
    const cells = counts.map((text, column) =>
      look.paint(text.startsWith("0 ") ? "dim" : "text", look.alignRight(text, widths[column] ?? 0)),
    );
    return [look.fit(name, Math.min(nameWidth, Math.floor(width / 3))), ...cells].join("   ");
  };
  const named = rows.map((row, index): Row => {
    const { name, over, near, lastUpdated } = row;
    const marks = look.paint(over ? "error" : "warning", projectMarks(row));
    const notes = [
      lastUpdated && `updated ${localDay(lastUpdated)}`,
      over && "over its cap",
      near && `a typo for ${label(near)}?`,
    ];
    return {
      key: name,
      draw: (width) =>
        line(
          `${look.paint(PROJECT_COLOR, look.cut(label(name), Math.floor(width / 3) - look.width(marks) - 1))} ${marks}`,
          table[index] ?? [],
          width,
        ),
      caption: () => look.paint("muted", notes.filter(Boolean).join(" · ")),
      offers: () => [onConfirm(shell, "Actions", () => shell.ask(menu(shell, label(name), projectOffers(shell, row))))],
    };
  });
  const unnamed: Row = {
    key: "",
    draw: (width) => line(look.paint("muted", NO_PROJECT), [`${noProject.open} open of ${noProject.count}`], width),
    offers: () => [onConfirm(shell, "Filter Active", () => shell.showActive(""))],
  };
  return noProject.count ? [...named, unnamed] : named;
}

export const projectListing = (shell: Shell): Listing => ({
  empty: "No projects yet.",
  offers: [undoOffer(shell)],
  load: (request) => pageOfRows(projectRows(shell), request),
});
