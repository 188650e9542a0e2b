// Git remotes for the tests of sync: bare repositories, and an HTTP server on loopback in front of them.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, dirname, join } from "node:path";
import { onCleanUp, scratch } from "./cleanup.js";
import { git } from "./repositories.js";

export function bareRemote(name = "backlog.git") {
  const path = join(scratch(), name);
  git("/", "init", "--bare", "--template=", "--initial-branch=main", path);
  return path;
}

export function script(path, body) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

export const tipOf = (remote, branch = "docket") =>
  git(remote, "for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`).trim();

/** The text of every commit that the remote's branches can reach. */
export const historyOf = (remote) => git(remote, "log", "--all", "--patch");

/** Every object in a repository, whether or not anything reaches it. */
export const objectsIn = (gitDir) => git(gitDir, "cat-file", "--batch-all-objects", "--batch");

/** The command lines of the running processes that mention `text`. */
export const processesWith = (text) =>
  execFileSync("ps", ["-Aww", "-o", "args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(text));

function serveGit(root, request, response) {
  const { pathname, search } = new URL(request.url, "http://127.0.0.1");
  const backend = spawn("git", ["-c", "http.receivepack=true", "http-backend"], {
    env: {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: request.headers["git-protocol"] ?? "",
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"] ?? "",
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"] ?? "",
    },
    stdio: ["pipe", "pipe", "ignore"],
  });
  request.pipe(backend.stdin).on("error", () => {});
  const chunks = [];
  backend.stdout.on("data", (chunk) => chunks.push(chunk));
  backend.on("close", () => {
    const output = Buffer.concat(chunks);
    const end = output.indexOf("\r\n\r\n");
    const lines = output.toString("latin1", 0, end).split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
  });
}

/** A remote over HTTP. Set `mode` to `hang` or `read-only`, or `login` to `user:password`, to change how it answers. */
export async function httpRemote() {
  const path = bareRemote();
  const remote = { path, url: "", mode: "serve", login: undefined, requests: 0 };
  const server = createServer((request, response) => {
    remote.requests++;
    if (remote.mode === "hang") return;
    if (remote.login && request.headers.authorization !== `Basic ${btoa(remote.login)}`)
      response.writeHead(401, { "WWW-Authenticate": 'Basic realm="git"' }).end();
    else if (remote.mode === "read-only" && request.url.includes("git-receive-pack")) response.writeHead(403).end();
    else serveGit(dirname(path), request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onCleanUp(() => {
    server.close();
    server.closeAllConnections();
  });
  remote.url = `http://127.0.0.1:${server.address().port}/${basename(path)}`;
  return remote;
}
