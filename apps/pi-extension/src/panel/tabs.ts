import type { ListFilter } from "@pi-docket/backlog";
import { label, NO_PROJECT } from "@pi-docket/prompt";
import { archiveListing } from "./archive-listing";
import type { Listing } from "./listing";
import { projectListing } from "./project-listing";
import { settingListing } from "./setting-listing";
import type { Shell } from "./shell";
import { todoListing } from "./todo-listing";

interface Tab {
  name: string;
  /** The live todos to count beside the name. Tabs that reach into the archive have no count. */
  counted?: ListFilter;
  listing(shell: Shell): Listing;
}

const PARKED: ListFilter = { status: "parked" };

export const activeListing = (shell: Shell, project?: string): Listing =>
  todoListing(shell, {
    filter: { project },
    title: project === undefined ? undefined : label(project) || NO_PROJECT,
    empty: "Nothing is open. Add a todo here, or ask the model to remember one.",
  });

export const TABS: Tab[] = [
  { name: "Active", counted: {}, listing: activeListing },
  {
    name: "Parked",
    counted: PARKED,
    listing: (shell) => todoListing(shell, { filter: PARKED, empty: "Nothing is parked." }),
  },
  { name: "Done", listing: (shell) => todoListing(shell, { query: "finished", empty: "Nothing is done yet." }) },
  { name: "Archive", listing: archiveListing },
  { name: "Projects", listing: projectListing },
  { name: "Config", listing: settingListing },
];

/** There are none while the store cannot be read, which the screen itself explains. */
export function tabCounts({ backlog, reach }: Shell): (number | undefined)[] {
  try {
    return TABS.map(({ counted }) => counted && backlog.list({ ...counted, ...reach, limit: 1 }).total);
  } catch {
    return [];
  }
}
