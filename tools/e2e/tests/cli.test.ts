import { execFileSync } from "node:child_process";
import { readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { armoryStore, CLI, openTerminal, readJson, runDocket, runScript, scratch, writeTodos } from "../src";

/** A shell in a real terminal, with `docket` on its path. */
async function shell(dir, { columns, ...env } = {}) {
  const bin = scratch();
  symlinkSync(CLI, join(bin, "docket"));
  const terminal = openTerminal({
    argv: ["bash", "--norc"],
    columns,
    env: { PATH: `${bin}:${process.env.PATH}`, LANG: "C.UTF-8", PS1: "ready> ", HOME: bin, TODO_DIR: dir, ...env },
  });
  await terminal.waitFor("ready>");
  return terminal;
}

test("results go to stdout and errors to stderr, with 1 for a refusal and 2 for wrong usage", async () => {
  const dir = join(scratch(), "new");
  expect(await runDocket([], { dir })).toMatchObject({
    code: 0,
    stdout: "Nothing is open. Add a todo with: docket add <title>\n",
    stderr: "",
  });
  expect(await runDocket(["add", "First"], { dir })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Added \[td-\w{8}\] First\n$/),
  });
  expect(await runDocket(["done", "nowhere"], { dir })).toMatchObject({
    code: 1,
    stdout: "",
    stderr: 'docket: No todo has the id "nowhere".\n',
  });
  expect(await runDocket(["dnoe"], { dir })).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("Did you mean done?"),
  });
  expect((await runDocket(["context"], { dir })).stdout).toMatch(
    /^## Open TODOs \(1\)\n- \[td-\w{8}\] \(med\) First\nIn the shell: .*\n$/,
  );
  expect(statSync(dir).mode & 0o777).toBe(0o700);
  expect(new Set(readdirSync(dir).map((file) => statSync(join(dir, file)).mode & 0o777))).toEqual(new Set([0o600]));
});

test("the library and the CLI run on the machine's own Node, which may be too old for pi", async () => {
  const options = { dir: scratch(), node: process.env.DOCKET_SYSTEM_NODE };
  expect(await runScript('docket.addTodo({ title: "From the library" })', options)).toMatchObject({
    code: 0,
    stderr: "",
  });
  expect((await runDocket(["next"], options)).stdout).toContain("From the library");
});

test("notes come from standard input, as Windows writes them too", async () => {
  const dir = scratch();
  const { stdout } = await runDocket(["add", "A", "--notes", "-", "--json"], {
    dir,
    input: Buffer.from("\ufeffcafé\r\nline 2\r\n", "utf16le"),
  });
  await runDocket(["note", JSON.parse(stdout).id], { dir, input: "piped\n" });
  expect(readJson(dir, "todo.json").todos[0].notes).toMatch(/^café\nline 2\n\[.* user\] piped$/);
});

test.each([
  ["UTC", "2027-01-02"],
  ["Pacific/Kiritimati", "2027-01-03"],
])("in %s, since follows the day that is shown", async (TZ, day) => {
  const options = { dir: scratch(), env: { TZ } };
  const [{ id }] = writeTodos(options.dir, [{ createdAt: "2027-01-02T11:00:00.000Z" }]);
  const total = async (flag) => JSON.parse((await runDocket(["list", flag, day, "--json"], options)).stdout).total;
  expect((await runDocket(["show", id], options)).stdout).toMatch(new RegExp(`created +${day}`));
  expect([await total("--since"), await total("--before")]).toEqual([1, 0]);
});

test("a long list survives a pipe, whether its reader is slow or leaves early", () => {
  const dir = scratch();
  writeTodos(dir, Array(5000).fill({}));
  const pipeTo = (reader) =>
    execFileSync("bash", ["-o", "pipefail", "-c", `node ${CLI} list -n all 2>&1 | ${reader}`], {
      env: { ...process.env, TODO_DIR: dir },
    }).toString();
  expect(pipeTo("(sleep 0.3; wc -l)").trim()).toBe("5000");
  expect(pipeTo("head -1")).toMatch(/Todo 0\n$/);
});

describe("in a terminal", () => {
  test.each([
    [{}, true],
    [{ NO_COLOR: "1" }, false],
  ])("with %j, rows fit and colour is %s", async (env, isColored) => {
    const terminal = await shell(armoryStore("v3"), { columns: 70, ...env });
    await terminal.submit("docket");
    const rows = (await terminal.waitFor(/Провер.*\nready>/)).trim().split("\n").slice(1, -1);
    expect(rows.map((row) => row.slice(0, 3))).toEqual(Array(11).fill("td-"));
    expect(terminal.screen({ colors: true }).includes("\x1b[31mcrit")).toBe(isColored);
  });

  test("bare edit opens the editor on the notes", async () => {
    const dir = scratch();
    const [{ id }] = writeTodos(dir, [{ notes: "first" }]);
    writeFileSync(join(dir, "editor.sh"), 'echo second >> "$1"');
    const terminal = await shell(dir, { EDITOR: `sh ${dir}/editor.sh` });
    await terminal.submit(`docket edit ${id}`);
    await terminal.waitFor("Updated");
    expect(readJson(dir, "todo.json").todos[0].notes).toBe("first\nsecond");
  });

  test("hard prune asks the person, and never a model", async () => {
    const dir = armoryStore("v3");
    const terminal = await shell(dir);
    const command = "docket prune --hard --all --project fleet --confirm";
    await terminal.submit(`PI_SESSION_ID=model ${command}`);
    await terminal.waitFor("user's own terminal");
    await terminal.submit(command);
    await terminal.waitFor("Destroy 2 todos for good? [y/N]");
    expect(readJson(dir, "todo-archive.json").todos).toHaveLength(8);
    await terminal.submit("yes");
    await terminal.waitFor("Destroyed 2 todos.");
    expect(readJson(dir, "todo-archive.json").todos).toHaveLength(6);
  });

  test("bash completes verbs and ids", async () => {
    const terminal = await shell(armoryStore("v3"));
    await terminal.submit('eval "$(docket completion bash)"; echo loaded $?');
    await terminal.waitFor("loaded 0");
    terminal.type("docket sho\t");
    await terminal.waitFor("docket show");
    terminal.type("mxl\t\r");
    expect(await terminal.waitFor("created")).toContain("Renew the domain before February");
  });
});
