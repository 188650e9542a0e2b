import assert from "node:assert";
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { call, CLI, onCleanUp, repository, ROOT, scratch, startModel } from "@pi-docket/e2e";

const MANUAL = readFileSync(join(ROOT, "docs/mcp.md"), "utf8");
const TITLE = "Rotate the certificates";
const NEWS = "Added meanwhile";

const setUpLine = ({ name }) => new RegExp(`^\\| ${name} +\\| \`(.*? mcp add .*?)\``, "m").exec(MANUAL)[1];
const hookSettings = () => JSON.parse(/^\{ "hooks".*/m.exec(MANUAL)[0]);

/** A scratch home, a repository with one todo, and a shell there that inherits nothing. */
async function createMachine(client, clientsBin, hook) {
  const model = await startModel([], { otherApi: client.otherApi });
  onCleanUp(model.close);
  const home = scratch();
  const bin = scratch();
  const cwd = repository(join(scratch(), "harbor"));
  symlinkSync(CLI, join(bin, "docket"));
  for (const [path, text] of Object.entries(client.files(model.url, hook))) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const PATH = [bin, clientsBin, dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter);
  const env = { PATH, HOME: home, TMPDIR: scratch(), LANG: "C.UTF-8", ...client.env(model.url) };
  async function shell(line) {
    const running = promisify(execFile)("sh", ["-c", `exec ${line}`], { cwd, env, timeout: 120_000 });
    running.child.stdin.end();
    return (await running).stdout;
  }
  const { id } = JSON.parse(await shell(`docket add "${TITLE}" --json`));
  return { model, shell, id };
}

/** The names by which a request lets the model call our tools, in any API's nesting. */
function ourTools(value, namespace = "") {
  if (typeof value !== "object" || value === null) return [];
  if (value.description && /docket.*(todo|plan)$/.test(namespace + value.name)) return [namespace + value.name];
  return Object.values(value).flatMap((part) =>
    ourTools(part, value.type === "namespace" ? `${value.name}.` : namespace),
  );
}

/** The model finds the todo's id in what it was sent, and completes it. */
export async function tryServer(client, clientsBin) {
  const { model, shell, id } = await createMachine(client, clientsBin);
  await shell(setUpLine(client));
  let tools = [];
  async function completeWhatItSees(request) {
    tools = ourTools(request);
    // A client may first ask for something else, such as the chat's title.
    if (tools.length === 0) {
      model.push(completeWhatItSees);
      return "ok";
    }
    const seen = new RegExp(`\\[(td-\\w+)\\] \\(med\\) ${TITLE}`).exec(JSON.stringify(request));
    await shell(`docket add "${NEWS}"`);
    const todo = tools.find((name) => name.endsWith("todo"));
    return seen ? call(todo, { action: "complete", id: seen[1], evidence: "openssl: exit 0" }) : "I see no todo.";
  }
  model.push(completeWhatItSees);
  await shell(client.command);

  assert.equal(tools.length, 2, `The model was offered ${tools.length} of Docket's tools.`);
  const { status } = JSON.parse(await shell(`docket show ${id} --json`));
  assert.equal(status, "done", "The model did not see the todo, or could not complete it.");
  assert.ok(JSON.stringify(model.requests).includes(NEWS), "The result's news did not reach the model.");
  const [{ by }] = JSON.parse(await shell(`docket history ${id} --json`)).activity;
  return `has ${tools.join(" and ")}, saw the todo, completed it as ${by}, and got the news`;
}

export async function tryHook(client, clientsBin) {
  const { model, shell, id } = await createMachine(client, clientsBin, hookSettings());
  await shell(client.command);
  const sent = JSON.stringify(model.requests);
  assert.ok(sent.includes(id) && sent.includes("docket help"), "The hook's text did not reach the model.");
  return "the model saw the todo";
}
