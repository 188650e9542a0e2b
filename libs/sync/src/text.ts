// What the person reads about sync.
import type { Context } from "@pi-docket/backlog";
import { localTime, plural, quoted } from "@pi-docket/domain";
import { addressText } from "./address";
import { notJoinedNews } from "./news";
import { HISTORY_REMAINS } from "./send";
import type { Stopped } from "./setup";
import { knownStatus, type RemoteStatus } from "./status";
import type { RemoteSynced, Synced, SyncStatus } from "./syncing";

const subjectOf = ({ project }: RemoteStatus) => (project === undefined ? "the backlog" : quoted(project));

function syncedLine(remote: RemoteSynced): string {
  const { received, sent, unsent, error } = remote;
  const what = `${subjectOf(remote)} with ${addressText(remote)}`;
  if (error !== undefined) return `Could not sync ${what}: ${received} received, ${unsent} unsent. ${error}`;
  return `Synced ${what}: ${received + sent > 0 ? `${received} received, ${sent} sent` : "nothing new"}.`;
}

function newsLines({ remotes, news }: SyncStatus): string[] {
  const remains = remotes.some(({ historyHasDestroyed }) => historyHasDestroyed) ? [HISTORY_REMAINS] : [];
  const behind = remotes.flatMap(({ notJoined }) => notJoined.map(notJoinedNews));
  return [...new Set([...news, ...remains, ...behind])];
}

export const syncedText = (synced: Synced): string =>
  [...synced.remotes.map(syncedLine), ...newsLines(synced)].join("\n");

function statusLines(remote: RemoteStatus): string[] {
  const { unsent, syncedAt, error, failedAt } = remote;
  return [
    `Syncing ${subjectOf(remote)} with ${addressText(remote)}`,
    `  Unsent        ${unsent > 0 ? plural(unsent, "todo") : "nothing"}`,
    `  Last success  ${syncedAt ? localTime(syncedAt) : "never"}`,
    ...(failedAt ? [`  Last error    ${localTime(failedAt)}: ${error}`] : []),
  ];
}

export function statusText(status: SyncStatus, program: string): string {
  if (status.remotes.length === 0) return `Sync is off. To turn it on, run: ${program} sync init <url>`;
  return [...status.remotes.flatMap(statusLines), ...newsLines(status)].join("\n");
}

export function stoppedText({ stopped, remotes }: Stopped): string {
  const unsent = stopped.unsent > 0 ? ` Changes to ${plural(stopped.unsent, "todo")} were not sent.` : "";
  return [
    `Stopped syncing ${subjectOf(stopped)}. Every todo stays here, and ${addressText(stopped)} stays as it is.${unsent}`,
    ...remotes.map((remote) => `Still syncing ${subjectOf(remote)} with ${addressText(remote)}.`),
  ].join("\n");
}

/** A few words while sync is failing or something is unsent, or else nothing. It never throws. */
export function remarkFor(context: Context): string {
  try {
    const remotes = knownStatus(context);
    const unsent = remotes.reduce((sum, remote) => sum + remote.unsent, 0);
    const isFailing = remotes.some(({ error }) => error !== undefined);
    return [isFailing && "sync failing", unsent > 0 && `${unsent} unsent`].filter(Boolean).join(", ");
  } catch {
    return "sync failing";
  }
}
