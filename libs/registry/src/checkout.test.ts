import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, repository, scratch } from "@pi-docket/e2e";
import { newKeys, projectOf, withKeys } from ".";
import { findCheckout } from "./checkout";
import { remoteKey } from "./remote";

let top, registry;
beforeEach(() => {
  top = scratch();
  registry = [];
});

const at = (...path) => join(top, ...path);

/** The project of a folder, after a first write there. */
function tie(folder, inUse = []) {
  const found = findCheckout(folder).repository;
  const name = projectOf(found, registry, (project) => inUse.includes(project));
  const entry = registry.find((each) => each.name === name);
  const tied = withKeys(entry, name, newKeys(found, registry), new Date());
  registry = [...registry.filter((each) => each !== entry), tied];
  return name;
}

test("a repository is one project from its subfolders and worktrees, and each worktree has its root and branch", () => {
  const root = repository(at("my shop"), { origin: "git@example.com:acme/shop.git" });
  git(root, "worktree", "add", "../feature", "-b", "fix/login");
  mkdirSync(at("feature/src/deep"), { recursive: true });
  const linked = findCheckout(at("feature/src/deep"));
  expect(linked).toMatchObject({ root: at("feature"), branch: "fix/login", origin: "git@example.com:acme/shop.git" });
  expect(linked.id).not.toBe(findCheckout(root).id);
  expect([tie(linked.root), tie(root)]).toEqual(["my shop", "my shop"]);
  git(root, "checkout", "--detach");
  expect(findCheckout(root)).toMatchObject({ branch: undefined, repository: { name: "my shop" } });
});

test.each([
  "https://example.com/acme/api",
  "https://me:s3cret@example.com/acme/api.git",
  "https://s3cret@www.example.com:8443/Acme/API.git/",
  "https://example.com/acme/api.git?token=s3cret",
  "https://me:s3/c#r@t@example.com/acme/api.git",
  "https://me:s3cret/@example.com/acme/api.git",
  "oauth2:s3cret@example.com:acme/api.git",
  "gcrypt::https://me:s3cret@example.com/acme/api",
  "git@example.com:acme/api.git",
  "git@example.com:/acme/api",
  "example.com:acme/api",
  "ssh://git@ssh.example.com:443/acme/api.git",
  "git+ssh://git@Example.com/acme/api",
  "git://example.com/acme/api.git",
  "git@ssh.example.com:v3/acme/api",
  "https://me@example.com/acme/_git/api",
])("%s is example.com/acme/api", (url) => expect(remoteKey(url)).toBe("example.com/acme/api"));

test("repositories with one name get longer ones", () => {
  const origins = ["a.example:acme/api", "a.example:globex/api", "b.example:globex/api", undefined, undefined];
  const names = origins.map((origin, index) => tie(repository(at(`in${index}`, "api"), { origin })));
  expect(names).toEqual(["api", "globex/api", "globex/api-2", "in3/api", "in4/api"]);
});

test.each([undefined, "https://example.com/acme/api"])("clones, moves and a new remote keep the project: %s", (url) => {
  tie(repository(at("api"), { origin: url }));
  git(top, "clone", "api", "api-2");
  git(top, "clone", `file://${at("api-2")}`, "api-3");
  expect(tie(at("api-3"))).toBe("api");
  const { id } = findCheckout(at("api"));
  renameSync(at("api"), at("gateway"));
  git(at("gateway"), "config", "remote.origin.url", "https://example.org/new/home");
  expect(findCheckout(at("gateway")).id).toBe(id);
  expect(tie(at("gateway"))).toBe("api");
  expect(tie(repository(at("fresh"), { origin: "git@example.org:new/home.git" }))).toBe("api");
});

test("a repository with no remote keeps its project on another disk", () => {
  tie(repository(at("notes")));
  mkdirSync(at("disk"));
  execFileSync("cp", ["-a", at("notes"), at("disk")]);
  expect(tie(at("disk/notes"))).toBe("notes");
});

test("another repository in the place of a deleted one is another project", () => {
  tie(repository(at("api"), { origin: "example.com:acme/api" }));
  rmSync(at("api"), { recursive: true });
  expect(tie(repository(at("api"), { origin: "example.com:globex/api" }))).toBe("globex/api");
});

test("a clone under another name adopts the todos that were kept under its remote's name", () => {
  expect(tie(repository(at("api-2"), { origin: "example.com:acme/api" }), ["api"])).toBe("api");
});

test.each([
  ["shop.git", "shop"],
  ["outer/.bare", "outer"],
])("a worktree of the bare repository %s is in the project %s", (bare, project) => {
  git(top, "clone", "--bare", repository(at("origin")), bare);
  git(at(bare), "worktree", "add", at("tree"));
  expect(tie(at("tree"))).toBe(project);
});

test("a submodule is a project of its own, from its worktrees too", () => {
  const root = repository(at("app"));
  git(root, "submodule", "add", repository(at("origin")), "vendor/parser");
  git(at("app/vendor/parser"), "worktree", "add", at("fix"));
  expect([root, at("app/vendor/parser"), at("fix")].map((tree) => tie(tree))).toEqual(["app", "parser", "parser"]);
});

test.each(["", "gitdir: /gone", "gitdir: .git", "\0"])("a checkout whose .git says %j has no repository", (text) => {
  writeFileSync(at(".git"), text);
  expect(findCheckout(top)).toEqual({ root: top });
});

test("nor has one without a HEAD, or a folder outside any", () => {
  expect(findCheckout(top)).toEqual({ root: top });
  rmSync(join(repository(top), ".git/HEAD"));
  expect(findCheckout(top)).toEqual({ root: top });
});

test("a remote that is a command line is not kept, and an @ in a path is", () => {
  expect(remoteKey("ext::ssh -i s3cret example.com %S acme/api")).toBeUndefined();
  expect(remoteKey("https://example.com:8443/@acme/api")).toBe("example.com/@acme/api");
});

test("a file URL may name a host", () => {
  expect(tie(repository(at("api"), { origin: "file://server/share/api" }))).toBe("api");
});
