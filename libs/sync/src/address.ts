// Where a branch is. What the person typed becomes something that git can read only as a place.
import { oneLine, printable, quoted, shortHash, TodoError, withoutCredentials } from "@pi-docket/domain";
import { isLocalPath, remoteKey } from "@pi-docket/registry";
import { resolvePath } from "@pi-docket/storage";

export interface Address {
  url: string;
  branch: string;
}

function readUrl(written: string, cwd?: string): string {
  const url = withoutCredentials(written.trim());
  if (!url) throw new TodoError("USAGE", "Name the remote: a git URL, or the path of a repository.");
  // A password with a slash or a space in it is not found above, so this message cannot quote the URL.
  const hasOddCredentials = /^https?:\/\/[^/]*:(?!\d+\/).*@/i.test(url);
  if (url.startsWith("-") || hasOddCredentials || /^ext::|\n/.test(url) || printable(url) !== url)
    throw new TodoError("INVALID", "That is not a git URL or the path of a repository.");
  return isLocalPath(url) ? resolvePath(url, cwd) : url;
}

function readBranch(written: string): string {
  const branch = written.trim();
  const isPart = (part: string) => /^[\p{L}\p{N}_][\p{L}\p{N}_.+-]*$/u.test(part) && !/\.\.|\.$|\.lock$/.test(part);
  if (branch !== "HEAD" && branch.split("/").every(isPart)) return branch;
  throw new TodoError("INVALID", `${quoted(written)} cannot be the name of a branch.`);
}

export const readAddress = (url: string, branch = "docket", cwd?: string): Address => ({
  url: readUrl(url, cwd),
  branch: readBranch(branch),
});

export const addressText = ({ url, branch }: Address): string => `the branch ${branch} of ${oneLine(url, 300)}`;

/** The same however the URL is spelled. It names the remote's folder in the store. */
export function keyOf({ url, branch }: Address): string {
  const path = url.replace(/^file:\/\//, "");
  const place = isLocalPath(path) ? path.replace(/(\/?\.git)?\/*$/, "") : (remoteKey(url) ?? url);
  return shortHash(`${place} ${branch}`);
}
