import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { scratch } from "@pi-docket/e2e";
import { findWorkingTree, locate } from "./location";

const SETTINGS = ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always"];
const git = (cwd, ...args) =>
  execFileSync("git", [...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], {
    cwd,
    env: { PATH: process.env.PATH },
    stdio: "ignore",
  });

function repository(parent, name) {
  const root = join(parent, name);
  git(parent, "init", name);
  git(root, "commit", "--allow-empty", "-m", "First");
  return root;
}

test("a repository has one name from its subfolders and worktrees, and each worktree its own root", () => {
  const parent = scratch();
  const root = repository(parent, "my shop");
  git(root, "worktree", "add", "../feature");
  for (const tree of [root, join(parent, "feature")]) {
    mkdirSync(join(tree, "src/deep"), { recursive: true });
    expect(findWorkingTree(join(tree, "src/deep"))).toEqual({ root: tree, project: "my shop" });
  }
});

test.each([
  ["shop.git", "shop"],
  ["outer/.bare", "outer"],
])("a worktree of the bare repository %s is in the project %s", (bare, project) => {
  const parent = scratch();
  git(parent, "clone", "--bare", repository(parent, "origin"), bare);
  git(join(parent, bare), "worktree", "add", join(parent, "tree"));
  expect(findWorkingTree(join(parent, "tree"))).toEqual({ root: join(parent, "tree"), project });
});

test("a submodule is a project of its own, from its worktrees too", () => {
  const parent = scratch();
  const root = repository(parent, "app");
  git(root, "submodule", "add", repository(parent, "origin"), "vendor/parser");
  git(join(root, "vendor/parser"), "worktree", "add", join(parent, "fix"));
  for (const tree of [join(root, "vendor/parser"), join(parent, "fix")])
    expect(findWorkingTree(tree)).toEqual({ root: tree, project: "parser" });
});

test.each(["", "gitdir: /gone", "gitdir: .git", "\0"])(
  "a checkout whose .git says %j is named by its folder",
  (text) => {
    const root = join(scratch(), "broken");
    mkdirSync(root);
    writeFileSync(join(root, ".git"), text);
    expect(findWorkingTree(root)).toEqual({ root, project: "broken" });
  },
);

test("outside a repository there is no project", () => {
  const root = scratch();
  expect(findWorkingTree(root)).toEqual({ root });
});

test("only the default folder has a version 1 file beside it", () => {
  const agent = join(homedir(), ".pi/agent");
  expect(locate("")).toEqual({ dir: join(agent, "todo"), legacyPath: join(agent, "todo.json") });
  expect([locate("~/todos"), locate("~x")]).toEqual([{ dir: join(homedir(), "todos") }, { dir: resolve("~x") }]);
});
