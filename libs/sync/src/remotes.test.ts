import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { blankTodo } from "@pi-docket/domain";
import { bareRemote, filesHolding, git, historyOf, httpRemote, processesWith } from "@pi-docket/e2e";
import { repository, scratch, script, tipOf } from "@pi-docket/e2e";
import { editBranch, gitSetting, machine, pair, pass, syncAll, withFields, withLine } from "../test/support";
import { readAddress, SessionSync } from ".";
import { pathFor } from "./format";

const AT = "2027-01-01T00:00:00.000Z";
const errorOf = async (one, options?) => (await one.trySync(options)).remotes[0].error;

test("git's several lines read as sentences", async () => {
  await expect(machine().init(join(scratch(), "nowhere.git"))).rejects.toThrow(
    "does not appear to be a git repository. Could not read from remote repository.",
  );
});

describe("over HTTP", () => {
  test("a remote that hangs is given up, with no process left, and a claim is made here", async () => {
    const server = await httpRemote();
    const { x, y, id } = await pair({ url: server.url });
    server.mode = "hang";
    x.note(id, "Sent later");
    expect(await errorOf(x, { silenceMs: 300 })).toContain("no answer for 0.3 s");
    expect(await x.status()).toMatchObject({ unsent: 1, syncedAt: expect.any(String), failedAt: expect.any(String) });
    expect(await x.claimNext()).toMatchObject({ result: { id }, unconfirmed: expect.stringContaining("no answer") });
    expect(processesWith(server.url)).toEqual([]);
    server.mode = "serve";
    await syncAll(x, y);
    expect(y.get(id)).toMatchObject({ status: "in_progress", notes: expect.stringContaining("Sent later") });
  });

  test("one that refuses pushes is still read, and a session says so once", async () => {
    const server = await httpRemote();
    const { x, y } = await pair({ url: server.url });
    y.add({ title: "From y" });
    await y.sync();
    server.mode = "read-only";
    const told = [];
    const session = new SessionSync(x.context, (news) => told.push(news));
    for (const title of ["First", "Second"]) {
      x.add({ title });
      pass(60_000);
      await session.tick();
    }
    expect(x.titles()).toContain("From y");
    expect(told).toEqual([expect.stringMatching(/^Changes to 1 todo are saved here, but not sent .*403/)]);
    expect(await x.status()).toMatchObject({ unsent: 2 });
  });

  test("one that has lost the branch gets it back", async () => {
    const server = await httpRemote();
    const { x } = await pair({ url: server.url });
    git(server.path, "branch", "-D", "docket");
    await x.sync();
    expect(historyOf(server.path)).toContain("Renew the domain");
  });

  test("one that wants a password works through a helper, and a password in the URL is neither shown nor kept", async () => {
    const server = await httpRemote();
    server.login = "ann:hunter2";
    const x = machine();
    const url = server.url.replace("//", "//ann:hunter2@");
    const { message } = await x.init(url).catch((error) => error);
    expect(message).toMatch(/could not read Username.*set up a credential helper/);
    expect(message).not.toContain("hunter2");
    gitSetting("credential.helper", "!f() { echo username=ann; echo password=hunter2; }; f");
    expect((await x.init(url)).remotes).toMatchObject([{ url: server.url, error: undefined }]);
    expect(filesHolding(x.dir, "hunter2")).toEqual([]);
  });

  test("a credential helper that hangs is ended and named, and no sign-in window opens in the background", async () => {
    const server = await httpRemote();
    const { x } = await pair({ url: server.url });
    server.login = "ann:hunter2";
    const asked = join(scratch(), "asked");
    process.env.GIT_ASKPASS = script(`${asked}.sh`, `touch ${asked}`);
    await new SessionSync(x.context, () => {}).tick();
    expect([(await x.status()).error, existsSync(asked)]).toEqual([expect.stringContaining("Username"), false]);

    const helper = script(join(scratch(), "helper"), 'trap "" TERM; sleep 60');
    gitSetting("credential.helper", helper);
    expect(await errorOf(x, { silenceMs: 500 })).toContain("a credential helper may be waiting");
    expect(processesWith(helper)).toEqual([]);
  });
});

test("ssh gets no terminal to ask on, so a locked key fails at once", async () => {
  const remote = bareRemote();
  const ssh = join(scratch(), "ssh");
  process.env.GIT_SSH_COMMAND = script(ssh, 'for last; do :; done; exec sh -c "$last"');
  const { x } = await pair({ url: `git@stand-in.invalid:${remote}` });
  script(
    ssh,
    `ps -o pgid= -p $$ >${ssh}.group; (read answer </dev/tty) 2>/dev/null || echo "Permission denied (publickey)." >&2; exit 255`,
  );
  expect(await errorOf(x)).toMatch(/Permission denied.*ssh agent/);
  expect(readFileSync(`${ssh}.group`, "utf8")).not.toBe(git("/", "-c", "alias.group=!ps -o pgid= -p $$", "group"));
  expect(processesWith(ssh)).toEqual([]);
  script(ssh, 'echo "Host key verification failed." >&2; exit 255');
  expect(await errorOf(x)).toMatch(/^Host key verification failed.*Run git ls-remote/);
});

test("a remote in SHA-256 format, and the person's settings for their code, are no obstacle", async () => {
  const folder = scratch();
  git(folder, "init", "--bare", "--object-format=sha256", "backlog.git");
  const settings = {
    [`url.${folder}/.insteadOf`]: "mine:",
    "commit.gpgSign": "true",
    "core.autocrlf": "true",
    "fetch.prune": "true",
    "push.gpgSign": "true",
    "push.pushOption": "ci.skip",
    "push.recurseSubmodules": "only",
    "safe.bareRepository": "explicit",
  };
  for (const [key, value] of Object.entries(settings)) gitSetting(key, value);
  const { x, y, id } = await pair({ url: "mine:backlog.git" });
  y.add({ title: "Kept" });
  y.destroy(id);
  await syncAll(y, x);
  expect(x.titles()).toEqual(["Kept"]);
  expect(x.mirrorText()).not.toContain("Renew");
});

test("with no git, sync says so and the backlog works", async () => {
  const { x, remote } = await pair();
  process.env.PATH = scratch();
  await expect(machine().init(remote)).rejects.toThrow("Sync needs git");
  x.add({ title: "Offline" });
  expect(await errorOf(x)).toContain("Sync needs git");
  expect(await x.status()).toMatchObject({ unsent: 1 });
});

test("an address is never an option or a command, and loses its credentials", () => {
  for (const url of ["--upload-pack=touch x", "ext::sh -c x", "a\nb", "https://ann:pass/word@git.example/a"])
    expect(() => readAddress(url)).toThrow(/^That is not a git URL or the path of a repository\.$/);
  for (const branch of ["-f", "a:b", "a b", "a..b", "", "+a", "a*", "a.lock"])
    expect(() => readAddress("/remote", branch)).toThrow("cannot be the name of a branch");
  const urls = ["https://token@git.example/a", "ssh://git:word@git.example/a", "https://a:b@c@git.example:8443/a"];
  expect(urls.map((url) => readAddress(url).url)).toEqual([
    "https://git.example/a",
    "ssh://git@git.example/a",
    "https://git.example:8443/a",
  ]);
});

describe("the branch is input", () => {
  test("one that is not Docket's is refused, and left as it is", async () => {
    const remote = bareRemote();
    git(repository(scratch(), { origin: remote }), "push", "origin", "main");
    const tip = tipOf(remote, "main");
    const x = machine();
    await expect(x.init(remote, "main")).rejects.toThrow("It is not Docket's");
    expect([tipOf(remote, "main"), await x.status(), x.mirrors()]).toEqual([tip, undefined, []]);
  });

  test.each([
    ["newer", { "docket.json": (text) => text.replace('"docket": 1', '"docket": 2') }, "format 2, from a newer Docket"],
    ["malformed", { "docket.json": () => "[]" }, "docket.json is not one that Docket wrote"],
    ["oversized", { "todos/00.jsonl": () => " ".repeat(17 << 20) }, "todos/00.jsonl is over the limit of 16 MB"],
  ])("a %s one changes nothing on either side", async (_, edit, cause) => {
    const { x, id, remote } = await pair();
    editBranch(remote, { ...withFields(id, { title: "Changed" }), ...edit });
    const tip = tipOf(remote);
    x.add({ title: "Waiting" });
    expect(await errorOf(x)).toContain(cause);
    expect([x.titles(), tipOf(remote)]).toEqual([["Renew the domain", "Waiting"], tip]);
  });

  test("a line that cannot be read is set aside by name, and the rest arrives", async () => {
    const { x, y, id, remote } = await pair();
    const todo = (name, fields?) => ({ ...blankTodo(name, AT), title: "By hand", ...fields });
    const deep = JSON.parse(`${"[".repeat(50)}${"]".repeat(50)}`);
    editBranch(remote, withFields(id, { status: "dnoe" }));
    editBranch(remote, {
      ...withLine(todo("td-good")),
      ...withLine(todo("td-deep", { deep })),
      "README.md": () => "Ours",
    });
    editBranch(remote, {
      [pathFor("td-good")]: (text) => `${text}<<<<<<< HEAD\n${JSON.stringify(todo("td-astray"))}\r\n`,
    });
    const { news } = await x.sync();
    for (const reason of [
      `"${id}" has a field`,
      '"td-deep" is too large',
      "it is not a todo",
      '"td-astray" belongs in',
    ])
      expect(news).toContainEqual(
        expect.stringMatching(new RegExp(`^Line \\d of todos/\\w\\w.jsonl was set aside: ${reason}`)),
      );
    x.note("td-good", "Seen");
    await syncAll(x, y);
    expect(y.titles()).toEqual(["By hand", "Renew the domain"]);
    expect(git(remote, "show", `docket:${pathFor("td-good")}`, "docket:README.md")).toMatch(
      /Seen[^]*td-astray[^]*Ours/,
    );
    expect(git(remote, "show", `docket:${pathFor(id)}`)).not.toContain("dnoe");
  });
});
