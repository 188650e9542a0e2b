import parseUrl from "parse-url";

/** As git tells them apart: a URL has a colon before any slash, and a drive letter does not count. */
export const isLocalPath = (url: string): boolean => !/^[^/\\]{2,}:/.test(url);

/** By pattern, since a parser would take a password that was not escaped for a part of the path. */
const withoutLogin = (url: string) =>
  url.includes("://") ? url.replace(/\/\/(?:.*[^/]|[^/:]*:(?!\d+\/).*)@/, "//") : url.replace(/^[^/]*@/, "");

/**
 * A remote as `host/owner/name`, the same however its URL is spelled, and without credentials.
 * Gives nothing for a URL that cannot be read.
 */
export function remoteKey(url: string): string | undefined {
  // This is a command line, which may hold any secret.
  if (url.startsWith("ext::")) return undefined;
  const withoutHelper = url.replace(/^\w+::(?=\w+:\/\/)/, "");
  try {
    const { resource, protocol, pathname } = parseUrl(withoutLogin(withoutHelper));
    // Hosts offer SSH under a name of its own, and Azure under another path too.
    const host = (resource || protocol).replace(/^(www|ssh|altssh)\./i, "");
    const path = pathname.replace(/^\/v3\/|\/_git\//, "/").replace(/(\.git)?\/*$/i, "");
    return [host, ...path.split("/")].filter(Boolean).join("/").toLowerCase();
  } catch {
    return undefined;
  }
}
