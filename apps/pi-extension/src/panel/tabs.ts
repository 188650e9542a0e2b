import type { ListFilter } from "@pi-docket/backlog";
import { label } from "@pi-docket/domain";
import { NO_PROJECT } from "@pi-docket/prompt";
import { liveAgents } from "@pi-docket/sessions";
import { agentListing } from "./agent-listing";
import { archiveListing } from "./archive-listing";
import type { Listing } from "./listing";
import { projectListing } from "./project-listing";
import { settingListing } from "./setting-listing";
import type { Shell } from "./shell";
import { todoListing } from "./todo-listing";

interface Tab {
  name: string;
  /** The number beside the name. Tabs that reach into the archive have none. */
  count?(shell: Shell): number;
  listing(shell: Shell): Listing;
}

const PARKED: ListFilter = { status: "parked" };

const countOf = ({ backlog, reach }: Shell, filter?: ListFilter) =>
  backlog.list({ ...filter, ...reach, limit: 1 }).total;

export const agentsOf = ({ backlog }: Shell) => liveAgents(backlog.context().store.dir);

export const activeListing = (shell: Shell, project?: string): Listing =>
  todoListing(shell, {
    filter: { project },
    title: project === undefined ? undefined : label(project) || NO_PROJECT,
    empty: "Nothing is open. Add a todo here, or ask the model to remember one.",
  });

export const TABS: Tab[] = [
  { name: "Active", count: countOf, listing: activeListing },
  {
    name: "Parked",
    count: (shell) => countOf(shell, PARKED),
    listing: (shell) => todoListing(shell, { filter: PARKED, empty: "Nothing is parked." }),
  },
  { name: "Done", listing: (shell) => todoListing(shell, { query: "finished", empty: "Nothing is done yet." }) },
  { name: "Archive", listing: archiveListing },
  { name: "Agents", count: (shell) => agentsOf(shell).length, listing: agentListing },
  { name: "Projects", listing: projectListing },
  { name: "Config", listing: settingListing },
];

/** There are none while the store cannot be read, which the screen itself explains. */
export function tabCounts(shell: Shell): (number | undefined)[] {
  try {
    return TABS.map(({ count }) => count?.(shell));
  } catch {
    return [];
  }
}
