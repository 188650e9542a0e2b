import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";

const SETTINGS = ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always"];

/** Runs git without the person's own settings. */
export const git = (cwd, ...args) =>
  execFileSync("git", [...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], {
    cwd,
    env: { PATH: process.env.PATH },
    stdio: "pipe",
    encoding: "utf8",
  });

/** Makes `root` a repository with one commit. Its `origin` is only a name: nothing ever connects to it. */
export function repository(root, { origin, branch = "main" } = {}) {
  mkdirSync(root, { recursive: true });
  git(root, "init", "--initial-branch", branch);
  git(root, "commit", "--allow-empty", "-m", "First");
  if (origin) git(root, "remote", "add", "origin", origin);
  return root;
}
