import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch } from "@pi-docket/e2e";
import { EVERYDAY, usedStore, verbTrials } from "./cli.js";
import { medians, printRatios, printTable, run, SYSTEM_NODE, timed } from "./measure.js";

/** Where docs/performance.md has the reader install the peers that come from npm. */
export function peerPath(name) {
  const path = join(ROOT, ".cache/peers/node_modules", name);
  return existsSync(path) ? path : undefined;
}

const isDone = ({ status }) => status === "done";

const uuidOf = (id) =>
  createHash("md5")
    .update(id)
    .digest("hex")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
const compact = (time) => time?.replace(/[-:]|\.\d+/g, "");

const asTask = (todo) => ({
  uuid: uuidOf(todo.id),
  description: todo.title,
  project: todo.project,
  status: isDone(todo) ? "completed" : "pending",
  priority: { low: "L", med: "M" }[todo.priority] ?? "H",
  tags: todo.tags.filter((tag) => /^\w+$/.test(tag)),
  entry: compact(todo.createdAt),
  due: compact(todo.due),
  depends: todo.blockedBy?.map(uuidOf),
  annotations: todo.notes ? [{ entry: compact(todo.createdAt), description: todo.notes }] : undefined,
});

function taskwarrior(todos) {
  if (spawnSync("task", ["--version"]).status !== 0) return undefined;
  const dir = scratch();
  writeFileSync(join(dir, "rc"), "confirmation=off\nverbose=nothing\n");
  const task = (args, input) =>
    run("task", args, { env: { HOME: dir, TASKDATA: dir, TASKRC: join(dir, "rc"), LANG: "C.UTF-8" }, input });
  task(["import", "-"], JSON.stringify(todos.map(asTask)));
  const open = todos.filter(({ status, blockedBy }) => status === "open" && !blockedBy);
  const pick = () => uuidOf(open.pop().id);
  return {
    list: () => task(["list", "limit:20"]),
    ready: () => task(["ready", "limit:20"]),
    search: () => task(["/flaky/", "/login/", "all", "limit:20"]),
    show: () => task([pick(), "info"]),
    add: () => task(["add", "Check the new retry limit"]),
    edit: () => task([pick(), "modify", "project:other"]),
    note: () => task([pick(), "annotate", "Tried again"]),
    done: () => task([pick(), "done"]),
    next: () => task(["ready", "limit:1"]) + task([pick(), "start"]),
    context: () => task(["next", "limit:10"]),
  };
}

/** A repository in which Backlog.md has these todos, if it is installed. */
export function backlogMdProject(todos) {
  const program = peerPath(".bin/backlog");
  if (!program) return undefined;
  const cwd = scratch();
  run("git", ["init", "-q"], { cwd });
  mkdirSync(join(cwd, "backlog/tasks"), { recursive: true });
  writeFileSync(
    join(cwd, "backlog/config.yml"),
    'project_name: "bench"\nremote_operations: false\ncheck_active_branches: false\n',
  );
  for (const [index, todo] of todos.entries()) {
    const head = `id: TASK-${index + 1}\ntitle: ${JSON.stringify(todo.title)}\nstatus: ${isDone(todo) ? "Done" : "To Do"}\ncreated_date: '2027-01-02 12:00'`;
    writeFileSync(
      join(cwd, `backlog/tasks/task-${index + 1} - Task.md`),
      `---\n${head}\n---\n\n## Description\n\n${todo.notes}\n`,
    );
  }
  return { program, cwd };
}

function backlogMd(todos) {
  const { program, cwd } = backlogMdProject(todos) ?? {};
  if (!program) return undefined;
  const backlog = (...args) => run(program, ["task", ...args], { cwd, env: { HOME: cwd } });
  return {
    list: () => backlog("list", "--plain"),
    show: () => backlog("7", "--plain"),
    add: () => backlog("create", "Check the new retry limit"),
    edit: () => backlog("edit", "7", "-l", `p${Date.now()}`),
  };
}

/** The median of each of `verbs`, for Docket on the system's Node and for a peer. */
async function beside(peer, store, verbs, rounds) {
  const ours = verbTrials(EVERYDAY, store, SYSTEM_NODE);
  const results = {};
  for (const verb of verbs) results[verb] = await medians({ docket: ours[verb], peer: timed(peer[verb]) }, rounds);
  return results;
}

async function besideTaskwarrior(version) {
  const verbs = Object.keys(EVERYDAY);
  const cases = [];
  for (const [size, blockers] of [
    [10_000, true],
    [10_000, false],
    [1000, true],
  ]) {
    const store = usedStore(size, 0, { blockers });
    const peer = taskwarrior(store.todos);
    if (!peer) return;
    cases.push(await beside(peer, store, verbs, 7));
  }
  const row = (verb) => {
    const [large, unblocked, small] = cases.map((results) => results[verb]);
    const ratio = ({ docket, peer }) => docket / peer;
    return [verb, large.docket, large.peer, ratio(large), unblocked.peer, ratio(unblocked), ratio(small)];
  };
  const head = ["Verb", "Docket", "Taskwarrior", "Ratio", "Taskwarrior, no blockers", "Ratio", "Ratio at 1,000 live"];
  printTable(`CLI on Node ${version} with 10,000 live, beside Taskwarrior (ms; goal ≤ 0.5)`, head, verbs.map(row));
}

async function besideBacklogMd(version) {
  const store = usedStore(1000);
  const peer = backlogMd(store.todos);
  if (!peer) return;
  const results = Object.entries(await beside(peer, store, Object.keys(peer), 5));
  const rows = results.map(([verb, times]) => [verb, times.docket, times.peer, 0.5]);
  printRatios(`CLI on Node ${version} with 1,000 live, beside Backlog.md (ms)`, rows);
}

/** A peer that is not installed is left out. */
export async function peers() {
  const version = run(SYSTEM_NODE, ["-p", "process.versions.node"]).trim();
  await besideTaskwarrior(version);
  await besideBacklogMd(version);
}
