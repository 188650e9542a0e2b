// The forms in which Docket reaches a user, each made from the working tree as it is now.
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onCleanUp, ROOT, scratch } from "@pi-docket/e2e";
import { run } from "./programs.js";

/** A repository of one commit, with nothing that git ignores. */
export async function makeRepository() {
  const dir = scratch();
  const files = await run(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], ROOT);
  for (const file of files.split("\0").filter((file) => file && existsSync(join(ROOT, file))))
    cpSync(join(ROOT, file), join(dir, file));
  const settings = ["user.name=Docket", "user.email=docket@example.invalid", "commit.gpgsign=false"];
  const git = (...args) => run(["git", ...settings.flatMap((setting) => ["-c", setting]), ...args], dir);
  await git("init");
  await git("add", "--all");
  await git("commit", "--message", "Docket");
  await git("update-server-info");
  return dir;
}

/** Serves a repository on loopback, as plain files, and resolves to its URL. pi takes no `file://` source. */
export async function serveRepository(dir) {
  const route = "/team/docket.git";
  const server = createServer((request, response) => {
    const path = join(dir, ".git", new URL(request.url, "http://localhost").pathname.slice(route.length));
    if (existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onCleanUp(() => server.close());
  return `http://127.0.0.1:${server.address().port}${route}`;
}

/** Packs the package in `dir` as `npm publish` would, and resolves to the tarball's path. */
export async function pack(dir) {
  const destination = scratch();
  await run(["npm", "pack", "--pack-destination", destination], dir);
  return join(destination, readdirSync(destination)[0]);
}
