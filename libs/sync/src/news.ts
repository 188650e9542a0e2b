// What the person is told of a merge.
import { listSome, oneLine, ownerName, PERSON, quoted, type Todo } from "@pi-docket/domain";
import { type Conflict, labelOf } from "./merge";
import type { Route } from "./route";
import type { Comparison } from "./versions";

export function rejectNews({ remote, previous }: Comparison): string[] {
  return [...remote.todoFiles].flatMap(([path, { rejects }]) => {
    const known = new Set(previous.todoFiles.get(path)?.rejects.map(({ text }) => text));
    const fresh = rejects.filter(({ text }) => !known.has(text));
    return fresh.map(({ number, reason }) => `Line ${number} of ${path} was set aside: ${reason}.`);
  });
}

export function conflictNews(id: string, { field, lost }: Conflict): string {
  const other = field === "project" ? `was ${quoted(lost)}` : "is in its notes";
  return `${oneLine(id)}: two machines changed ${oneLine(labelOf(field))}. The other value ${other}.`;
}

export const notJoinedNews = (project: string): string =>
  `Another machine shares ${quoted(project)} with a team. To keep up with it, run share in its repository.`;

export function lostClaimNews(before: Todo | undefined, after: Todo): string[] {
  const wasOurs = before?.owner !== undefined && before.ownerMachine === undefined;
  if (!wasOurs || (after.owner === before.owner && after.ownerMachine === undefined)) return [];
  const now = after.owner === undefined ? `is ${after.status}` : `is held by ${ownerName(after)}`;
  const loss = before.owner === PERSON ? "you no longer hold it" : `${ownerName(before)} no longer holds it here`;
  return [`${oneLine(after.id)} ${now}, so ${loss}.`];
}

export function setAsideNews(ids: readonly string[], route: Route): string[] {
  if (ids.length === 0) return [];
  const why =
    route.project === undefined
      ? "their project is shared here. Run share on the machine that made them"
      : "they are outside the project here";
  return [`Changes to ${listSome(ids, 5, oneLine)} were set aside, because ${why}.`];
}
